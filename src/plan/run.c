/* Carries a plan out: opens the outputs, has the engine read and write, publishes, and says what there is to
 * say. */

#include "mrtool/base/machine.h"
#include "mrtool/engine/engine.h"
#include "mrtool/engine/spill/stage.h"
#include "mrtool/plan/bind/bind.h"
#include "mrtool/plan/labels.h"
#include "mrtool/plan/outputs.h"
#include "mrtool/plan/plot.h"
#include "mrtool/plan/range_partitioner.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Plan *plan;
    Query query; /* the plan's, with its partitioners and its observer */
    Outputs outputs;
    Engine engine;
    Plot plot;
    uint64_t rows_written, bytes_spilled;
} Execution;

/* Rows that go to a terminal, or down a pipe that may end on one, must not land on the progress line. */
static bool may_reach_terminal(const AtomicFile *output) {
    struct stat status;
    return output->name && output->descriptor >= 0 && fstat(output->descriptor, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || isatty(output->descriptor));
}

/* Stage lines say which columns their maps were given. */
static void check_stage_columns(const Request *request, const Schema *schema) {
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        const Texts *given = &request->selections[role].selectors;
        bool is_same = given->count == 0 || given->count == schema->counts[role];
        for (size_t i = 0; is_same && i < given->count; i++)
            is_same = selector_could_be(given->items[i], &schema_columns(schema, role)[i]);
        if (!is_same)
            fail(STATUS_FAILED, "the stage lines were made from other columns than these flags name (give "
                                "every stage the same -k, -t and -v)");
    }
}

static void read_input(Execution *run, const Paths *paths) {
    const Plan *plan = run->plan;
    const ReadOptions *options = &plan->request.options;
    InputStats *stats = &run->engine.stats;
    bool is_typed = paths_read_terminal(paths);
    if (is_typed && !plan->is_quiet)
        note("waiting for input from the terminal (Ctrl-D ends it; or name a file)");
    if (!is_typed && !plan->is_quiet && !plan->hides_progress &&
        !may_reach_terminal(&run->outputs.files[OUTPUT_REJECTS]))
        run->engine.progress = progress_start();
    SharedLayout shared = {0};
    Input input = run->query.stage > STAGE_MAP
                      ? stage_input(options)
                      : (Input){options, bind_request, &plan->request, RECORD_LIMIT, NULL};
    if (options->layout_from) shared_layout_load(&shared, &input);
    if (options->layout_from) input.shared = &shared;
    engine_read(&run->engine, &input, paths);
    shared_layout_free(&shared);
    if (stats->schema.columns && run->query.stage > STAGE_MAP)
        check_stage_columns(&plan->request, &stats->schema);
    if (!stats->schema.columns) request_assume_schema(&plan->request, &stats->schema, &stats->arena);
    if (plan->fails_if_empty && stats->counts.rows == rows_skipped(&stats->counts) + stats->counts.left_out)
        fail(STATUS_FAILED, "the input has no %srecords, and --fail-empty was given",
             stats->counts.rows ? "usable " : "");
}

static void write_chart(Execution *run) {
    Buffer svg = {0};
    run->plot.chart.key_count = run->engine.key_count;
    chart_to_svg(&run->plot.chart, &svg);
    atomic_file_write(&run->outputs.files[OUTPUT_PLOT], buffer_text(&svg));
    buffer_free(&svg);
    chart_free(&run->plot.chart);
}

static void write_output(Execution *run) {
    const Plan *plan = run->plan;
    const Schema *schema = &run->engine.stats.schema;
    AtomicFile *file = &run->outputs.files[OUTPUT_ROWS];
    OutputFormat format;
    Sink sink;
    Buffer header = {0};
    if (engine_row_count(&run->engine)) check_splits(plan, schema);
    make_output_format(plan, schema, isatty(file->descriptor), &format);
    output_format_complete(&format, &header);
    if (plan->plot_file) plot_start(&run->plot, &run->query, schema, &format);
    if (may_reach_terminal(file)) progress_stop(&run->engine.progress);
    sink_start(&sink, file, plan->part_count, format.kind, buffer_text(&header));
    engine_write(&run->engine, &format, &sink);
    sink_finish(&sink);
    if (plan->plot_file) write_chart(run);
    run->rows_written = sink.row_count;
    run->bytes_spilled = run->engine.store.spilled_size;
    output_format_free(&format);
    buffer_free(&header);
}

static void print_notes(const Execution *run, double seconds, Buffer *out) {
    const Plan *plan = run->plan;
    const InputStats *stats = &run->engine.stats;
    const RowCounts *counts = &stats->counts;
    uint64_t key_count = stats->schema.counts[ROLE_KEY] ? run->engine.key_count : 0;
    if (!plan->is_quiet) input_stats_print_notes(stats, run->query.operation == &sort_operator, out);
    if (!plan->is_quiet && plan->plot_file && key_count > PANEL_LIMIT)
        buffer_print(out, "the chart shows the first %d of %" PRIu64 " keys\n", PANEL_LIMIT, key_count);
    if (!plan->is_quiet && run->plot.has_more_lines)
        buffer_print(out, "the chart shows the first %d lines\n", LINE_LIMIT);
    if (!plan->wants_stats) return;
    row_counts_print(counts, out);
    buffer_print(out,
                 "\n%" PRIu64 " rows read, %" PRIu64 " skipped, %" PRIu64 " written, %" PRIu64
                 " keys, %" PRIu64 " bytes spilled, %.3f seconds\n",
                 counts->rows, rows_skipped(counts) + counts->left_out, run->rows_written, key_count,
                 run->bytes_spilled, seconds);
}

/* The notes are worded first, since nothing may fail once the outputs are in place. */
static void publish_and_tell(Execution *run, double start) {
    Buffer notes = {0};
    print_notes(run, machine_seconds() - start, &notes);
    outputs_publish(&run->outputs);
    for (Text rest = buffer_text(&notes); rest.length;) {
        Text line = text_split(&rest, '\n');
        note("%.*s", (int)line.length, line.bytes);
    }
    buffer_free(&notes);
}

void plan_run(const Plan *plan) {
    double start = machine_seconds();
    Execution run = {.plan = plan, .query = plan->query};
    if (key_rules_are_used(&plan->key_rules))
        run.query.key_partitioner = (KeyPartitioner){&plan->key_rules, key_rules_place};
    if (plan->part_count > 1) run.query.range_partitioner = (RangePartitioner){plan, place_in_range};
    if (plan->plot_file) run.query.observer = (RowObserver){&run.plot, plot_observe};
    Paths paths;
    paths_expand(&paths, plan->inputs.items, plan->inputs.count);
    outputs_open(&run.outputs, plan, &paths);
    engine_start(&run.engine, &run.query, plan->rejects_file ? &run.outputs.files[OUTPUT_REJECTS] : NULL);
    read_input(&run, &paths);
    write_output(&run);
    engine_stop(&run.engine);
    progress_stop(&run.engine.progress);
    publish_and_tell(&run, start);
    input_stats_free(&run.engine.stats);
    paths_free(&paths);
}
