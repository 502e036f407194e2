/* Sum: an exact total of decimals, the same in any order of addition. All zeros is zero.
 *
 * It is a 128-bit coefficient for as long as that holds it, and then a fixed-point number that covers the
 * whole range of decimals. That wide form lives in an arena which the caller supplies. */
#ifndef MRTOOL_VALUE_SUM_H
#define MRTOOL_VALUE_SUM_H

#include "mrtool/base/arena.h"
#include "mrtool/value/decimal.h"

typedef struct WideSum WideSum;

/* Packed, so that a key and two sums fill one cache line. */
typedef struct __attribute__((packed, aligned(4))) {
    union __attribute__((packed)) {
        Int128 coefficient;
        WideSum *wide;
    };
    int32_t exponent; /* SUM_IS_WIDE says that `wide` is in use */
} Sum;

enum { SUM_IS_WIDE = 1 << 20, SUM_DIGITS_ROOM = 1024 };

void sum_add_rescaling(Sum *sum, Int128 coefficient, int exponent, Arena *arena);

HOT_INLINE void sum_add(Sum *sum, Decimal number, Arena *arena) {
    /* Multiplying even by one costs less than guessing wrong whether 1.5 follows 1.25. */
    unsigned shift = (unsigned)(number.exponent - sum->exponent);
    int64_t word = (int64_t)number.coefficient;
    Int128 total;
    if (LIKELY(shift <= 18 && word == number.coefficient &&
               !__builtin_add_overflow(sum->coefficient, (Int128)word * (int64_t)powers_of_ten[shift],
                                       &total))) {
        sum->coefficient = total;
    } else if (number.exponent <= 0 && sum->coefficient == 0 && sum->exponent != SUM_IS_WIDE) {
        sum->coefficient = number.coefficient;
        sum->exponent = number.exponent;
    } else {
        sum_add_rescaling(sum, number.coefficient, number.exponent, arena);
    }
}

static inline bool sum_is_wide(const Sum *sum) { return sum->exponent == SUM_IS_WIDE; }

void sum_add_sum(Sum *sum, const Sum *other, Arena *arena);

/* Returns a wide sum to the short form if it fits again, and says whether it did. */
bool sum_narrow(Sum *sum);

/* A copy that later additions to `sum` leave alone. */
Sum sum_copy(const Sum *sum, Arena *arena);

/* The magnitude as digits × 10^exponent, with no leading zero: zero has no digits. */
typedef struct {
    char digits[SUM_DIGITS_ROOM];
    size_t count;
    int exponent;
    bool negative;
} SumDigits;

void sum_to_digits(const Sum *sum, SumDigits *out);
double sum_to_double(const Sum *sum);

/* Needs NUMBER_ROOM bytes. */
char *sum_print(char *out, const Sum *sum);

void sum_pack(Buffer *out, const Sum *sum);
void sum_add_packed(Sum *sum, Unpacker *in, Arena *arena);

#endif
