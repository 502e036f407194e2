/* min and max, of numbers or times. */

#include "mrtool/functions/functions.h"

typedef struct {
    Value least, greatest;
    uint64_t count;
} Extremes;

/* Of two spellings of one instant the one that sorts first is kept, whichever came first. */
static bool is_better_spelled(const Value *value, const Value *held) {
    char one[TIMESTAMP_ROOM], other[TIMESTAMP_ROOM];
    return text_compare(text_between(one, timestamp_print(one, &value->timestamp)),
                        text_between(other, timestamp_print(other, &held->timestamp))) < 0;
}

/* Whether a value lies beyond the one held, on the side of `sign`. */
HOT_INLINE bool outdoes(const Value *value, const Value *held, int sign) {
    int order = value_compare(value, held) * sign;
    return order > 0 || (UNLIKELY(order == 0) && value_shape(value) != value_shape(held) &&
                         is_better_spelled(value, held));
}

HOT_INLINE void widen(Extremes *extremes, const Value *least, const Value *greatest, uint64_t count) {
    /* Kinds differ only between files that are about to be refused. */
    bool is_first = extremes->count == 0 || extremes->least.kind != least->kind;
    if (is_first || outdoes(least, &extremes->least, -1)) extremes->least = *least;
    if (is_first || outdoes(greatest, &extremes->greatest, 1)) extremes->greatest = *greatest;
    extremes->count += count;
}

/* Nearly every value is no extreme, which shows at once if they share a scale that is at least as fine. */
HOT_INLINE bool lies_between(const Value *value, const Value *least, const Value *greatest) {
    const Decimal *number = &value->number;
    Int128 scaled;
    return value->kind == KIND_NUMBER && least->kind == KIND_NUMBER &&
           least->number.exponent == greatest->number.exponent &&
           word_at_exponent(*number, least->number.exponent, &scaled) &&
           scaled >= least->number.coefficient && scaled <= greatest->number.coefficient;
}

static void share_finest_scale(Decimal *least, Decimal *greatest, int exponent) {
    if (least->exponent < exponent) exponent = least->exponent;
    if (greatest->exponent < exponent) exponent = greatest->exponent;
    Decimal one = *least, other = *greatest;
    if (!decimal_rescale(&one, exponent) || !decimal_rescale(&other, exponent)) return;
    *least = one;
    *greatest = other;
}

HOT_INLINE void add_one(void *state, const Value *value, Arena *arena) {
    enum { RESCALING_INTERVAL = 32 }; /* keys with few rows would gain nothing */
    (void)arena;
    Extremes *extremes = state;
    if (LIKELY(lies_between(value, &extremes->least, &extremes->greatest))) {
        extremes->count++;
        return;
    }
    widen(extremes, value, value, 1);
    if (UNLIKELY(extremes->count % RESCALING_INTERVAL == 0) && value->kind == KIND_NUMBER)
        share_finest_scale(&extremes->least.number, &extremes->greatest.number, value->number.exponent);
}

static inline void merge_one(void *state, const void *other, Arena *arena) {
    (void)arena;
    const Extremes *more = other;
    if (more->count) widen(state, &more->least, &more->greatest, more->count);
}

HOT_FUNCTION static void add(const Addition *rows) { add_each(rows, add_one); }
DEFINE_MERGE(merge, merge_one)

static void pack(const void *state, Buffer *out) {
    const Extremes *extremes = state;
    pack_count(out, extremes->count);
    value_pack(out, &extremes->least);
    value_pack(out, &extremes->greatest);
}

static void merge_packed(void *state, Unpacker *in, Arena *arena) {
    Extremes more = {.count = (uint64_t)unpack_count(in)};
    value_unpack(in, &more.least);
    value_unpack(in, &more.greatest);
    merge_one(state, &more, arena);
}

static const Accumulator accumulator = {sizeof(Extremes), false,        add, merge, pack,
                                        merge_packed,     SEQUENCE_NONE};

static void finish(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena) {
    (void)scratch, (void)arena;
    const Extremes *extremes = state;
    if (call->function == &extremes_count_function)
        result_set_count(result, extremes->count);
    else if (extremes->count == 0)
        result->type = RESULT_ABSENT;
    else
        result_set_value(result, call->function == &min_function ? &extremes->least : &extremes->greatest);
}

/* Over a window: a queue of the values that could still become the extreme, each less so than the
 * one before. */
typedef struct {
    Decimal number;
    uint64_t sequence;
} Contender;

typedef struct {
    Contender *ring;
    size_t capacity;
    uint64_t front, back;
    uint64_t entered, left; /* values so far */
} MovingExtreme;

static inline void clear(void *state) {
    MovingExtreme *moving = state;
    moving->front = moving->back;
    moving->left = moving->entered;
}

HOT_INLINE void enter(MovingExtreme *moving, const Slide *slide, const Decimal *number, int sign) {
    if (UNLIKELY(moving->back - moving->front == moving->capacity))
        moving->ring = ring_grow(moving->ring, &moving->capacity, sizeof(Contender));
    size_t mask = moving->capacity - 1;
    uint64_t back = moving->back;
    while (back > moving->front &&
           decimal_compare(number, &moving->ring[(back - 1) & mask].number) * sign >= 0)
        back--;
    moving->ring[back & mask] = (Contender){*number, moving->entered++};
    /* Where no value ever leaves, only the best matters. */
    moving->back = slide->frame->unit == FRAME_ALL ? moving->front + 1 : back + 1;
}

static inline void enter_min(void *state, const Slide *slide, const Decimal *number) {
    enter(state, slide, number, -1);
}
static inline void enter_max(void *state, const Slide *slide, const Decimal *number) {
    enter(state, slide, number, 1);
}

static inline void leave(void *state, const Slide *slide, const Decimal *number) {
    (void)slide, (void)number;
    MovingExtreme *moving = state;
    moving->front += moving->ring[moving->front & (moving->capacity - 1)].sequence == moving->left++;
}

static inline void report(void *state, const Slide *slide, Result *result) {
    (void)slide;
    const MovingExtreme *moving = state;
    if (moving->front == moving->back)
        result->type = RESULT_ABSENT;
    else
        result_set(result, RESULT_EXACT, sum_of(moving->ring[moving->front & (moving->capacity - 1)].number),
                   1);
}

HOT_FUNCTION static void slide_min(void *state, const Slide *rows) {
    slide_each(state, rows, (WindowSteps){clear, enter_min, leave, report, NULL});
}
HOT_FUNCTION static void slide_max(void *state, const Slide *rows) {
    slide_each(state, rows, (WindowSteps){clear, enter_max, leave, report, NULL});
}
static void free_window(void *state) { free(((MovingExtreme *)state)->ring); }

#define EXTREME                                                                                              \
    .reads = READS_NUMBERS_OR_TIMES, .accumulator = &accumulator, .finish = finish,                          \
    .window_size = sizeof(MovingExtreme), .free_window = free_window

const Function min_function = {.name = "min", .slide = slide_min, EXTREME};
const Function max_function = {.name = "max", .slide = slide_max, EXTREME};
const Function extremes_count_function = {.name = "count", EXTREME};
