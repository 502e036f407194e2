/* BigDecimal: an exact number of any length that a sum or its square can have. It is for working out results,
 * and too large to keep. */
#ifndef MRTOOL_VALUE_BIG_DECIMAL_H
#define MRTOOL_VALUE_BIG_DECIMAL_H

#include "mrtool/value/decimal.h"

/* A limb holds more than 19 digits. The spare ones are for carries and counts. */
enum { BIG_LIMB_LIMIT = 2 * SUM_REACH / 19 + 16 };

typedef struct {
    size_t count; /* of limbs; the last is not zero */
    int exponent;
    bool is_negative;
    uint64_t limbs[BIG_LIMB_LIMIT]; /* of the coefficient's magnitude, in binary, the lowest first */
} BigDecimal;

static inline void big_trim(BigDecimal *number) {
    while (number->count && number->limbs[number->count - 1] == 0) number->count--;
}

static inline void big_set(BigDecimal *big, Decimal number) {
    Uint128 magnitude = magnitude_of(number.coefficient);
    big->limbs[0] = (uint64_t)magnitude;
    big->limbs[1] = (uint64_t)(magnitude >> 64);
    big->count = big->limbs[1] ? 2 : magnitude != 0;
    big->exponent = number.exponent;
    big->is_negative = number.coefficient < 0;
}

/* The magnitude modulo 2^128. */
static inline Uint128 big_low_bits(const BigDecimal *number) {
    return (number->count > 1 ? (Uint128)number->limbs[1] << 64 : 0) | (number->count ? number->limbs[0] : 0);
}

static inline size_t big_bit_width(const BigDecimal *number) {
    return number->count ? 64 * (number->count - 1) + bit_width(number->limbs[number->count - 1]) : 0;
}

/* Of the coefficient, which may have one fewer. */
static inline int big_most_digits(const BigDecimal *number) {
    return (int)(big_bit_width(number) * 30103 / 100000) + 1; /* just over log10(2) for each bit */
}

static inline bool big_is_decimal(const BigDecimal *number) { return big_bit_width(number) < 128; }

static inline Decimal big_to_decimal(const BigDecimal *number) {
    Int128 magnitude = (Int128)big_low_bits(number);
    return (Decimal){number->is_negative ? -magnitude : magnitude, number->exponent};
}

/* `factor` is not zero. */
void big_multiply(BigDecimal *number, uint64_t factor);
void big_square(const BigDecimal *number, BigDecimal *square);

/* Of two numbers that are not negative, `other` is not the greater. It may get the exponent of `number`. */
void big_subtract(BigDecimal *number, BigDecimal *other);

/* Gives it another exponent. Digits below that are cut off. */
void big_rescale(BigDecimal *number, int exponent);

/* Cuts off the magnitude's last `count` digits, at most 19, and returns them. */
uint64_t big_take_digits(BigDecimal *number, int count);

/* Cuts it to its first 35 or 36 digits. */
Decimal big_leading_digits(BigDecimal *number);

#endif
