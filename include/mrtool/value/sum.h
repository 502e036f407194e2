/* Sum: an exact total of decimals, the same in any order of addition. All zeros is zero.
 *
 * It is a 128-bit coefficient for as long as that holds it, and then a row of wider integers, one for every
 * 18 digits. That wide form lives in an arena which the caller supplies. */
#ifndef MRTOOL_VALUE_SUM_H
#define MRTOOL_VALUE_SUM_H

#include "mrtool/base/arena.h"
#include "mrtool/value/big_decimal.h"

typedef struct WideSum WideSum;

/* Packed, so that a key and two sums fill one cache line. */
typedef struct __attribute__((packed, aligned(4))) {
    union __attribute__((packed)) {
        Int128 coefficient;
        WideSum *wide;
    };
    int32_t exponent; /* SUM_IS_WIDE says that `wide` is in use */
} Sum;

enum { SUM_IS_WIDE = 1 << 20, SUM_DIGITS_ROOM = 2 * SUM_REACH + 32 };

void sum_add_rescaling(Sum *sum, Int128 coefficient, int exponent, Arena *arena);

HOT_INLINE void sum_add(Sum *sum, Decimal number, Arena *arena) {
    Int128 scaled, total;
    if (LIKELY(word_at_exponent(number, sum->exponent, &scaled) &&
               !__builtin_add_overflow(sum->coefficient, scaled, &total))) {
        sum->coefficient = total;
    } else if (number.exponent <= 0 && sum->coefficient == 0 && sum->exponent != SUM_IS_WIDE) {
        sum->coefficient = number.coefficient;
        sum->exponent = number.exponent;
    } else {
        sum_add_rescaling(sum, number.coefficient, number.exponent, arena);
    }
}

static inline bool sum_is_wide(const Sum *sum) { return sum->exponent == SUM_IS_WIDE; }

static inline Sum sum_of(Decimal number) {
    return (Sum){.coefficient = number.coefficient, .exponent = number.exponent};
}

void sum_add_long_product(Sum *sum, Decimal one, Decimal other, Arena *arena);

HOT_INLINE void sum_add_product(Sum *sum, Decimal one, Decimal other, Arena *arena) {
    int64_t left = (int64_t)one.coefficient, right = (int64_t)other.coefficient;
    if (LIKELY(is_word(one.coefficient) && is_word(other.coefficient)))
        sum_add(sum, (Decimal){(Int128)left * right, one.exponent + other.exponent}, arena);
    else
        sum_add_long_product(sum, one, other, arena);
}

void sum_add_wide(Sum *sum, int sign, const Sum *other, Arena *arena);

/* `sign` is 1 or -1. */
HOT_INLINE void sum_add_signed(Sum *sum, int sign, const Sum *other, Arena *arena) {
    if (UNLIKELY(sum_is_wide(other)))
        sum_add_wide(sum, sign, other, arena);
    else
        sum_add(sum, (Decimal){sign * other->coefficient, other->exponent}, arena);
}

HOT_INLINE void sum_add_sum(Sum *sum, const Sum *other, Arena *arena) {
    sum_add_signed(sum, 1, other, arena);
}

void sum_to_big(const Sum *sum, BigDecimal *big);

/* Uses `big` up. */
Sum sum_of_big(BigDecimal *big, Arena *arena);

/* The sum, cut to its first 35 or 36 digits. */
Decimal sum_leading_digits(const Sum *sum);

/* The magnitude as digits × 10^exponent, with no leading zero: zero has no digits. */
typedef struct {
    char digits[SUM_DIGITS_ROOM];
    size_t count;
    int exponent;
    bool negative;
} SumDigits;

void sum_to_digits(const Sum *sum, SumDigits *out);

/* Needs NUMBER_ROOM bytes. */
char *sum_print(char *out, const Sum *sum);

/* A sum that values enter and leave, with its own memory for the wide form. All zeros is zero. */
typedef struct {
    Sum sum;
    Arena arena;
} RunningSum;

Sum running_sum_settle(RunningSum *running, Arena *arena);

/* Its value, which stays valid as long as `arena` does. */
HOT_INLINE Sum running_sum_value(RunningSum *running, Arena *arena) {
    if (UNLIKELY(sum_is_wide(&running->sum))) return running_sum_settle(running, arena);
    return (Sum){.coefficient = by_halves(running->sum.coefficient), .exponent = running->sum.exponent};
}

static inline void running_sum_clear(RunningSum *running) {
    if (UNLIKELY(sum_is_wide(&running->sum))) arena_reset(&running->arena);
    running->sum = (Sum){0};
}

void sum_pack(Buffer *out, const Sum *sum);
void sum_add_packed(Sum *sum, Unpacker *in, Arena *arena);

#endif
