/* Subtotals and their total. Unlike sum they need no count, so a key and two of them fill one cache line. */

#include "mrtool/functions/functions.h"

static inline void add_one(void *state, const Value *value, Arena *arena) {
    sum_add(state, value->number, arena);
}
static inline void merge_one(void *state, const void *other, Arena *arena) {
    sum_add_sum(state, other, arena);
}

HOT_FUNCTION static void add(const Addition *rows) { add_each(rows, add_one); }
DEFINE_MERGE(merge, merge_one)
static void pack(const void *state, Buffer *out) { sum_pack(out, state); }
static void merge_packed(void *state, Unpacker *in, Arena *arena) { sum_add_packed(state, in, arena); }

static void finish(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena) {
    (void)call, (void)scratch, (void)arena;
    result_set(result, RESULT_EXACT, *(const Sum *)state, 1);
}

const Function subtotal_function = {
    .name = "sum",
    .reads = READS_NUMBERS,
    .finish = finish,
    .accumulator = &(const Accumulator){sizeof(Sum), false, add, merge, pack, merge_packed, SEQUENCE_NONE}};

void total_of_row(const Result *cells, size_t count, Result *result, Arena *arena) {
    Sum total = {0};
    for (size_t i = 0; i < count; i++) sum_add_sum(&total, &cells[i].quotient.sum, arena);
    result_set(result, RESULT_EXACT, total, 1);
}
