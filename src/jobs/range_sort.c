/* range-sort: numbers, or rows by a number or a time, in order and as typed; cut into ranges on request. */

#include "mrtool/jobs/jobs.h"

const Job range_sort_job = {
    .name = "range-sort",
    .summary = "numbers, or rows by a number or a time, in order",
    .description = "Prints loose numbers, or whole rows by their value column, as typed and ascending. Ties\n"
                   "keep their input order, and rows whose value is missing come last.",
    .examples = {"mrtool range-sort -u numbers.txt", "mrtool range-sort -r -v ms --top 3 requests.csv",
                 "mrtool range-sort --splits 25 --out-dir ranges numbers.txt"},
    .options = TAKES_RANGES,
    .roles = {.needs = {NEED_NEVER, NEED_NEVER, NEED_ALWAYS},
              .value_names = {(const char *const[]){"value", NULL}},
              .takes_loose_numbers = true,
              .passes_rows = true,
              .keeps_missing = true},
    .plan = plan_sort,
};
