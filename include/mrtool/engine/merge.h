/* Merging runs: slices are cut in order, then gathered and consumed in parallel. */
#ifndef MRTOOL_ENGINE_MERGE_H
#define MRTOOL_ENGINE_MERGE_H

#include "mrtool/base/pipeline.h"
#include "mrtool/base/progress.h"
#include "mrtool/engine/plan.h"
#include "mrtool/engine/slice.h"

typedef struct {
    const Plan *plan;
    Store *store;
    Progress *progress;
    size_t slice_size;
    void *context;
    /* `rows_before` is the number of rows in all earlier slices. To publish its result in order, this calls
     * pipeline_await_commits(). */
    void (*consume)(void *context, const Task *task, Slice *slice, uint64_t rows_before);
} Merge;

void merge_runs(const Merge *merge, const Run *runs, size_t count, const char *phase);

/* Merges neighbouring runs until a page of each fits the budget. */
void merge_until_few(const Plan *plan, Store *store, Progress *progress);

#endif
