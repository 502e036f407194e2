/* Plan: one run of one job, with every option checked. */
#ifndef MRTOOL_ENGINE_PLAN_H
#define MRTOOL_ENGINE_PLAN_H

#include "mrtool/engine/job.h"
#include "mrtool/engine/partition.h"
#include "mrtool/engine/tuning.h"

typedef enum { STAGE_WHOLE, STAGE_MAP, STAGE_COMBINE, STAGE_REDUCE } Stage;

typedef struct {
    const Job *job;
    Query query;
    Request request;
    ARRAY(const char *) inputs;

    /* Each of these is NULL if it is not wanted. */
    const char *output_file, *output_folder, *rejects_file, *plot_file;
    bool may_overwrite;
    Partitioner partitioner;
    OutputKind form;
    bool wants_header, is_verbatim;

    Stage stage;
    uint64_t shard;

    Tuning tuning;
    const char *temporary_folder;
    bool fails_if_empty, is_quiet, wants_stats, hides_progress;
    Arena arena; /* for the lists above */
} Plan;

static inline size_t request_value_count(const Request *request) {
    const Selection *values = &request->selections[ROLE_VALUE];
    return values->is_given ? larger(values->selectors.count, 1) : request->roles->value_names[1] ? 2 : 1;
}

static inline bool plan_writes_stage_lines(const Plan *plan) {
    return plan->stage == STAGE_MAP || plan->stage == STAGE_COMBINE;
}

#endif
