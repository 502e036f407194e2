/* What sum and mean share: an exact sum and its count, over a group and over a window. */
#ifndef MRTOOL_FUNCTIONS_SUMMATION_H
#define MRTOOL_FUNCTIONS_SUMMATION_H

#include "mrtool/functions/function.h"

typedef struct {
    Sum sum;
    uint64_t count;
} Summation;

/* Its state is a Summation. */
extern const Accumulator summation_accumulator;

typedef struct {
    RunningSum running;
    uint64_t count;
} MovingSum;

static inline void moving_sum_clear(void *state) {
    MovingSum *moving = state;
    running_sum_clear(&moving->running);
    moving->count = 0;
}

static inline void moving_sum_enter(void *state, const Slide *slide, const Decimal *number) {
    (void)slide;
    MovingSum *moving = state;
    sum_add(&moving->running.sum, *number, &moving->running.arena);
    moving->count++;
}

static inline void moving_sum_leave(void *state, const Slide *slide, const Decimal *number) {
    (void)slide;
    MovingSum *moving = state;
    sum_add(&moving->running.sum, decimal_negated(*number), &moving->running.arena);
    moving->count--;
}

HOT_INLINE bool moving_sum_replace(void *state, const Decimal *leaving, const Decimal *entering) {
    MovingSum *moving = state;
    int64_t old = (int64_t)leaving->coefficient, fresh = (int64_t)entering->coefficient;
    Int128 total;
    if (leaving->exponent != moving->running.sum.exponent || entering->exponent != leaving->exponent ||
        !is_word(leaving->coefficient) || !is_word(entering->coefficient) ||
        __builtin_add_overflow(moving->running.sum.coefficient, (Int128)fresh - old, &total))
        return false;
    moving->running.sum.coefficient = total;
    return true;
}

/* The `slide` of a function whose state is a MovingSum and nothing more. */
HOT_INLINE void moving_sum_slide(void *state, const Slide *rows,
                                 void (*report)(void *state, const Slide *slide, Result *result)) {
    slide_each(
        state, rows,
        (WindowSteps){moving_sum_clear, moving_sum_enter, moving_sum_leave, report, moving_sum_replace});
}

void moving_sum_free(void *state);

#endif
