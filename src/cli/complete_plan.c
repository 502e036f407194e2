#include "mrtool/base/files.h"
#include "mrtool/cli/command.h"
#include "mrtool/input/format.h"
#include "mrtool/input/paths.h"
#include "mrtool/jobs/jobs.h"

static void refuse_if(bool is_wrong, const char *message) {
    if (is_wrong) fail(STATUS_USAGE, "%s", message);
}

static void complete_request(const Job *chosen, Plan *plan) {
    Request *request = &plan->request;
    request->roles = &chosen->roles;
    for (const Job *const *job = all_jobs; *job; job++) request_add_usual_names(request, &(*job)->roles);
    request_add_flagged_names(request);
    request->options.keeps_rejects = plan->rejects_file != NULL;
    request->options.skips_bad_rows |= request->options.keeps_rejects;
}

static void complete_parts(Command *command) {
    Plan *plan = &command->plan;
    size_t needed = plan->split_count + 1;
    bool has_rules = command->prefix_file || command->by_carrier;
    refuse_if(!plan->output_folder && (command->parts || has_rules || needed > 1 || plan->may_overwrite),
              "--parts, --splits, --by-prefix, --by-carrier and --overwrite need --out-dir DIR");
    refuse_if(plan->output_folder && plan->output_file, "choose one of -o FILE and --out-dir DIR");
    refuse_if(command->prefix_file && command->by_carrier, "choose one of --by-prefix and --by-carrier");
    if (command->prefix_file) needed = key_rules_read(&plan->key_rules, command->prefix_file);
    if (command->by_carrier) needed = key_rules_use_carriers(&plan->key_rules);
    if (command->parts && command->parts < needed)
        fail(STATUS_USAGE, "--parts %zu is too few; these need %zu", command->parts, needed);
    if (plan->output_folder) plan->part_count = larger(command->parts, needed);
    if (!has_rules && !(command->job->options & TAKES_RANGES)) plan->key_rules.hashed_parts = command->parts;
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
    if (has_extension(output, (const char *const[]){"csv", NULL})) plan->output_kind = TO_CSV;
    if (has_extension(output, (const char *const[]){"jsonl", NULL})) plan->output_kind = TO_JSONL;
    if (has_extension(output, unwritten)) {
        fail(STATUS_USAGE,
             "%s promises a form that mrtool does not write; name it .tsv, .csv or .jsonl, or give --to "
             "(to compress, pipe the output)",
             shown_name(output).string);
    }
    bool is_stream = plot && (is_standard_stream(plot) || text_starts_with(text_of(plot), TEXT("/dev/")));
    refuse_if(plot && !is_stream && !has_extension(plot, (const char *const[]){"svg", NULL}),
              "--plot draws SVG, so name its file .svg");
    plan->request.passes_lines = !command->has_form && plan->output_kind == TO_TSV && !plan->wants_header;
}

/* Returns whether the variable is set. */
static bool read_variable(const char *name, uint64_t *number) {
    const char *value = getenv(name);
    if (value && !text_to_count(text_of(value), INT64_MAX, number))
        fail(STATUS_USAGE, "%s is not a whole number; give --shard", name);
    return value != NULL;
}

/* Hadoop numbers its tasks by the size of their splits, so that number serves only where the split is not
 * named. */
static void complete_shard(Command *command) {
    Plan *plan = &command->plan;
    const char *file = NULL;
    if (!command->has_shard && read_variable("mapreduce_map_input_start", &command->shard)) {
        file = getenv("mapreduce_map_input_file");
        command->has_shard = true;
    }
    if (!command->has_shard) command->has_shard = read_variable("mapreduce_task_partition", &command->shard);
    size_t name_size = file ? strlen(file) + 1 : 0;
    char *shard = arena_allocate(&plan->arena, name_size + sizeof command->shard);
    store_big_endian(file ? copy_bytes(shard, file, name_size) : shard, command->shard);
    plan->query.shard = (Text){shard, name_size + sizeof command->shard};
}

/* Every stage is given the same options, and ignores those that are another's business. */
static void complete_stage(Command *command) {
    Plan *plan = &command->plan;
    ReadOptions *reading = &plan->request.options;

    refuse_if(command->has_shard && plan->query.stage == STAGE_WHOLE, "--shard is for --stage map");
    refuse_if(query_writes_stage_lines(&plan->query) && (plan->output_folder || plan->plot_file),
              "--out-dir and --plot are for --stage reduce, or a run with no stages");
    if (plan->query.stage == STAGE_MAP) complete_shard(command);
    reading->is_split = plan->query.stage == STAGE_MAP || reading->layout_from;
    reading->is_inner_split =
        reading->is_split && !command->is_last_split && (reading->layout_from || command->has_shard);
    reading->is_later_split = plan->query.stage == STAGE_MAP && command->shard > 0;
    if (reading->is_inner_split && reading->layout_from) reading->skipped_last = 0;
    if (plan->query.stage <= STAGE_MAP) return;
    refuse_if(command->action == ACTION_EXPLAIN, "stage lines have no layout to explain");
    *reading = (ReadOptions){.format = &delimited_format, .missing = reading->missing};
    plan->rejects_file = NULL;
}

void command_complete(Command *command) {
    Plan *plan = &command->plan;
    plan->job_name = command->job->name;
    command->job->plan(plan);
    complete_stage(command);
    complete_request(command->job, plan);
    complete_parts(command);
    complete_form(command);
    plan_complete(plan);
    if (!plan->query.temporary_folder) plan->query.temporary_folder = getenv("TMPDIR");
    if (!plan->query.temporary_folder || !*plan->query.temporary_folder)
        plan->query.temporary_folder = "/var/tmp";
    plan->query.budget = budget_choose(command->memory, command->threads, query_consumers(&plan->query));
}
