/* traffic-sum: the sum of each value column for each key, and their total. */

#include "mrtool/jobs/jobs.h"

static void label(const Plan *plan, const Schema *schema, OutputFormat *format) {
    (void)plan;
    size_t count = schema->counts[ROLE_VALUE];
    for (size_t i = 0; i < count; i++) {
        const char *direction = i == 0 ? "up" : "down";
        output_format_add_label(format, schema_columns(schema, ROLE_VALUE)[i].name, "%s",
                                count == 2 ? direction : "value");
    }
    output_format_add_label(format, TEXT(""), "total");
}

static void plan(Plan *plan) {
    plan_default_calls(plan, &subtotal_function, NULL);
    plan->query.row_function = total_of_row;
    plan->label = label;
    plan_aggregate(plan);
}

const Job traffic_sum_job = {
    .name = "traffic-sum",
    .summary = "sums of upload and download, and their total, for each key",
    .description =
        "Prints the key, one sum for each value column, and their total. In a telecom log the key\n"
        "is column 2 and the values are the two columns before the closing status.",
    .examples = {"mrtool traffic-sum traffic.tsv",
                 "mrtool traffic-sum --by-carrier --out-dir carriers traffic.tsv",
                 "mrtool traffic-sum -k user -v ms requests.csv"},
    .options = TAKES_CARRIERS,
    .roles = {.needs = {NEED_ALWAYS, NEED_NEVER, NEED_ALWAYS},
              .key_names = (const char *const[]){"phone", "msisdn", "手机号", NULL},
              .value_names = {(const char *const[]){"up", "upload", "up_flow", "上行流量", NULL},
                              (const char *const[]){"down", "download", "down_flow", "下行流量", NULL}},
              .log_key = "client",
              .log_value = "bytes",
              .positions =
                  (const DefaultPositions[]){{.width = 5, .positions = {{2}, {0}, {-3, -2}}, .is_log = true},
                                             {.width = 3, .positions = {{1}, {0}, {2, 3}}},
                                             {0}},
              .takes_several_values = true},
    .plan = plan,
};
