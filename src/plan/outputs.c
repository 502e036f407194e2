#include "mrtool/plan/outputs.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/base/files.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *one, const char *other) {
    struct stat first, second;
    return stat(one, &first) == 0 &&
           (is_standard_stream(other) ? fstat(STDIN_FILENO, &second) : stat(other, &second)) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static const char *folder_of(const char *path, Buffer *folder) {
    buffer_print(folder, "%.*s.", (int)(base_name(path) - path), path);
    return folder->bytes;
}

/* The targets need not exist yet, but their folders do. */
static bool collide(const AtomicFile *side, const AtomicFile *other) {
    if (!other->target.length) return false;
    Buffer one = {0}, another = {0};
    const char *folder = folder_of(side->target.bytes, &one);
    bool is_same = strcmp(base_name(side->target.bytes), base_name(other->target.bytes)) == 0 &&
                   is_same_file(folder, folder_of(other->target.bytes, &another));
    bool is_inside = is_same_file(folder, other->target.bytes);
    buffer_free(&one);
    buffer_free(&another);
    return is_same || is_inside;
}

/* Only the rows may take the place of an input, and nothing may take the place of another output. */
static void open_side_file(Outputs *outputs, OutputRole kind, const char *name, const Paths *inputs) {
    AtomicFile *side = &outputs->files[kind];
    atomic_file_open_file(side, name);
    for (size_t i = 0; side->target.length && i < inputs->list.count; i++) {
        if (is_same_file(name, inputs->list.items[i]))
            fail(STATUS_USAGE, "%s is an input, and would be lost (choose another name)",
                 shown_name(name).string);
    }
    for (OutputRole other = kind + 1; side->target.length && other < OUTPUT_COUNT; other++) {
        if (collide(side, &outputs->files[other]))
            fail(STATUS_USAGE, "%s is another output, or inside one (choose another name)",
                 shown_name(name).string);
    }
}

void outputs_open(Outputs *outputs, const Plan *plan, const Paths *inputs) {
    *outputs = (Outputs){0};
    if (plan->output_folder)
        atomic_file_open_folder(&outputs->files[OUTPUT_ROWS], plan->output_folder, plan->may_overwrite);
    else
        atomic_file_open_file(&outputs->files[OUTPUT_ROWS], plan->output_file);
    if (plan->plot_file) open_side_file(outputs, OUTPUT_PLOT, plan->plot_file, inputs);
    if (plan->rejects_file) open_side_file(outputs, OUTPUT_REJECTS, plan->rejects_file, inputs);
}

static void for_each(Outputs *outputs, void (*step)(AtomicFile *)) {
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        if (outputs->files[i].name) step(&outputs->files[i]);
    }
}

void outputs_publish(Outputs *outputs) {
    for_each(outputs, atomic_file_close);
    sigset_t before = signals_hold();
    for_each(outputs, atomic_file_publish);
    cleanup_declare_success();
    for_each(outputs, atomic_file_keep);
    signals_release(&before);
}
