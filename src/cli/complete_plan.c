#include "mrtool/base/files.h"
#include "mrtool/cli/command.h"
#include "mrtool/input/paths.h"
#include "mrtool/jobs/jobs.h"

static void refuse_if(bool is_wrong, const char *message) {
    if (is_wrong) fail(STATUS_USAGE, "%s", message);
}

static void complete_windows(Plan *plan) {
    static const Span default_span = {SPAN_ROWS, 5, {"5", 1}};
    Query *query = &plan->query;
    if (query->span_count == 0) {
        query->spans = &default_span;
        query->span_count = 1;
    }
    plan->request.needs_instants = spans_need_times(query->spans, query->span_count);
    const Selection *times = &plan->request.selections[ROLE_TIME];
    refuse_if(plan->request.needs_instants && query->wants_full_windows,
              "--full is for windows of rows, not for spans of time");
    refuse_if(plan->request.needs_instants && times->is_given && times->selectors.count - 1 > 1,
              "a window that is a span of time needs one time column in -t, or a date and a clock time");
}

static void complete_request(Plan *plan) {
    Request *request = &plan->request;
    request->roles = &plan->job->roles;
    request->reads = plan->job->reads;
    for (const Job *const *job = all_jobs; *job; job++) request_add_usual_names(request, &(*job)->roles);
    request_add_flagged_names(request);
    request->options.keeps_rejects = plan->rejects_file != NULL;
    request->options.skips_bad_rows |= request->options.keeps_rejects;
}

static void complete_parts(Command *command) {
    Plan *plan = &command->plan;
    size_t needed = plan->query.split_count + 1;
    bool has_rules = command->prefix_file || command->by_carrier;
    refuse_if(!plan->output_folder && (command->parts || has_rules || needed > 1 || plan->may_overwrite),
              "--parts, --splits, --by-prefix, --by-carrier and --overwrite need --out-dir DIR");
    refuse_if(plan->output_folder && plan->output_file, "choose one of -o FILE and --out-dir DIR");
    refuse_if(command->prefix_file && command->by_carrier, "choose one of --by-prefix and --by-carrier");
    if (command->prefix_file) needed = partitioner_read_rules(&plan->partitioner, command->prefix_file);
    if (command->by_carrier) needed = partitioner_use_carriers(&plan->partitioner);
    if (command->parts && command->parts < needed)
        fail(STATUS_USAGE, "--parts %zu is too few; these need %zu", command->parts, needed);
    if (plan->output_folder) plan->query.part_count = larger(command->parts, needed);
    if (!has_rules && !(plan->job->options & TAKES_RANGES)) plan->partitioner.hashed_parts = command->parts;
}

static bool has_extension(const char *path, const char *const *extensions) {
    const char *dot = path ? strrchr(base_name(path), '.') : NULL;
    return dot && text_is_among(text_of(dot + 1), extensions);
}

static void complete_form(Command *command) {
    static const char *const unwritten[] = {"json", "xlsx", "xls", "parquet", "gz",
                                            "bz2",  "xz",   "zst", "zip",     NULL};
    Plan *plan = &command->plan;
    const char *plot = plan->plot_file, *output = command->has_form ? NULL : plan->output_file;
    if (has_extension(output, (const char *const[]){"csv", NULL})) plan->form = TO_CSV;
    if (has_extension(output, (const char *const[]){"jsonl", NULL})) plan->form = TO_JSONL;
    if (has_extension(output, unwritten)) {
        fail(STATUS_USAGE,
             "%s promises a form that mrtool does not write; name it .tsv, .csv or .jsonl, or give --to "
             "(to compress, pipe the output)",
             shown_name(output).string);
    }
    bool is_stream = plot && (is_standard_stream(plot) || text_starts_with(text_of(plot), TEXT("/dev/")));
    refuse_if(plot && !is_stream && !has_extension(plot, (const char *const[]){"svg", NULL}),
              "--plot draws SVG, so name its file .svg");
    plan->request.passes_lines = !command->has_form && plan->form == TO_TSV;
}

/* Every stage is given the same options, and ignores those that are another's business. */
static void complete_stage(Command *command) {
    Plan *plan = &command->plan;
    ReadOptions *request = &plan->request.options;
    refuse_if(request->layout_from && request->skipped_last,
              "--skip-last needs whole files, and --layout-from is for splits");
    refuse_if(command->has_shard && plan->stage == STAGE_WHOLE, "--shard is for --stage map");
    refuse_if(plan_writes_stage_lines(plan) && (plan->output_folder || plan->plot_file),
              "--out-dir and --plot are for --stage reduce, or a run with no stages");
    const char *task = getenv("mapreduce_task_partition");
    if (plan->stage == STAGE_MAP && !command->has_shard && task) {
        refuse_if(!text_to_count(text_of(task), INT64_MAX, &plan->shard),
                  "mapreduce_task_partition is not a whole number; give --shard");
    }
    request->is_split = plan->stage == STAGE_MAP || request->layout_from;
    request->is_later_split = plan->stage == STAGE_MAP && plan->shard > 0;
    if (plan->stage <= STAGE_MAP) return;
    refuse_if(command->action == ACTION_EXPLAIN, "stage lines have no layout to explain");
    *request = (ReadOptions){.format = &delimited_format, .missing = request->missing};
    plan->rejects_file = NULL;
}

void command_complete(Command *command) {
    Plan *plan = &command->plan;
    if (plan->job->options & TAKES_WINDOW) complete_windows(plan);
    complete_stage(command);
    complete_request(plan);
    complete_parts(command);
    complete_form(command);
    if (!plan->temporary_folder) plan->temporary_folder = getenv("TMPDIR");
    if (!plan->temporary_folder || !*plan->temporary_folder) plan->temporary_folder = "/var/tmp";
    plan->tuning = tuning_choose(command->memory, command->threads, plan->job->fold != NULL);
}
