#include "mrtool/engine/sort/merge.h"

#include "mrtool/engine/sort/merge_partitioner.h"

typedef struct {
    Slice slice;
    CACHE_LINE_GAP;
} WorkerSlice;

typedef struct {
    const Merge *merge;
    MergePartitioner partitioner;
    WorkerSlice *slices; /* for each worker */
} Merging;

static bool take_slice(const Task *task) {
    Merging *merging = task->context;
    uint64_t size = 0;
    bool has_more =
        merge_partitioner_take(&merging->partitioner, &merging->slices[task->worker].slice, &size);
    progress_add(merging->merge->engine->progress, size);
    return has_more;
}

static void work_on_slice(const Task *task) {
    const Merging *merging = task->context;
    Slice *slice = &merging->slices[task->worker].slice;
    slice_gather(slice);
    merging->merge->consume(merging->merge->context, task, slice);
    slice_release(slice);
}

void merge_runs(const Merge *merge, const Run *runs, size_t count, const char *phase) {
    Engine *engine = merge->engine;
    const Budget *budget = &engine->query->budget;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) size += runs[i].size;
    progress_phase(engine->progress, phase, size);
    /* Every slice costs a search in each run, so with many runs it must be larger. */
    size_t slice_size = clamped(count * merge->slice_size / 64, merge->slice_size,
                                larger(budget->merge_memory / 2, merge->slice_size));
    Merging merging = {.merge = merge,
                       .partitioner = {.store = &engine->store,
                                       .slice_size = slice_size,
                                       .key_columns = engine->shape.counts[ROLE_KEY],
                                       .orders_ties = engine->query->operation->orders_ties},
                       .slices = allocate_zeroed(budget->threads, sizeof(WorkerSlice))};
    merge_partitioner_start(&merging.partitioner, runs, count);
    pipeline_run(&(Pipeline){.context = &merging,
                             .workers = budget->threads,
                             .slots = budget->threads,
                             .take = take_slice,
                             .work = work_on_slice});
    merge_partitioner_free(&merging.partitioner);
    for (size_t i = 0; i < budget->threads; i++) slice_free(&merging.slices[i].slice);
    free(merging.slices);
}

typedef struct {
    RunWriter writer;
    void *reducer; /* if the operator compacts */
} Rewriter;

/* A merge whose result is another run. */
typedef struct {
    const Operator *operation;
    Rewriter *workers;
    Run merged;
} Rewriting;

static void rewrite_slice(void *context, const Task *task, Slice *slice) {
    Rewriting *rewriting = context;
    Rewriter *worker = &rewriting->workers[task->worker];
    for (size_t i = 0; i < slice->groups.count; i++) {
        SliceGroup group = slice->groups.items[i];
        if (worker->reducer) group = rewriting->operation->compact(worker->reducer, group);
        run_writer_add(&worker->writer, group.part, group.key, group.rows, group.count);
    }
    run_writer_end(&worker->writer);
    pipeline_await_commits(task);
    run_append(&rewriting->merged, &worker->writer.run);
}

static Run rewrite_as_one(Engine *engine, const OutputFormat *format, Run *runs, size_t count) {
    const Operator *operation = engine->query->operation;
    size_t threads = engine->query->budget.threads;
    Rewriting rewriting = {.operation = operation, .workers = allocate_zeroed(threads, sizeof(Rewriter))};
    for (size_t i = 0; i < threads; i++)
        rewriting.workers[i] = (Rewriter){{.store = &engine->store},
                                          operation->compact ? operation->new_reducer(engine, format) : NULL};
    merge_runs(&(Merge){engine, engine->query->budget.slice_size, &rewriting, rewrite_slice}, runs, count,
               "merging");
    for (size_t i = 0; i < threads; i++) {
        run_writer_free(&rewriting.workers[i].writer);
        if (operation->compact) operation->free_reducer(rewriting.workers[i].reducer);
    }
    for (size_t i = 0; i < count; i++) ARRAY_FREE(runs[i].extents);
    free(rewriting.workers);
    return rewriting.merged;
}

static size_t memory_to_merge(const Run *runs, size_t count) {
    size_t memory = 0;
    for (size_t i = 0; i < count; i++) memory += runs[i].largest_page;
    return memory;
}

/* As many as the budget holds, but no more than it takes to shed `excess`, and at least two. */
static size_t choose_neighbours(const Run *runs, size_t count, size_t budget, size_t excess) {
    size_t chosen = 2, memory = memory_to_merge(runs, chosen);
    for (; chosen < count && memory + runs[chosen].largest_page <= budget &&
           memory < excess + 2 * runs[0].largest_page;
         chosen++) {
        memory += runs[chosen].largest_page;
    }
    return chosen;
}

void merge_until_few(Engine *engine, const OutputFormat *format) {
    Store *store = &engine->store;
    Run *runs = store->runs.items;
    size_t budget = engine->query->budget.merge_memory, memory;
    for (size_t at = 0; store->runs.count > 2 && (memory = memory_to_merge(runs, store->runs.count)) > budget;
         at++) {
        if (at + 2 > store->runs.count) at = 0;
        size_t chosen = choose_neighbours(runs + at, store->runs.count - at, budget, memory - budget);
        runs[at] = rewrite_as_one(engine, format, runs + at, chosen);
        store->runs.count -= chosen - 1;
        memmove(runs + at + 1, runs + at + chosen, (store->runs.count - at - 1) * sizeof *runs);
    }
}
