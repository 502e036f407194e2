/* wma: a mean whose n values have the weights 1 to n, the newest the heaviest. */

#include "mrtool/functions/functions.h"
#include "mrtool/functions/summation.h"

typedef struct {
    MovingSum plain;
    RunningSum weighted;
} MovingWeights;

static inline void clear(void *state) {
    moving_sum_clear(state);
    running_sum_clear(&((MovingWeights *)state)->weighted);
}

static inline void enter(void *state, const Slide *slide, const Decimal *number) {
    MovingWeights *moving = state;
    moving_sum_enter(state, slide, number);
    sum_add_product(&moving->weighted.sum, *number, (Decimal){moving->plain.count, 0},
                    &moving->weighted.arena);
}

/* Every weight falls by one, which takes the oldest value's to nothing. */
static inline void leave(void *state, const Slide *slide, const Decimal *number) {
    MovingWeights *moving = state;
    sum_add_signed(&moving->weighted.sum, -1, &moving->plain.running.sum, &moving->weighted.arena);
    moving_sum_leave(state, slide, number);
}

static inline void report(void *state, const Slide *slide, Result *result) {
    MovingWeights *moving = state;
    uint64_t count = moving->plain.count;
    result_set(result, RESULT_QUOTIENT, running_sum_value(&moving->weighted, slide->arena),
               (Uint128)count * (count + 1) / 2);
}

HOT_FUNCTION static void slide(void *state, const Slide *rows) {
    slide_each(state, rows, (WindowSteps){clear, enter, leave, report, NULL});
}

static void free_window(void *state) {
    moving_sum_free(state);
    arena_free(&((MovingWeights *)state)->weighted.arena);
}

const Function wma_function = {.name = "wma",
                               .reads = READS_NUMBERS,
                               .needs_row_frames = true,
                               .window_size = sizeof(MovingWeights),
                               .slide = slide,
                               .free_window = free_window};
