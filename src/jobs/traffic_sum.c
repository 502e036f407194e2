/* traffic-sum: the sum of each value column for each key, and their total. */

#include "mrtool/jobs/jobs.h"

static void add(char *const *states, size_t offset, const Value *values, size_t count, Arena *arena) {
    for (size_t i = 0; i < count; i++) {
        if (LIKELY(values[i].kind == KIND_NUMBER))
            sum_add((void *)(states[i] + offset), values[i].number, arena);
    }
}

static void pack(const void *state, Buffer *out) { sum_pack(out, state); }

static void merge(void *state, Unpacker *packed, Arena *arena) { sum_add_packed(state, packed, arena); }

static void emit(const Scope *scope, const void *states, RowWriter *out, Arena *arena) {
    const Sum *sums = states;
    Sum total = {0};
    for (size_t i = 0; i < scope->schema->counts[ROLE_VALUE]; i++) {
        row_sum(out, &sums[i]);
        sum_add_sum(&total, &sums[i], arena);
    }
    row_sum(out, &total);
}

static void label(const Scope *scope, OutputFormat *form) {
    size_t count = scope->schema->counts[ROLE_VALUE];
    for (size_t i = 0; i < count; i++) {
        const char *direction = i == 0 ? "up" : "down";
        output_format_add_label(form, schema_columns(scope->schema, ROLE_VALUE)[i].name, "%s",
                                count == 2 ? direction : "value");
    }
    output_format_add_label(form, TEXT(""), "total");
}

const Job traffic_sum_job = {
    .name = "traffic-sum",
    .summary = "sums of upload and download, and their total, for each key",
    .description =
        "Prints the key, one sum for each value column, and their total. In a telecom log the key\n"
        "is column 2 and the values are the two columns before the closing status.",
    .example = "printf '13500000001,10,200\\n13500000001,5,100\\n' | mrtool traffic-sum",
    .options = TAKES_CARRIERS,
    .reads = READS_NUMBERS,
    .roles = {.needs = {NEED_ALWAYS, NEED_NEVER, NEED_ALWAYS},
              .key_names = (const char *const[]){"phone", "msisdn", "手机号", NULL},
              .value_names = {(const char *const[]){"up", "upload", "up_flow", "上行流量", NULL},
                              (const char *const[]){"down", "download", "down_flow", "下行流量", NULL}},
              .positions =
                  (const DefaultPositions[]){{.width = 5, .positions = {{2}, {0}, {-3, -2}}, .is_log = true},
                                             {.width = 3, .positions = {{1}, {0}, {2, 3}}},
                                             {0}},
              .takes_several_values = true},
    .label = label,
    .fold = &(const Fold){sizeof(Sum), add, pack, merge, emit},
};
