/* mean: an exact sum over its count. */

#include "mrtool/functions/functions.h"
#include "mrtool/functions/summation.h"

static void finish(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena) {
    (void)call, (void)scratch, (void)arena;
    const Summation *summation = state;
    result_set(result, RESULT_QUOTIENT, summation->sum, summation->count);
}

static inline void report(void *state, const Slide *slide, Result *result) {
    MovingSum *moving = state;
    result_set(result, RESULT_QUOTIENT, running_sum_value(&moving->running, slide->arena), moving->count);
}

HOT_FUNCTION static void slide(void *state, const Slide *rows) { moving_sum_slide(state, rows, report); }

const Function mean_function = {.name = "mean",
                                .reads = READS_NUMBERS,
                                .accumulator = &summation_accumulator,
                                .finish = finish,
                                .window_size = sizeof(MovingSum),
                                .slide = slide,
                                .free_window = moving_sum_free};
