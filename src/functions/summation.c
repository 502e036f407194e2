#include "mrtool/functions/summation.h"

static inline void add_one(void *state, const Value *value, Arena *arena) {
    Summation *summation = state;
    sum_add(&summation->sum, value->number, arena);
    summation->count++;
}

/* Short numbers at one scale add up in a register, where no row waits for the one before to be stored. */
HOT_INLINE void add_to_one_state(Summation *summation, const Value *values, size_t count, Arena *arena) {
    for (size_t i = 0; i < count;) {
        Int128 subtotal = 0;
        size_t start = i;
        int32_t exponent = values[i].number.exponent;
        for (; i < count && values[i].kind == KIND_NUMBER && values[i].number.exponent == exponent &&
               is_word(values[i].number.coefficient);
             i++)
            subtotal += (int64_t)values[i].number.coefficient;
        if (i > start) sum_add(&summation->sum, (Decimal){subtotal, exponent}, arena);
        summation->count += i - start;
        /* Mixed scales would end each run at once. */
        for (size_t end = i - start < 8 ? smaller(count, i + 32) : i; i < end; i++) {
            if (values[i].kind == KIND_NUMBER) add_one(summation, &values[i], arena);
        }
    }
}

HOT_FUNCTION static void add(const Addition *rows) {
    if (rows->has_one_state)
        add_to_one_state((void *)(rows->states[0] + rows->offset), rows->column.values, rows->count,
                         rows->arena);
    else
        add_each(rows, add_one);
}

static inline void merge_one(void *state, const void *other, Arena *arena) {
    Summation *summation = state;
    sum_add_sum(&summation->sum, &((const Summation *)other)->sum, arena);
    summation->count += ((const Summation *)other)->count;
}

DEFINE_MERGE(merge, merge_one)

static void pack(const void *state, Buffer *out) {
    const Summation *summation = state;
    sum_pack(out, &summation->sum);
    pack_count(out, summation->count);
}

static void merge_packed(void *state, Unpacker *in, Arena *arena) {
    Summation *summation = state;
    sum_add_packed(&summation->sum, in, arena);
    summation->count += (uint64_t)unpack_count(in);
}

const Accumulator summation_accumulator = {sizeof(Summation), false,        add, merge, pack,
                                           merge_packed,      SEQUENCE_NONE};

void moving_sum_free(void *state) { arena_free(&((MovingSum *)state)->running.arena); }
