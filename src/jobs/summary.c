/* summary: any aggregates of any values, for each key or over all the rows. */

#include "mrtool/jobs/jobs.h"

static void plan(Plan *plan) {
    Query *query = &plan->query;
    bool has_values = plan->request.selections[ROLE_VALUE].is_given;
    if (has_values)
        plan_default_calls(plan, &count_function, &sum_function, &min_function, &mean_function, &max_function,
                           NULL);
    plan_default_calls(plan, &count_function, NULL);
    for (const Call *call = query->calls.items; call < ARRAY_END(query->calls); call++) {
        if (!has_values && call->function != &count_function && call->function->finish)
            fail(STATUS_USAGE, "%s needs a column; choose it with -v", shown(call->name).string);
    }
    query->has_row_for_no_input = true;
    plan_aggregate(plan);
}

const Job summary_job = {
    .name = "summary",
    .summary = "counts, sums, percentiles and more, for each key if -k is given",
    .description =
        "Prints the key, if -k is given, and each aggregate of each value. With -v the default is\n"
        "count,sum,min,mean,max; without, it counts rows. first and last go by -t, if it is given.",
    .examples = {"mrtool summary -k path,status requests.csv",
                 "mrtool summary -k time:hour -v ms -a median,p95 --where 'status<500' requests.csv",
                 "mrtool summary -k 1,2:month -t 2 -v 3 -a first,max,min,last gupiao.txt"},
    .options = TAKES_AGGREGATES | TAKES_PRECISION,
    .roles = {.needs = {NEED_ON_REQUEST, NEED_ON_REQUEST, NEED_ON_REQUEST},
              .takes_several_values = true,
              .keeps_missing = true},
    .plan = plan,
};
