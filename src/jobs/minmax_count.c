/* minmax-count: the least value, the greatest value and the number of values of each key. */

#include "mrtool/jobs/jobs.h"

static void plan(Plan *plan) {
    plan_default_calls(plan, &min_function, &max_function, &extremes_count_function, NULL);
    plan_aggregate(plan);
}

const Job minmax_count_job = {
    .name = "minmax-count",
    .summary = "the least value, the greatest and the count for each key",
    .description = "Prints the key, its least value, its greatest value and its number of values. These are\n"
                   "times or numbers. In a Stack Exchange dump: each user's first and last post.",
    .examples = {"mrtool minmax-count -q comments.xml", "mrtool minmax-count -k 1 -v 2,3 gupiao.txt",
                 "mrtool minmax-count -k user -v time requests.csv"},
    .roles = {.needs = {NEED_ALWAYS, NEED_NEVER, NEED_ALWAYS},
              .key_names = (const char *const[]){"UserId", "OwnerUserId", "user", NULL},
              .value_names = {(const char *const[]){"CreationDate", "date", "timestamp", "value", NULL}},
              .positions = (const DefaultPositions[]){{.width = 2, .positions = {{1}, {0}, {2}}}, {0}},
              .takes_several_values = true},
    .plan = plan,
};
