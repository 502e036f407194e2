/* Plan: one run of one job. The options fill it in, the job's preset completes it, and plan_run() carries it
 * out. */
#ifndef MRTOOL_PLAN_PLAN_H
#define MRTOOL_PLAN_PLAN_H

#include "mrtool/engine/query.h"
#include "mrtool/output/format.h"
#include "mrtool/plan/key_partitioner.h"
#include "mrtool/plan/request.h"

typedef struct Plan Plan;

/* Adds the labels of a row's results. */
typedef void Labeller(const Plan *plan, const Schema *schema, OutputFormat *format);

struct Plan {
    const char *job_name;
    Request request;
    Query query;
    Labeller *label; /* NULL for the usual ones */
    ARRAY(const char *) inputs;

    /* Each of these is NULL if it is not wanted. */
    const char *output_file, *output_folder, *rejects_file, *plot_file;
    bool may_overwrite;
    size_t part_count; /* 0 without an output folder */
    KeyRules key_rules;
    const Value *splits; /* ascending */
    size_t split_count;
    OutputKind output_kind;
    bool wants_header, is_verbatim;

    bool fails_if_empty, is_quiet, wants_stats, hides_progress;
    Arena arena; /* for the lists above */
};

/* These are for the jobs' presets. */

/* Makes the functions, up to a NULL, the query's calls, unless the options gave some. */
void plan_default_calls(Plan *plan, const Function *function, ...);

/* A row for each key. */
void plan_aggregate(Plan *plan);

/* Each row with its calls over moving windows; over `frame` if the options gave none. */
void plan_windows(Plan *plan, const char *frame);

/* The rows in order of their value. */
void plan_sort(Plan *plan);

/* Checks the calls against their operator and frames, and fills in what follows from them. */
void plan_complete(Plan *plan);

/* These return only on success. */
void plan_run(const Plan *plan);
void plan_explain(const Plan *plan);

void plan_free(Plan *plan);

/* A row may have so many results, and a run so many conditions. */
enum { CELL_LIMIT = 10000, CONDITION_LIMIT = 100 };

#endif
