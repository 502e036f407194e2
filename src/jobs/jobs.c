#include "mrtool/jobs/jobs.h"

const Job *const all_jobs[] = {&moving_average_job, &summary_job,     &minmax_count_job, &mean_job,
                               &range_sort_job,     &traffic_sum_job, &version_diff_job, NULL};

const Job *find_job(const char *name) {
    for (const Job *const *job = all_jobs; *job; job++) {
        if (strcmp(name, (*job)->name) == 0 || ((*job)->alias && strcmp(name, (*job)->alias) == 0))
            return *job;
    }
    return NULL;
}
