#include "mrtool/base/files.h"
#include "mrtool/engine/engine.h"
#include "mrtool/input/paths.h"
#include "mrtool/input/source.h"

#include <unistd.h>

static void explain_file(const char *path, const Request *request, bool is_named, Buffer *pending) {
    Source *source = source_open(path, request, NULL, pending);
    uint64_t lines_above = source->first_line - 1;
    source_settle(source);
    Shown name = shown_name(source_name(source));
    if (source->fault.status) fail(source->fault.status, "%s: %s", name.string, source->fault.message);
    Buffer line = {0};
    layout_explain(source->layout, request, lines_above, &line);
    if (is_named) buffer_print(&line, "  # %s", name.string);
    buffer_append_byte(&line, '\n');
    write_or_fail(STDOUT_FILENO, buffer_text(&line), "standard output");
    buffer_free(&line);
    source_free(source);
}

void engine_explain(const Plan *plan) {
    Paths paths;
    Buffer pending = {0};
    paths_expand(&paths, plan->inputs.items, plan->inputs.count);
    for (size_t i = 0; i < paths.list.count; i++)
        explain_file(paths.list.items[i], &plan->request, paths.list.count > 1, &pending);
    buffer_free(&pending);
    paths_free(&paths);
}
