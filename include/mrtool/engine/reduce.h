/* The second half of a run: the job's rows, or stage lines, are made from each slice and written in order. */
#ifndef MRTOOL_ENGINE_REDUCE_H
#define MRTOOL_ENGINE_REDUCE_H

#include "mrtool/engine/merge.h"
#include "mrtool/output/sink.h"

typedef struct {
    const Plan *plan;
    Scope scope;
    const OutputFormat *form;
    Sink *sink;
    Chart *chart;       /* or NULL */
    uint64_t key_count; /* set by reduce_run() */
} Reduction;

void reduce_run(Reduction *reduction, Store *store, Progress *progress);

#endif
