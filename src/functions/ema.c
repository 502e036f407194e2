/* ema: starts at the first value, and moves 2/(N+1) of the way to each next one. Its digits would grow
 * without end, so it keeps 34 of them. That is in whole numbers, and so the same on every machine. */

#include "mrtool/functions/functions.h"

enum { KEPT_DIGITS = 34 };

typedef struct {
    Decimal level;
    bool has_started;
} Ema;

static inline int power_after_first_digit(Decimal number) {
    return number.coefficient ? digit_count(magnitude_of(number.coefficient)) + number.exponent
                              : -DECIMAL_POWER_LIMIT;
}

/* Cuts off finer digits. The result has at most KEPT_DIGITS. */
HOT_INLINE Int128 at_exponent(Decimal number, int exponent) {
    int shift = number.exponent - exponent;
    if (shift == 0 || number.coefficient == 0) return number.coefficient;
    if (shift > 0) return number.coefficient * (Int128)power_of_ten(shift);
    return shift < -DECIMAL_DIGITS ? 0 : number.coefficient / (Int128)power_of_ten(-shift);
}

static inline void clear(void *state) { ((Ema *)state)->has_started = false; }

static inline void enter(void *state, const Slide *slide, const Decimal *number) {
    Ema *ema = state;
    if (UNLIKELY(!ema->has_started)) ema->level = *number;
    ema->has_started = true;
    int power = power_after_first_digit(*number), level_power = power_after_first_digit(ema->level);
    if (level_power > power) power = level_power;
    int exponent = (power > -DECIMAL_POWER_LIMIT ? power : -DECIMAL_POWER_LIMIT) - KEPT_DIGITS;
    Int128 level = at_exponent(ema->level, exponent);
    ema->level = (Decimal){
        level + 2 * (at_exponent(*number, exponent) - level) / ((Int128)slide->frame->length + 1), exponent};
}

static inline void leave(void *state, const Slide *slide, const Decimal *number) {
    (void)state, (void)slide, (void)number;
}

static inline void report(void *state, const Slide *slide, Result *result) {
    (void)slide;
    const Ema *ema = state;
    result_set(result, RESULT_QUOTIENT, sum_of(ema->level), ema->has_started);
}

HOT_FUNCTION static void slide(void *state, const Slide *rows) {
    slide_each(state, rows, (WindowSteps){clear, enter, leave, report, NULL});
}

const Function ema_function = {.name = "ema",
                               .reads = READS_NUMBERS,
                               .needs_row_frames = true,
                               .remembers = true,
                               .window_size = sizeof(Ema),
                               .slide = slide};
