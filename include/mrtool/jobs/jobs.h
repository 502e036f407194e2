/* The jobs. Each is defined in the file of its name, and listed in jobs.c. */
#ifndef MRTOOL_JOBS_JOBS_H
#define MRTOOL_JOBS_JOBS_H

#include "mrtool/engine/job.h"

extern const Job moving_average_job, minmax_count_job, mean_job, range_sort_job, traffic_sum_job,
    version_diff_job;

/* Ends with NULL. */
extern const Job *const all_jobs[];

/* By name or alias; NULL if there is none. */
const Job *find_job(const char *name);

#endif
