/* Quotient: an exact sum over a whole number. Printing one, or its root, is the only place where mrtool
 * rounds. */
#ifndef MRTOOL_VALUE_QUOTIENT_H
#define MRTOOL_VALUE_QUOTIENT_H

#include "mrtool/value/sum.h"

typedef struct {
    Sum sum;
    Uint128 divisor; /* not zero */
} Quotient;

enum {
    SIGNIFICANT_DIGITS = 15,
    PRECISION_DEFAULT = -1, /* 15 significant digits, or a whole number if that keeps more */
    PRECISION_LIMIT = 400,
};

static inline TrailingZeros zeros_for(int precision) {
    return precision == PRECISION_DEFAULT ? DROP_ZEROS : KEEP_ZEROS;
}

/* These round to `precision` decimals, halves away from zero, and return false if that takes the long way. */
bool quotient_round(const Quotient *quotient, int precision, Decimal *rounded);
bool root_round(const Quotient *quotient, int precision, Decimal *rounded);

/* Neighbouring quotients mostly have the same magnitude, so the decimal places of one are tried for the next.
 * They are right if the result has SIGNIFICANT_DIGITS before it is rounded. */
HOT_INLINE bool quotient_round_to(const Quotient *quotient, int precision, int places, Decimal *rounded) {
    const uint64_t least = 100000000000000; /* of SIGNIFICANT_DIGITS */
    const Int128 coefficient = quotient->sum.coefficient;
    int shift = places + quotient->sum.exponent;
    uint64_t sign = (uint64_t)(coefficient >> 127), divisor = (uint64_t)quotient->divisor, dividend,
             magnitude;
    if (shift > 19 || shift < -19 || quotient->divisor >> 64) return false;
    if (shift < 0 && __builtin_mul_overflow(divisor, powers_of_ten[-shift], &divisor)) return false;
    uint64_t factor = powers_of_ten[shift < 0 ? 0 : shift];
    if (LIKELY(is_word(coefficient) &&
               !__builtin_mul_overflow(((uint64_t)coefficient ^ sign) - sign, factor, &dividend))) {
        magnitude = dividend / divisor;
    } else {
        Uint128 wide = magnitude_of(coefficient) * factor;
        if ((factor > 1 && !is_word(coefficient)) || wide >> 64 >= divisor) return false;
        dividend = (uint64_t)wide;
        magnitude = (uint64_t)(wide / divisor);
    }
    if (magnitude >= 10 * least || (precision == PRECISION_DEFAULT && magnitude < least)) return false;
    uint64_t remainder = dividend - magnitude * divisor;
    magnitude += remainder >= divisor - remainder;
    *rounded = (Decimal){(int64_t)((magnitude ^ sign) - sign), -places};
    return true;
}

/* The same for a root. */
bool root_round_to(const Quotient *quotient, int precision, int places, Decimal *rounded);

/* The long way, a digit at a time. Each needs NUMBER_ROOM bytes. */
char *quotient_print(char *out, const Quotient *quotient, int precision);
char *root_print(char *out, const Quotient *quotient, int precision);

#endif
