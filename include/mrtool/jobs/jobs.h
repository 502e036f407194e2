/* Job: a preset. It names the columns that it looks for, the options that it has, and the plan that they
 * stand for. Each is defined in the file of its name, and listed in jobs.c. */
#ifndef MRTOOL_JOBS_JOBS_H
#define MRTOOL_JOBS_JOBS_H

#include "mrtool/functions/functions.h"
#include "mrtool/plan/plan.h"

/* The options that only some jobs have. */
typedef enum {
    TAKES_WINDOWS = 1 << 0,
    TAKES_AGGREGATES = 1 << 1,
    TAKES_PRECISION = 1 << 2,
    TAKES_LAST = 1 << 3,
    TAKES_CHANGED = 1 << 4,
    TAKES_RANGES = 1 << 5,
    TAKES_CARRIERS = 1 << 6,
} JobOptions;

typedef struct {
    const char *name, *alias;
    const char *summary, *description; /* for --help... */
    const char *examples[3];           /* ...which run among the samples */
    JobOptions options;
    Roles roles;
    void (*plan)(Plan *plan); /* completes what the options began */
} Job;

extern const Job moving_average_job, summary_job, minmax_count_job, mean_job, range_sort_job, traffic_sum_job,
    version_diff_job;

/* Ends with NULL. */
extern const Job *const all_jobs[];

/* By name or alias; NULL if there is none. */
const Job *find_job(const char *name);

#endif
