/* version-diff: each key's rows in time order, and after each change of value the value before it. */

#include "mrtool/jobs/jobs.h"

static void plan(Plan *plan) {
    plan_default_calls(plan, &previous_function, NULL);
    plan_windows(plan, "all");
}

const Job version_diff_job = {
    .name = "version-diff",
    .summary = "each key's rows in time order, with the earlier value at each change",
    .description = "Prints every row as typed, by key and time. Where its value differs from that of the\n"
                   "key's row before, the earlier value follows as one more field. Values are text.",
    .examples = {"mrtool version-diff versions.csv", "mrtool version-diff --changed versions.csv",
                 "mrtool version-diff -v status --last 1 requests.csv"},
    .options = TAKES_LAST | TAKES_CHANGED,
    .roles = {.needs = {NEED_ALWAYS, NEED_ALWAYS, NEED_ALWAYS},
              .key_names = (const char *const[]){"name", "user", "用户名", NULL},
              .value_names = {(const char *const[]){"version", "游戏版本", NULL}},
              .positions = (const DefaultPositions[]){{.width = 7, .positions = {{2}, {1, 4}, {6}}}, {0}},
              .passes_rows = true,
              .keeps_missing = true},
    .plan = plan,
};
