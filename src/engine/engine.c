#include "mrtool/engine/engine.h"

#include "mrtool/base/machine.h"
#include "mrtool/engine/outputs.h"
#include "mrtool/engine/read/scan.h"
#include "mrtool/engine/reduce.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Plan *plan;
    Outputs outputs;
    Progress *progress;
    InputStats ledger;
    Store store;
    uint64_t rows_written, key_count;
} Engine;

static bool wants_header(const Plan *plan, const Schema *schema) {
    if (plan->wants_header || plan->form == TO_TABLE) return true;
    if (plan->job->roles.passes_rows) return schema->has_header && plan->form != TO_KV;
    return plan->form == TO_CSV;
}

static void make_form(const Engine *engine, const Scope *scope, OutputFormat *form) {
    const Plan *plan = engine->plan;
    const Schema *schema = scope->schema;
    *form = (OutputFormat){.kind = TO_TSV};
    if (plan_writes_stage_lines(plan)) return;
    *form = (OutputFormat){.kind = plan->form,
                           .is_verbatim = plan->is_verbatim,
                           .key_columns = plan->job->roles.passes_rows ? 0 : schema->counts[ROLE_KEY],
                           .has_header = wants_header(plan, schema),
                           .escapes_controls = plan->form == TO_TABLE ||
                                               isatty(engine->outputs.files[OUTPUT_ROWS].descriptor)};
    for (size_t i = 0; !plan->job->roles.passes_rows && i < schema->counts[ROLE_KEY]; i++)
        output_format_add_label(form, schema->columns[i].name, "key");
    for (size_t i = 0; i < schema->width; i++) {
        if (schema->passing == PASS_BARE)
            output_format_add_label(form, schema->names[i], "value");
        else
            output_format_add_label(form, schema->names[i], "c%zu", i + 1);
    }
    if (plan->job->label) plan->job->label(scope, form);
}

/* The values, then the averages, which are the last columns. */
static void start_chart(Chart *chart, const Scope *scope, const OutputFormat *form) {
    size_t averages = scope->query->span_count;
    Text name = schema_columns(scope->schema, ROLE_VALUE)->name,
         *labels = arena_allocate(&chart->arena, (averages + 1) * sizeof(Text));
    labels[0] = name.length ? name : TEXT("value");
    memcpy(labels + 1, form->labels.items + form->labels.count - averages, averages * sizeof(Text));
    chart->labels = labels;
    chart->line_count = averages + 1;
}

static void write_chart(Engine *engine, const Chart *chart) {
    Buffer svg = {0};
    chart_to_svg(chart, &svg);
    atomic_file_write(&engine->outputs.files[OUTPUT_PLOT], buffer_text(&svg));
    buffer_free(&svg);
}

/* Rows that go to a terminal, or down a pipe that may end on one, must not land on the progress line. */
static bool may_reach_terminal(const AtomicFile *output) {
    struct stat status;
    return output->name && output->descriptor >= 0 && fstat(output->descriptor, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || isatty(output->descriptor));
}

static void write_output(Engine *engine) {
    const Plan *plan = engine->plan;
    OutputFormat form;
    Sink sink;
    Chart chart = {0};
    Buffer header = {0};
    Reduction reduction = {plan,  {&plan->query, &engine->ledger.schema, 0}, &form,
                           &sink, plan->plot_file ? &chart : NULL,           0};
    for (size_t i = 0; i < engine->store.runs.count; i++)
        reduction.scope.row_count += engine->store.runs.items[i].row_count;
    make_form(engine, &reduction.scope, &form);
    output_format_complete(&form, &header);
    if (plan->plot_file) start_chart(&chart, &reduction.scope, &form);
    if (may_reach_terminal(&engine->outputs.files[OUTPUT_ROWS])) progress_stop(&engine->progress);
    sink_start(&sink, &engine->outputs.files[OUTPUT_ROWS], plan->query.part_count, form.kind,
               buffer_text(&header));
    reduce_run(&reduction, &engine->store, engine->progress);
    sink_finish(&sink);
    if (plan->plot_file) write_chart(engine, &chart);
    engine->rows_written = sink.row_count;
    engine->key_count = reduction.key_count;
    chart_free(&chart);
    output_format_free(&form);
    buffer_free(&header);
}

static void read_input(Engine *engine, const Paths *paths) {
    const Plan *plan = engine->plan;
    InputStats *ledger = &engine->ledger;
    bool is_typed = paths_read_terminal(paths);
    if (is_typed && !plan->is_quiet)
        note("waiting for input from the terminal (Ctrl-D ends it; or name a file)");
    if (!is_typed && !plan->is_quiet && !plan->hides_progress &&
        !may_reach_terminal(&engine->outputs.files[OUTPUT_REJECTS]))
        engine->progress = progress_start();
    if (plan->rejects_file) ledger->rejects = &engine->outputs.files[OUTPUT_REJECTS];
    scan_input(plan, paths, &engine->store, ledger, engine->progress);
    if (!ledger->schema.columns) request_assume_schema(&plan->request, &ledger->schema, &ledger->arena);
    if (plan->fails_if_empty &&
        ledger->counts.rows == rows_skipped(&ledger->counts) + ledger->counts.left_out) {
        fail(STATUS_FAILED, "the input has no %srecords, and --fail-empty was given",
             ledger->counts.rows ? "usable " : "");
    }
}

static void print_notes(const Engine *engine, uint64_t spilled, double seconds, Buffer *out) {
    const Plan *plan = engine->plan;
    const RowCounts *counts = &engine->ledger.counts;
    if (!plan->is_quiet) input_stats_print_notes(&engine->ledger, plan->request.roles->keeps_missing, out);
    if (!plan->is_quiet && plan->plot_file && engine->key_count > PANEL_LIMIT)
        buffer_print(out, "the chart shows the first %d of %" PRIu64 " keys\n", PANEL_LIMIT,
                     engine->key_count);
    if (!plan->wants_stats) return;
    row_counts_print(counts, out);
    buffer_print(out,
                 "\n%" PRIu64 " rows read, %" PRIu64 " skipped, %" PRIu64 " written, %" PRIu64
                 " keys, %" PRIu64 " bytes spilled, %.3f seconds\n",
                 counts->rows, rows_skipped(counts) + counts->left_out, engine->rows_written,
                 engine->ledger.schema.counts[ROLE_KEY] ? engine->key_count : 0, spilled, seconds);
}

void engine_run(const Plan *plan) {
    double start = machine_seconds();
    Engine engine = {.plan = plan};
    Paths paths;
    paths_expand(&paths, plan->inputs.items, plan->inputs.count);
    outputs_open(&engine.outputs, plan, &paths);
    store_start(&engine.store, &plan->tuning, plan->temporary_folder);
    read_input(&engine, &paths);
    merge_until_few(plan, &engine.store, engine.progress);
    write_output(&engine);
    uint64_t spilled = engine.store.spilled_size;
    store_free(&engine.store);
    progress_stop(&engine.progress);
    Buffer notes = {0};
    print_notes(&engine, spilled, machine_seconds() - start, &notes);
    outputs_publish(&engine.outputs);
    for (Text rest = buffer_text(&notes); rest.length;) {
        Text line = text_split(&rest, '\n');
        note("%.*s", (int)line.length, line.bytes);
    }
    buffer_free(&notes);
    input_stats_free(&engine.ledger);
    paths_free(&paths);
}
