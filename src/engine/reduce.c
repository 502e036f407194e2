#include "mrtool/engine/reduce.h"

#include "mrtool/engine/folding.h"
#include "mrtool/engine/stage.h"

typedef struct Reducer Reducer;

typedef struct {
    Reducer *reducer;
    const Task *task;
    Folding folding;
    StageWriter stage;
    void *scan; /* the state for keys that lie wholly in one slice */
    Buffer results;
    Arena arena;
    RowWriter out;
    CACHE_LINE_GAP;
} Worker;

struct Reducer {
    Reduction *reduction;
    const Plan *plan;
    size_t result_size;
    Worker *workers;

    /* These belong to the ordered section. */
    void *carried_scan; /* the state of the last key so far */
    Buffer last_key;
};

/* A worker waits to write its own rows: leaving them for another made formatting the next twice as slow,
 * as the buffer then lay in that one's cache. */
static void write_rows(void *context) {
    Worker *worker = context;
    pipeline_await_commits(worker->task);
    sink_take(worker->reducer->reduction->sink, &worker->out);
}

/* Returns whether the slice starts with a new key. */
static bool count_keys(Reducer *reducer, const Slice *slice) {
    if (slice->groups.count == 0) return false;
    uint64_t *count = &reducer->reduction->key_count;
    bool is_new = *count == 0 || !text_equal(slice->groups.items[0].key, buffer_text(&reducer->last_key));
    *count += slice->groups.count - !is_new;
    reducer->last_key.length = 0;
    buffer_append(&reducer->last_key, slice->groups.items[slice->groups.count - 1].key);
    return is_new;
}

static void write_stage_lines(Worker *worker, const Slice *slice, uint64_t rows_before, RowWriter *out) {
    for (size_t i = 0; i < slice->groups.count; i++) {
        SliceGroup group = slice->groups.items[i];
        uint64_t place = rows_before + (uint64_t)(group.rows - slice->rows.items);
        group = folding_collapse(&worker->folding, group);
        stage_write(&worker->stage, &group, place, out);
    }
}

static void emit_folds(const Reducer *reducer, Worker *worker, const Slice *slice, RowWriter *out) {
    const Scope *scope = &reducer->reduction->scope;
    size_t key_columns = scope->schema->counts[ROLE_KEY];
    for (size_t i = 0; i < slice->groups.count; i++) {
        const SliceGroup *group = &slice->groups.items[i];
        const char *states = folding_combine(&worker->folding, group->rows, group->count);
        row_set_part(out, group->part);
        row_check_key(out, group->key);
        if (key_columns) row_texts(out, group->key);
        reducer->plan->job->fold->emit(scope, states, out, &worker->folding.arena);
        row_end(out);
    }
}

static Stretch stretch_of(const Reducer *reducer, Worker *worker, const Slice *slice, size_t index) {
    const SliceGroup *group = &slice->groups.items[index];
    return (Stretch){group->rows, group->count, true,
                     worker->results.bytes + (size_t)(group->rows - slice->rows.items) * reducer->result_size,
                     &worker->arena};
}

/* The first and the last key may run on from or into other slices, and a chart wants every key in turn. */
static bool is_carried(const Reducer *reducer, const Slice *slice, size_t index) {
    return index == 0 || index + 1 == slice->groups.count || reducer->reduction->chart;
}

static void advance_carried(Reducer *reducer, Worker *worker, const Slice *slice, bool starts_key) {
    const Scan *scan = reducer->plan->job->scan;
    const Reduction *reduction = reducer->reduction;
    for (size_t i = 0; i < slice->groups.count; i++) {
        if (!is_carried(reducer, slice, i)) i = slice->groups.count - 1;
        Stretch stretch = stretch_of(reducer, worker, slice, i);
        stretch.starts_key = i > 0 || starts_key;
        scan->advance(reducer->carried_scan, &reduction->scope, &stretch);
        if (!reduction->chart) continue;
        if (stretch.starts_key) chart_start_key(reduction->chart, slice->groups.items[i].key);
        if (!chart_is_full(reduction->chart)) scan->plot(&reduction->scope, &stretch, reduction->chart);
    }
}

static void emit_scans(const Reducer *reducer, Worker *worker, const Slice *slice, RowWriter *out) {
    const Job *job = reducer->plan->job;
    const Scope *scope = &reducer->reduction->scope;
    for (size_t i = 0; i < slice->groups.count; i++) {
        Stretch stretch = stretch_of(reducer, worker, slice, i);
        if (!is_carried(reducer, slice, i)) job->scan->advance(worker->scan, scope, &stretch);
        if (!(job->options & TAKES_RANGES)) row_set_part(out, slice->groups.items[i].part);
        if (!job->roles.passes_rows)
            row_set_key(out, slice->groups.items[i].key, scope->schema->counts[ROLE_KEY]);
        job->scan->emit(scope, &stretch, out);
    }
    arena_reset(&worker->arena);
}

static void reduce_slice(void *context, const Task *task, Slice *slice, uint64_t rows_before) {
    Reducer *reducer = context;
    const Plan *plan = reducer->plan;
    Worker *worker = &reducer->workers[task->worker];
    RowWriter *out = &worker->out;
    worker->task = task;
    if (worker->scan) buffer_room(&worker->results, slice->rows.count * reducer->result_size);
    if (worker->scan && plan->stage == STAGE_REDUCE) stage_unwrap(slice->rows.items, slice->rows.count);

    pipeline_enter_order(task);
    bool starts_key = count_keys(reducer, slice);
    for (size_t i = !starts_key; worker->scan && i < slice->groups.count; i++)
        row_check_key(out, slice->groups.items[i].key);
    if (worker->scan) advance_carried(reducer, worker, slice, starts_key);
    pipeline_leave_order(task);

    if (plan_writes_stage_lines(plan))
        write_stage_lines(worker, slice, rows_before, out);
    else if (worker->scan)
        emit_scans(reducer, worker, slice, out);
    else
        emit_folds(reducer, worker, slice, out);
    write_rows(worker);
}

static void start_worker(Reducer *reducer, Worker *worker) {
    const Plan *plan = reducer->plan;
    worker->reducer = reducer;
    row_writer_start(&worker->out, reducer->reduction->form);
    worker->out.limit = plan->tuning.output_size;
    worker->out.overflow = write_rows;
    worker->out.context = worker;
    if (plan->job->fold)
        folding_start(&worker->folding, plan->job->fold, request_value_count(&plan->request));
    if (plan_writes_stage_lines(plan))
        stage_writer_start(&worker->stage, plan, reducer->reduction->scope.schema);
    if (reducer->carried_scan) worker->scan = plan->job->scan->open(&reducer->reduction->scope);
}

static void free_worker(const Reducer *reducer, Worker *worker) {
    folding_free(&worker->folding);
    stage_writer_free(&worker->stage);
    if (worker->scan) reducer->plan->job->scan->close(worker->scan);
    buffer_free(&worker->results);
    arena_free(&worker->arena);
    row_writer_free(&worker->out);
}

void reduce_run(Reduction *reduction, Store *store, Progress *progress) {
    const Plan *plan = reduction->plan;
    const Scan *scan = plan_writes_stage_lines(plan) ? NULL : plan->job->scan;
    size_t threads = plan->tuning.threads;
    Reducer reducer = {.reduction = reduction,
                       .plan = plan,
                       .result_size = scan ? scan->result_size(&plan->query) : 0,
                       .workers = allocate_zeroed(threads, sizeof(Worker)),
                       .carried_scan = scan ? scan->open(&reduction->scope) : NULL};
    for (size_t i = 0; i < threads; i++) start_worker(&reducer, &reducer.workers[i]);
    /* Many windows make each row's results large. */
    size_t slice_size = larger(plan->tuning.slice_size / (1 + reducer.result_size / 128), 1);
    merge_runs(&(Merge){plan, store, progress, slice_size, &reducer, reduce_slice}, store->runs.items,
               store->runs.count, "writing");
    for (size_t i = 0; i < threads; i++) free_worker(&reducer, &reducer.workers[i]);
    if (scan) scan->close(reducer.carried_scan);
    buffer_free(&reducer.last_key);
    free(reducer.workers);
}
