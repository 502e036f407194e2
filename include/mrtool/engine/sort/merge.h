/* Merging runs: slices are cut in order, then gathered and consumed in parallel. */
#ifndef MRTOOL_ENGINE_SORT_MERGE_H
#define MRTOOL_ENGINE_SORT_MERGE_H

#include "mrtool/engine/operator.h"

typedef struct {
    Engine *engine;
    size_t slice_size;
    void *context;
    /* To publish its result in order, this calls pipeline_await_commits(). */
    void (*consume)(void *context, const Task *task, Slice *slice);
} Merge;

void merge_runs(const Merge *merge, const Run *runs, size_t count, const char *phase);

/* Merges neighbouring runs until a page of each fits the budget. */
void merge_until_few(Engine *engine, const OutputFormat *format);

#endif
