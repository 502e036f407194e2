#include "mrtool/engine/engine.h"

#include "mrtool/engine/operator.h"
#include "mrtool/engine/read/scan.h"
#include "mrtool/engine/sort/merge.h"
#include "mrtool/engine/spill/stage.h"

Consumers query_consumers(const Query *query) {
    if (query->operation != &aggregate_operator) return (Consumers){0, true, !collects_in_order(query)};
    bool sorts = false, counts_distinct = false;
    for (size_t i = 0; i < query->calls.count; i++) {
        sorts |= query->calls.items[i].function->sequence == SEQUENCE_SORTED;
        counts_distinct |= query->calls.items[i].function->sequence == SEQUENCE_DISTINCT;
    }
    return (Consumers){1U + counts_distinct, sorts, false};
}

void engine_start(Engine *engine, const Query *query, AtomicFile *rejects) {
    *engine = (Engine){.query = query, .stats.rejects = rejects, .lock = PTHREAD_MUTEX_INITIALIZER};
    store_start(&engine->store, &query->budget, query->temporary_folder);
}

bool engine_accepts(Engine *engine, const Schema *schema) {
    const Operator *operation = engine->query->operation;
    pthread_mutex_lock(&engine->lock);
    if (!engine->shape.columns) {
        schema_copy(&engine->shape, schema, &engine->arena);
        if (operation->start) engine->shared = operation->start(engine);
    }
    pthread_mutex_unlock(&engine->lock);
    return memcmp(engine->shape.counts, schema->counts, sizeof schema->counts) == 0 &&
           engine->shape.passing == schema->passing;
}

void engine_read(Engine *engine, const Input *input, const Paths *paths) {
    scan_input(engine, input, paths);
    input_stats_finish(&engine->stats);
    if (engine->shared) engine->query->operation->seal(engine);
    store_order_runs(&engine->store);
}

uint64_t engine_row_count(const Engine *engine) {
    uint64_t count = 0;
    for (size_t i = 0; i < engine->store.runs.count; i++) count += engine->store.runs.items[i].row_count;
    return count;
}

typedef struct Writing Writing;

typedef struct {
    Writing *writing;
    const Task *task;
    void *reducer; /* made when the worker first runs */
    StageWriter stage;
    RowWriter out;
    CACHE_LINE_GAP;
} Worker;

struct Writing {
    Engine *engine;
    const OutputFormat *format;
    Sink *sink;
    Worker *workers;
    void *carried;
};

/* A worker waits to write its own rows. Left for another, its buffer would lie in that one's cache. */
static void write_rows(void *context) {
    Worker *worker = context;
    pipeline_await_commits(worker->task);
    sink_take(worker->writing->sink, &worker->out);
}

static void start_worker(Writing *writing, Worker *worker) {
    Engine *engine = writing->engine;
    worker->writing = writing;
    worker->reducer = engine->query->operation->new_reducer(engine, writing->format);
    stage_writer_start(&worker->stage, engine->query, &engine->stats.schema);
    row_writer_start(&worker->out, writing->format);
    worker->out.limit = engine->query->budget.output_size;
    worker->out.overflow = write_rows;
    worker->out.context = worker;
}

static void reduce_slice(void *context, const Task *task, Slice *slice) {
    Writing *writing = context;
    const Query *query = writing->engine->query;
    Worker *worker = &writing->workers[task->worker];
    worker->task = task;
    if (!worker->reducer) start_worker(writing, worker);
    if (query_writes_stage_lines(query)) {
        stage_write(&worker->stage, slice, worker->reducer, &worker->out);
    } else {
        if (query->stage == STAGE_REDUCE && query->operation->orders_ties)
            stage_unwrap(slice->rows.items, slice->rows.count);
        query->operation->reduce(&(Reduction){task, slice, worker->reducer, writing->carried, &worker->out});
    }
    write_rows(worker);
}

void engine_write(Engine *engine, const OutputFormat *format, Sink *sink) {
    const Query *query = engine->query;
    const Operator *operation = query->operation;
    merge_until_few(engine, format);
    Writing writing = {engine, format, sink, allocate_zeroed(query->budget.threads, sizeof(Worker)),
                       operation->new_reducer(engine, format)};
    size_t row_cost = operation->row_cost ? operation->row_cost(query, &engine->stats.schema) : 0;
    size_t slice_size = query->budget.slice_size / (1 + row_cost / 128);
    merge_runs(&(Merge){engine, larger(slice_size, 1), &writing, reduce_slice}, engine->store.runs.items,
               engine->store.runs.count, "writing");
    for (Worker *worker = writing.workers; worker < writing.workers + query->budget.threads; worker++) {
        if (!worker->reducer) continue;
        operation->free_reducer(worker->reducer);
        stage_writer_free(&worker->stage);
        row_writer_free(&worker->out);
    }
    operation->free_reducer(writing.carried);
    free(writing.workers);
}

void engine_stop(Engine *engine) {
    store_free(&engine->store);
    arena_free(&engine->arena);
    pthread_mutex_destroy(&engine->lock);
}
