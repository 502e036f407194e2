/* mean: the exact mean of each value column, for each key or over all the rows. */

#include "mrtool/jobs/jobs.h"

static void plan(Plan *plan) {
    plan_default_calls(plan, &mean_function, NULL);
    plan_aggregate(plan);
}

const Job mean_job = {
    .name = "mean",
    .summary = "the exact mean of numbers, for each key if -k is given",
    .description = "Prints the key, if -k is given, and one mean for each value column. Without -v it takes\n"
                   "every number of a file of loose numbers, else the column named value, else the only\n"
                   "column of numbers.",
    .examples = {"mrtool mean numbers.txt", "mrtool mean -k 1 -v 3 -p 2 gupiao.txt",
                 "mrtool mean -k time:hour -v 'status>=500' requests.csv"},
    .options = TAKES_PRECISION,
    .roles = {.needs = {NEED_ON_REQUEST, NEED_NEVER, NEED_ALWAYS},
              .value_names = {(const char *const[]){"value", NULL}},
              .takes_several_values = true,
              .takes_loose_numbers = true},
    .plan = plan,
};
