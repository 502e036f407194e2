/* count: the number of values that are not missing. */

#include "mrtool/functions/functions.h"

static inline void add_count(void *state, uint64_t count) { *(uint64_t *)state += count; }

static inline void add_one(void *state, const Value *value, Arena *arena) {
    (void)value, (void)arena;
    add_count(state, 1);
}

static inline void merge_one(void *state, const void *other, Arena *arena) {
    (void)arena;
    add_count(state, *(const uint64_t *)other);
}

static void add(const Addition *rows) { add_each(rows, add_one); }
DEFINE_MERGE(merge, merge_one)
static void pack(const void *state, Buffer *out) { pack_count(out, *(const uint64_t *)state); }
static void merge_packed(void *state, Unpacker *in, Arena *arena) {
    (void)arena;
    add_count(state, (uint64_t)unpack_count(in));
}

const Accumulator count_accumulator = {sizeof(uint64_t), false,          add, merge, pack,
                                       merge_packed,     SEQUENCE_SORTED};
const Accumulator distinct_count_accumulator = {sizeof(uint64_t), false, NULL, merge, pack, merge_packed,
                                                SEQUENCE_DISTINCT};

static void finish(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena) {
    (void)call, (void)scratch, (void)arena;
    result_set_count(result, *(const uint64_t *)state);
}

static inline void clear(void *state) { *(uint64_t *)state = 0; }

static inline void enter(void *state, const Slide *slide, const Decimal *number) {
    (void)slide, (void)number;
    ++*(uint64_t *)state;
}

static inline void leave(void *state, const Slide *slide, const Decimal *number) {
    (void)slide, (void)number;
    --*(uint64_t *)state;
}

static inline void report(void *state, const Slide *slide, Result *result) {
    finish(slide->call, state, NULL, result, NULL);
}
static void slide(void *state, const Slide *rows) {
    slide_each(state, rows, (WindowSteps){clear, enter, leave, report, NULL});
}

const Function count_function = {.name = "count",
                                 .reads = READS_TEXT,
                                 .accumulator = &count_accumulator,
                                 .finish = finish,
                                 .window_size = sizeof(uint64_t),
                                 .slide = slide};
