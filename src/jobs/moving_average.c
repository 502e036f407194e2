/* moving-average: for each row of a key, in time order, aggregates over the windows around it. */

#include "mrtool/jobs/jobs.h"

static void plan(Plan *plan) {
    plan_default_calls(plan, &mean_function, NULL);
    for (Call *call = plan->query.calls.items; call < ARRAY_END(plan->query.calls); call++) {
        if (call->function == &mean_function) call->name = TEXT("sma");
    }
    plan_windows(plan, "5");
}

const Job moving_average_job = {
    .name = "moving-average",
    .alias = "sma",
    .summary = "moving averages and other aggregates of each key's values, in time order",
    .description = "Prints the key, the time and the mean of each window, for every row in time order.\n"
                   "A window that is not yet full has what there is.",
    .examples = {"mrtool sma -w 3,7d gupiao.txt",
                 "mrtool sma -w 3 -a mean,pstdev --keep 3 --last 1 gupiao.txt",
                 "mrtool sma -w 52w -a min,max gupiao.txt"},
    .options = TAKES_WINDOWS | TAKES_AGGREGATES | TAKES_PRECISION | TAKES_LAST,
    .roles = {.needs = {NEED_IF_FOUND, NEED_ALWAYS, NEED_ALWAYS},
              .key_names = (const char *const[]){"symbol", "ticker", "code", "ts_code", "url", "name",
                                                 "股票代码", "代码", NULL},
              .value_names = {(const char *const[]){"close", "close/last", "value", "price", "收盘价", "收盘",
                                                    NULL}},
              .positions = (const DefaultPositions[]){{.width = 3, .positions = {{1}, {2}, {3}}},
                                                      {.width = 2, .positions = {{0}, {1}, {2}}},
                                                      {.width = 1, .positions = {{0}, {0}, {1}}},
                                                      {0}},
              .takes_several_values = true},
    .plan = plan,
};
