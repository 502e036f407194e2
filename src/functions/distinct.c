/* distinct: the number of different texts. */

#include "mrtool/functions/functions.h"

static void take(const Call *call, const void *state, void *scratch, const Sequence *texts) {
    (void)call, (void)state;
    *(uint64_t *)scratch += texts->count;
}

static void finish(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena) {
    (void)call, (void)arena;
    result_set_count(result, *(const uint64_t *)state + *(const uint64_t *)scratch);
}

const Function distinct_function = {.name = "distinct",
                                    .reads = READS_TEXT,
                                    .accumulator = &distinct_count_accumulator,
                                    .sequence = SEQUENCE_DISTINCT,
                                    .scratch_size = sizeof(uint64_t),
                                    .take = take,
                                    .finish = finish};
