/* Decimal: an exact number, and how it is printed. */
#ifndef MRTOOL_VALUE_DECIMAL_H
#define MRTOOL_VALUE_DECIMAL_H

#include "mrtool/base/packing.h"
#include "mrtool/base/vector.h"

enum {
    DECIMAL_DIGITS = 38,           /* the most that a number may have */
    DECIMAL_POWER_LIMIT = 400,     /* magnitudes run from 1e-400 to 1e400 */
    DECIMAL_REACH = 450,           /* no digit of a number lies further than this from the point... */
    SUM_REACH = 2 * DECIMAL_REACH, /* ...and none of a sum of their products further than this */
    NUMBER_ROOM = 1280,            /* enough to print any result */
};

/* coefficient × 10^exponent. It keeps the zeros that were typed: 1.50 is 150 × 10^-2. */
typedef struct {
    Int128 coefficient;
    int32_t exponent;
} Decimal;

extern const uint64_t powers_of_ten[20];

/* Up to 10^38. */
static inline Uint128 power_of_ten(int power) {
    return power < 20 ? powers_of_ten[power] : (Uint128)powers_of_ten[19] * powers_of_ten[power - 19];
}

static inline Uint128 magnitude_of(Int128 number) {
    Uint128 sign = (Uint128)(number >> 127);
    return ((Uint128)number ^ sign) - sign;
}

/* Zero has one digit. */
static inline int word_digit_count(uint64_t word) {
    int estimate = (int)(bit_width(word | 1) * 1233 >> 12); /* 1233/4096 is just under log10(2) */
    return estimate + ((word | 1) >= powers_of_ten[estimate]);
}

int long_digit_count(Uint128 magnitude);

static inline int digit_count(Uint128 magnitude) {
    return LIKELY(magnitude >> 64 == 0) ? word_digit_count((uint64_t)magnitude) : long_digit_count(magnitude);
}

static inline Decimal decimal_negated(Decimal number) {
    return (Decimal){-number.coefficient, number.exponent};
}

/* Moves a number to an exponent that is no greater, unless it would get too many digits. */
HOT_INLINE bool decimal_rescale(Decimal *number, int exponent) {
    int shift = number->exponent - exponent;
    if (shift && number->coefficient) {
        if (digit_count(magnitude_of(number->coefficient)) + shift > DECIMAL_DIGITS) return false;
        number->coefficient *= (Int128)power_of_ten(shift);
    }
    number->exponent = exponent;
    return true;
}

/* The same if one multiplication of words does it. Multiplying even by one costs less than guessing wrong
 * whether 1.5 follows 1.25. */
HOT_INLINE bool word_at_exponent(Decimal number, int exponent, Int128 *coefficient) {
    unsigned shift = (unsigned)(number.exponent - exponent);
    if (UNLIKELY(shift > 18 || !is_word(number.coefficient))) return false;
    *coefficient = (Int128)(int64_t)number.coefficient * (int64_t)powers_of_ten[shift];
    return true;
}

int decimal_compare_rescaling(const Decimal *left, const Decimal *right);

static inline int decimal_compare(const Decimal *left, const Decimal *right) {
    Int128 one = left->coefficient, other = right->coefficient;
    int shift = left->exponent - right->exponent;
    if (shift != 0) {
        if (UNLIKELY(shift > 18 || shift < -18 || !is_word(one) || !is_word(other)))
            return decimal_compare_rescaling(left, right);
        one = (Int128)(int64_t)one * (int64_t)powers_of_ten[shift > 0 ? shift : 0];
        other = (Int128)(int64_t)other * (int64_t)powers_of_ten[shift < 0 ? -shift : 0];
    }
    return (one > other) - (one < other);
}

double decimal_to_double(Decimal number);

/* The printers need NUMBER_ROOM bytes, and return the end of the text. */
typedef enum { KEEP_ZEROS, DROP_ZEROS } TrailingZeros;
char *decimal_print_long(char *out, Int128 coefficient, int exponent, TrailingZeros zeros);

/* Writes 17 bytes: the digits, with a point after the first `whole`. */
HOT_INLINE void store_with_point(char *out, Vector digits, size_t whole) {
    vector_store(out + 1, digits);
    vector_store(out, vector_select(vector_load(leading_flags(whole)), digits, vector_shifted_up(digits)));
    out[whole] = '.';
}

/* Up to sixteen digits, with the point among them, are laid out in one vector. */
HOT_INLINE char *decimal_print(char *out, Decimal number, TrailingZeros zeros) {
    int64_t word = (int64_t)number.coefficient;
    uint64_t sign = (uint64_t)(word >> 63), magnitude = ((uint64_t)word ^ sign) - sign;
    size_t places = (size_t) - (int64_t)number.exponent;
    if (UNLIKELY(!is_word(number.coefficient) || magnitude >= powers_of_ten[16] || places > 15)) {
        return decimal_print_long(out, number.coefficient, number.exponent, zeros);
    }
    size_t length = larger((size_t)word_digit_count(magnitude), places + 1), whole = length - places;
    Vector digits = vector_digits(magnitude * powers_of_ten[16 - length]), text = digit_characters(digits);
    *out = '-';
    out += word < 0;
    if (places == 0) {
        vector_store(out, text);
        return out + length;
    }
    if (zeros == DROP_ZEROS)
        length = bit_width((vector_mask(vector_equal(digits, 0)) ^ 0xFFFF) | 1U << (whole - 1));
    store_with_point(out, text, whole);
    return out + length + (length > whole);
}

/* The same for a coefficient of any length, given as digits with no leading zero. */
char *digits_print(char *out, bool negative, Text digits, int exponent, TrailingZeros zeros);

HOT_INLINE void decimal_pack(Buffer *out, Decimal number) {
    pack_signed(out, number.coefficient);
    pack_signed(out, number.exponent);
}

HOT_INLINE Decimal decimal_unpack(Unpacker *in) {
    Int128 coefficient = unpack_signed(in), exponent = unpack_signed(in);
    in->broken |= magnitude_of(exponent) > SUM_REACH;
    return (Decimal){coefficient, in->broken ? 0 : (int32_t)exponent};
}

#endif
