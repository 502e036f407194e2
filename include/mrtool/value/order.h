/* A value's place in the order, as a 64-bit word that radix sorting can use.
 *
 * An even word is the whole value. An odd word is shared by values that differ only past a number's 17th
 * digit or a time's microsecond; REMAINDER_SIZE more bytes, compared as bytes, then tell them apart.
 *
 * A number's word is 2^63 plus or minus twice its rank (and the odd bit). Ranks run:
 *
 *     0 | one for each power under 1e-24 | 9e16 for each power up to 1e24 | one for each power above */
#ifndef MRTOOL_VALUE_ORDER_H
#define MRTOOL_VALUE_ORDER_H

#include "mrtool/value/value.h"

enum {
    REMAINDER_SIZE = 16,
    ORDER_DIGITS = 17,
    NEAR_POWER_LIMIT = 24,
};

#define ORDER_OF_ZERO (UINT64_C(1) << 63)
#define ORDER_OF_MISSING (UINT64_MAX - 1)
#define FIRST_OF_17_DIGITS UINT64_C(10000000000000000)
#define RANKS_A_POWER (9 * FIRST_OF_17_DIGITS)

/* `power` is that of the first digit, and `digits` are the first 17. */
static inline uint64_t near_rank(int power, uint64_t digits) {
    return DECIMAL_REACH + (uint64_t)(power + NEAR_POWER_LIMIT) * RANKS_A_POWER + digits - FIRST_OF_17_DIGITS;
}

static inline bool is_near(int power) { return (unsigned)(power + NEAR_POWER_LIMIT) < 2 * NEAR_POWER_LIMIT; }

uint64_t long_number_order(const Decimal *number);

HOT_INLINE uint64_t number_order(const Decimal *number) {
    int64_t word = (int64_t)number->coefficient;
    uint64_t sign = (uint64_t)(word >> 63), magnitude = ((uint64_t)word ^ sign) - sign;
    int digits = word_digit_count(magnitude), power = digits - 1 + number->exponent;
    if (UNLIKELY(!is_word(number->coefficient) || magnitude - 1 >= 10 * FIRST_OF_17_DIGITS - 1 ||
                 !is_near(power)))
        return long_number_order(number);
    uint64_t distance = 2 * near_rank(power, magnitude * powers_of_ten[ORDER_DIGITS - digits]);
    return ORDER_OF_ZERO + ((distance ^ sign) - sign);
}

/* The value is present. */
HOT_INLINE uint64_t value_order(const Value *value) {
    if (value->kind == KIND_NUMBER) return number_order(&value->number);
    return 2 * (uint64_t)value->timestamp.microseconds + (value->timestamp.nanoseconds != 0);
}

static inline bool order_has_remainder(uint64_t order) { return order & 1; }

/* Negation reverses the order of words and keeps their oddness; remainders are complemented. */
static inline uint64_t order_reversed(uint64_t order) { return 0 - order; }

/* Prints the number of an even word other than zero's, which has at most 17 digits up to the last of
 * `places`. Needs 64 bytes. Each digit goes straight to its place. */
HOT_INLINE char *order_print(char *out, uint64_t order, size_t places) {
    const uint64_t sign = (order >> 63) - 1,
                   rank = (((order - ORDER_OF_ZERO) ^ sign) - sign) / 2 - DECIMAL_REACH;
    const unsigned leading = (unsigned)(rank / FIRST_OF_17_DIGITS);
    const int power = (int)(leading / 9) - NEAR_POWER_LIMIT;
    const char first = (char)('1' + leading % 9);
    const Vector rest = digit_characters(vector_digits(rank % FIRST_OF_17_DIGITS));
    *out = '-';
    out -= (int64_t)sign;
    if (power < 0) {
        vector_store(out, vector_of('0'));
        vector_store(out + 16, vector_of('0'));
        out[1] = '.';
        out[1 - power] = first;
        vector_store(out + 2 - power, rest);
        return out + 2 + places;
    }
    *out++ = first;
    if (places == 0) {
        vector_store(out, rest);
        return out + power;
    }
    store_with_point(out, rest, (size_t)power);
    return out + power + 1 + places;
}

void value_remainder(const Value *value, bool reversed, char remainder[REMAINDER_SIZE]);

void number_from_order(uint64_t order, const char *remainder, bool reversed, Decimal *number);
uint32_t nanoseconds_from_remainder(const char *remainder, bool reversed);

/* The inverse. `remainder` is read only for an odd word, and `shape` is from value_shape(). */
HOT_INLINE void value_from_order(uint64_t order, const char *remainder, bool reversed, uint32_t shape,
                                 Value *value) {
    if (reversed) order = order_reversed(order);
    value->kind = (uint8_t)shape_kind(shape);
    if (shape == 0)
        number_from_order(order, remainder, reversed, &value->number);
    else
        value->timestamp = (Timestamp){
            (int64_t)(order / 2),
            order_has_remainder(order) ? nanoseconds_from_remainder(remainder, reversed) : 0, shape};
}

#endif
