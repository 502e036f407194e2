/* mean: the exact mean of each value column, for each key or over all the rows. */

#include "mrtool/jobs/jobs.h"

HOT_FUNCTION static void add(char *const *states, size_t offset, const Value *values, size_t count,
                             Arena *arena) {
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY(values[i].kind != KIND_NUMBER)) continue;
        Average *average = (void *)(states[i] + offset);
        sum_add(&average->sum, values[i].number, arena);
        average->count++;
    }
}

static void pack(const void *state, Buffer *out) {
    const Average *average = state;
    sum_pack(out, &average->sum);
    pack_count(out, average->count);
}

static void merge(void *state, Unpacker *packed, Arena *arena) {
    Average *average = state;
    sum_add_packed(&average->sum, packed, arena);
    average->count += (uint64_t)unpack_count(packed);
}

static void emit(const Scope *scope, const void *states, RowWriter *out, Arena *arena) {
    (void)arena;
    const Average *averages = states;
    for (size_t i = 0; i < scope->schema->counts[ROLE_VALUE]; i++) {
        if (averages[i].count)
            row_average(out, &averages[i], scope->query->precision);
        else
            row_absent(out);
    }
}

static void label(const Scope *scope, OutputFormat *form) {
    size_t count = scope->schema->counts[ROLE_VALUE];
    for (size_t i = 0; i < count; i++) {
        Text name = schema_columns(scope->schema, ROLE_VALUE)[i].name;
        if (name.length == 0) name = TEXT("value");
        if (count == 1)
            output_format_add_label(form, TEXT(""), "mean");
        else
            output_format_add_label(form, TEXT(""), "mean_%.*s", (int)name.length, name.bytes);
    }
}

const Job mean_job = {
    .name = "mean",
    .summary = "the exact mean of numbers, for each key if -k is given",
    .description = "Prints the key, if -k is given, and one mean for each value column. Without -v it takes\n"
                   "every number of a file of loose numbers, else the column named value, else the only\n"
                   "column of numbers.",
    .example = "printf 'a,0.1\\nb,5\\na,0.2\\n' | mrtool mean -k 1 -v 2",
    .options = TAKES_PRECISION,
    .reads = READS_NUMBERS,
    .roles = {.needs = {NEED_ON_REQUEST, NEED_NEVER, NEED_ALWAYS},
              .value_names = {(const char *const[]){"value", NULL}},
              .takes_several_values = true,
              .takes_loose_numbers = true},
    .label = label,
    .fold = &(const Fold){sizeof(Average), add, pack, merge, emit},
};
