#include "mrtool/input/paths.h"
#include "mrtool/input/source.h"
#include "mrtool/output/atomic_file.h"
#include "mrtool/plan/bind/bind.h"
#include "mrtool/plan/plan.h"

static void explain_file(const char *path, const Input *input, bool is_named, AtomicFile *out) {
    Source *source = source_create(path, input);
    source_settle(source);
    if (source->fault.status) fail_in_file(source_name(source), &source->fault);
    Buffer line = {0};
    buffer_append(&line, source->layout->flags);
    if (is_named) buffer_print(&line, "  # %s", shown_name(source_name(source)).string);
    buffer_append_byte(&line, '\n');
    atomic_file_write_lines(out, buffer_text(&line));
    buffer_free(&line);
    source_free(source);
}

void plan_explain(const Plan *plan) {
    Paths paths;
    AtomicFile out;
    Request request = plan->request;
    request.wants_flags = true;
    Input input = {&request.options, bind_request, &request, RECORD_LIMIT, NULL};
    paths_expand(&paths, plan->inputs.items, plan->inputs.count);
    atomic_file_open_file(&out, NULL);
    for (size_t i = 0; i < paths.list.count; i++)
        explain_file(paths.list.items[i], &input, paths.list.count > 1, &out);
    atomic_file_close(&out);
    paths_free(&paths);
}
