/* Merging runs: slices are cut in order, gathered and consumed in parallel, and committed in order. */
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
    void *context; /* for the two below */
    /* `rows_before` is the number of rows in all earlier slices. */
    void (*consume)(void *context, const Task *task, Slice *slice, uint64_t rows_before);
    void (*commit)(void *context, size_t slot);
} Merge;

static inline size_t merge_slot_count(const Plan *plan) { return 2 * plan->tuning.threads; }

void merge_runs(const Merge *merge, const Run *runs, size_t count, const char *phase);

/* Merges neighbouring runs until a page of each fits the budget. */
void merge_until_few(const Plan *plan, Store *store, Progress *progress);

#endif
