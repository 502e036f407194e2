/* Variance and standard deviation, as (n Σx² − (Σx)²) / (n (n − 1)), or over n² for a population. The sums
 * are exact, so the subtraction loses nothing however large the values' offset is. */

#include "mrtool/functions/functions.h"
#include "mrtool/functions/summation.h"

typedef struct {
    Sum sum, squares;
    uint64_t count;
} Moments;

static inline void add_one(void *state, const Value *value, Arena *arena) {
    Moments *moments = state;
    sum_add(&moments->sum, value->number, arena);
    sum_add_product(&moments->squares, value->number, value->number, arena);
    moments->count++;
}

static inline void merge_one(void *state, const void *other, Arena *arena) {
    Moments *moments = state;
    const Moments *more = other;
    sum_add_sum(&moments->sum, &more->sum, arena);
    sum_add_sum(&moments->squares, &more->squares, arena);
    moments->count += more->count;
}

HOT_FUNCTION static void add(const Addition *rows) { add_each(rows, add_one); }
DEFINE_MERGE(merge, merge_one)

static void pack(const void *state, Buffer *out) {
    const Moments *moments = state;
    sum_pack(out, &moments->sum);
    sum_pack(out, &moments->squares);
    pack_count(out, moments->count);
}

static void merge_packed(void *state, Unpacker *in, Arena *arena) {
    Moments *moments = state;
    sum_add_packed(&moments->sum, in, arena);
    sum_add_packed(&moments->squares, in, arena);
    moments->count += (uint64_t)unpack_count(in);
}

static const Accumulator accumulator = {sizeof(Moments), false,        add, merge, pack,
                                        merge_packed,    SEQUENCE_NONE};

static Sum long_spread(const Sum *sum, const Sum *squares, uint64_t count, Arena *arena) {
    BigDecimal total, square, spread;
    sum_to_big(sum, &total);
    big_square(&total, &square);
    sum_to_big(squares, &spread);
    big_multiply(&spread, count);
    big_subtract(&spread, &square);
    return sum_of_big(&spread, arena);
}

HOT_INLINE void set_result(const Function *function, const Sum *sum, const Sum *squares, uint64_t count,
                           Result *result, Arena *arena) {
    Sum spread = {0};
    if (LIKELY(!sum_is_wide(sum) && !sum_is_wide(squares) && is_word(sum->coefficient) &&
               is_word(squares->coefficient))) {
        Decimal total = {sum->coefficient, sum->exponent};
        sum_add_product(&spread, (Decimal){squares->coefficient, squares->exponent}, (Decimal){count, 0},
                        arena);
        sum_add_product(&spread, total, decimal_negated(total), arena);
    } else if (count) {
        spread = long_spread(sum, squares, count, arena);
    }
    bool is_sample = function == &var_function || function == &stdev_function;
    bool is_root = function == &stdev_function || function == &pstdev_function;
    result_set(result, is_root ? RESULT_ROOT : RESULT_QUOTIENT, spread, (Uint128)count * (count - is_sample));
}

static void finish(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena) {
    (void)scratch;
    const Moments *moments = state;
    set_result(call->function, &moments->sum, &moments->squares, moments->count, result, arena);
}

typedef struct {
    MovingSum sum;
    RunningSum squares;
} MovingMoments;

static inline void clear(void *state) {
    moving_sum_clear(state);
    running_sum_clear(&((MovingMoments *)state)->squares);
}

static inline void enter(void *state, const Slide *slide, const Decimal *number) {
    RunningSum *squares = &((MovingMoments *)state)->squares;
    moving_sum_enter(state, slide, number);
    sum_add_product(&squares->sum, *number, *number, &squares->arena);
}

static inline void leave(void *state, const Slide *slide, const Decimal *number) {
    RunningSum *squares = &((MovingMoments *)state)->squares;
    moving_sum_leave(state, slide, number);
    sum_add_product(&squares->sum, *number, decimal_negated(*number), &squares->arena);
}

static inline void report(void *state, const Slide *slide, Result *result) {
    MovingMoments *moving = state;
    set_result(slide->call->function, &moving->sum.running.sum, &moving->squares.sum, moving->sum.count,
               result, slide->arena);
}

HOT_FUNCTION static void slide(void *state, const Slide *rows) {
    MovingMoments *moving = state;
    slide_each(state, rows, (WindowSteps){clear, enter, leave, report, NULL});
    /* Wide sums return to the short form when what made them wide has left. */
    running_sum_value(&moving->sum.running, rows->arena);
    running_sum_value(&moving->squares, rows->arena);
}

static void free_window(void *state) {
    moving_sum_free(state);
    arena_free(&((MovingMoments *)state)->squares.arena);
}

#define VARIANCE                                                                                             \
    .reads = READS_NUMBERS, .accumulator = &accumulator, .finish = finish,                                   \
    .window_size = sizeof(MovingMoments), .slide = slide, .free_window = free_window

const Function var_function = {.name = "var", VARIANCE};
const Function stdev_function = {.name = "stdev", VARIANCE};
const Function pvar_function = {.name = "pvar", VARIANCE};
const Function pstdev_function = {.name = "pstdev", VARIANCE};
