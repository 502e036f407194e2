#include "mrtool/engine/merge.h"

#include "mrtool/engine/folding.h"

typedef struct {
    Slice slice;
    uint64_t rows_before;
    CACHE_LINE_GAP;
} Assignment;

typedef struct {
    const Merge *merge;
    Slicer slicer;
    Assignment *assignments; /* for each worker */
    uint64_t row_count;
} Merging;

static bool take_slice(const Task *task) {
    Merging *merging = task->context;
    Assignment *assignment = &merging->assignments[task->worker];
    const Portions *portions = &assignment->slice.portions;
    uint64_t size = 0;
    bool has_more = slicer_take(&merging->slicer, &assignment->slice.portions, &size);
    assignment->rows_before = merging->row_count;
    for (size_t i = 0; i < portions->count; i++)
        merging->row_count += portions->items[i].end_row - portions->items[i].first_row;
    progress_add(merging->merge->progress, size);
    return has_more;
}

static void work_on_slice(const Task *task) {
    const Merging *merging = task->context;
    Assignment *assignment = &merging->assignments[task->worker];
    slice_gather(&assignment->slice);
    merging->merge->consume(merging->merge->context, task, &assignment->slice, assignment->rows_before);
    slice_release(&assignment->slice);
}

void merge_runs(const Merge *merge, const Run *runs, size_t count, const char *phase) {
    const Plan *plan = merge->plan;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) size += runs[i].size;
    progress_phase(merge->progress, phase, size);
    Merging merging = {.merge = merge,
                       .assignments = allocate_zeroed(plan->tuning.threads, sizeof(Assignment))};
    /* Every slice costs a search in each run, so with many runs it must be larger. */
    size_t slice_size = larger(merge->slice_size, count * merge->slice_size / 64);
    slicer_start(&merging.slicer, merge->store, runs, count,
                 smaller(slice_size, larger(plan->tuning.merge_memory / 2, merge->slice_size)),
                 plan->job->fold != NULL);
    pipeline_run(&(Pipeline){.context = &merging,
                             .workers = plan->tuning.threads,
                             .slots = plan->tuning.threads,
                             .take = take_slice,
                             .work = work_on_slice});
    slicer_free(&merging.slicer);
    for (size_t i = 0; i < plan->tuning.threads; i++) slice_free(&merging.assignments[i].slice);
    free(merging.assignments);
}

/* A merge whose result is another run. */
typedef struct {
    const Plan *plan;
    RunWriter *writers; /* for each worker */
    Run merged;
} Rewriting;

static void rewrite_slice(void *context, const Task *task, Slice *slice, uint64_t rows_before) {
    Rewriting *rewriting = context;
    const Fold *fold = rewriting->plan->job->fold;
    RunWriter *writer = &rewriting->writers[task->worker];
    Folding folding = {0};
    if (fold) folding_start(&folding, fold, request_value_count(&rewriting->plan->request));
    writer->run.number = rows_before;
    for (size_t i = 0; i < slice->groups.count; i++) {
        SliceGroup group = folding_collapse(&folding, slice->groups.items[i]);
        run_writer_add(writer, group.part, group.key, group.rows, group.count);
    }
    run_writer_end(writer);
    pipeline_await_commits(task);
    run_append(&rewriting->merged, &writer->run);
    folding_free(&folding);
}

static Run rewrite_as_one(const Plan *plan, Store *store, Progress *progress, Run *runs, size_t count) {
    Rewriting rewriting = {.plan = plan, .writers = allocate_zeroed(plan->tuning.threads, sizeof(RunWriter))};
    for (size_t i = 0; i < plan->tuning.threads; i++) rewriting.writers[i].store = store;
    merge_runs(&(Merge){plan, store, progress, plan->tuning.slice_size, &rewriting, rewrite_slice}, runs,
               count, "merging");
    for (size_t i = 0; i < plan->tuning.threads; i++) run_writer_free(&rewriting.writers[i]);
    for (size_t i = 0; i < count; i++) ARRAY_FREE(runs[i].extents);
    free(rewriting.writers);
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

void merge_until_few(const Plan *plan, Store *store, Progress *progress) {
    Run *runs = store->runs.items;
    size_t budget = plan->tuning.merge_memory, memory;
    for (size_t at = 0; store->runs.count > 2 && (memory = memory_to_merge(runs, store->runs.count)) > budget;
         at++) {
        if (at + 2 > store->runs.count) at = 0;
        size_t chosen = choose_neighbours(runs + at, store->runs.count - at, budget, memory - budget);
        runs[at] = rewrite_as_one(plan, store, progress, runs + at, chosen);
        store->runs.count -= chosen - 1;
        memmove(runs + at + 1, runs + at + chosen, (store->runs.count - at - 1) * sizeof *runs);
    }
}
