/* minmax-count: the least value, the greatest value and the number of rows of each key. */

#include "mrtool/jobs/jobs.h"

typedef struct {
    Value least, greatest;
    uint64_t count;
} Bounds;

/* Of two spellings of one instant the one that sorts first is kept, whichever came first. */
static bool is_better_spelled(const Value *value, const Value *held) {
    if (value_shape(value) == value_shape(held)) return false;
    char one[TIMESTAMP_ROOM], other[TIMESTAMP_ROOM];
    return text_compare(text_between(one, timestamp_print(one, &value->timestamp)),
                        text_between(other, timestamp_print(other, &held->timestamp))) < 0;
}

static inline void widen(Bounds *bounds, const Value *least, const Value *greatest, uint64_t count) {
    /* Kinds differ only between files that are about to be refused. */
    bool is_first = bounds->count == 0 || bounds->least.kind != least->kind;
    int below = is_first ? -1 : value_compare(least, &bounds->least);
    int above = is_first ? 1 : value_compare(greatest, &bounds->greatest);
    if (below < 0 || (below == 0 && is_better_spelled(least, &bounds->least))) bounds->least = *least;
    if (above > 0 || (above == 0 && is_better_spelled(greatest, &bounds->greatest)))
        bounds->greatest = *greatest;
    bounds->count += count;
}

static void add(char *const *states, size_t offset, const Value *values, size_t count, Arena *arena) {
    (void)arena;
    for (size_t i = 0; i < count; i++) widen((void *)(states[i] + offset), &values[i], &values[i], 1);
}

static void pack(const void *state, Buffer *out) {
    const Bounds *bounds = state;
    pack_count(out, bounds->count);
    value_pack(out, &bounds->least);
    value_pack(out, &bounds->greatest);
}

static void merge(void *state, Unpacker *packed, Arena *arena) {
    (void)arena;
    uint64_t count = (uint64_t)unpack_count(packed);
    Value least, greatest;
    value_unpack(packed, &least);
    value_unpack(packed, &greatest);
    widen(state, &least, &greatest, count);
}

static void emit(const Scope *scope, const void *states, RowWriter *out, Arena *arena) {
    (void)scope, (void)arena;
    const Bounds *bounds = states;
    row_value(out, &bounds->least);
    row_value(out, &bounds->greatest);
    row_decimal(out, (Decimal){bounds->count, 0}, KEEP_ZEROS);
}

static void label(const Scope *scope, OutputFormat *form) {
    (void)scope;
    output_format_add_label(form, TEXT(""), "min");
    output_format_add_label(form, TEXT(""), "max");
    output_format_add_label(form, TEXT(""), "count");
}

const Job minmax_count_job = {
    .name = "minmax-count",
    .summary = "the least value, the greatest and the count for each key",
    .description = "Prints the key, its least value, its greatest value and its number of rows. The values\n"
                   "are times or numbers. In a Stack Exchange dump: each user's first and last post.",
    .example = "printf 'a,2024-03-01\\na,2023-12-24\\n' | mrtool minmax-count",
    .reads = READS_NUMBERS_OR_TIMES,
    .roles = {.needs = {NEED_ALWAYS, NEED_NEVER, NEED_ALWAYS},
              .key_names = (const char *const[]){"UserId", "OwnerUserId", "user", NULL},
              .value_names = {(const char *const[]){"CreationDate", "date", "timestamp", "value", NULL}},
              .positions = (const DefaultPositions[]){{.width = 2, .positions = {{1}, {0}, {2}}}, {0}}},
    .label = label,
    .fold = &(const Fold){sizeof(Bounds), add, pack, merge, emit},
};
