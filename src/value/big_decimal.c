#include "mrtool/value/big_decimal.h"

enum { WORD_DIGITS = 19 };

void big_multiply(BigDecimal *number, uint64_t factor) {
    const size_t count = number->count;
    uint64_t carry = 0;
    for (size_t i = 0; i < count; i++) {
        Uint128 product = (Uint128)number->limbs[i] * factor + carry;
        number->limbs[i] = (uint64_t)product;
        carry = (uint64_t)(product >> 64);
    }
    number->limbs[count] = carry;
    number->count += carry != 0;
}

void big_square(const BigDecimal *number, BigDecimal *square) {
    const size_t count = number->count;
    for (size_t i = 0; i < count; i++) {
        uint64_t carry = 0, *out = square->limbs + i;
        for (size_t j = 0; j < count; j++) {
            Uint128 product = (Uint128)number->limbs[i] * number->limbs[j] + (i ? out[j] : 0) + carry;
            out[j] = (uint64_t)product;
            carry = (uint64_t)(product >> 64);
        }
        out[count] = carry;
    }
    square->count = 2 * count;
    square->exponent = 2 * number->exponent;
    square->is_negative = false;
    big_trim(square);
}

void big_subtract(BigDecimal *number, BigDecimal *other) {
    if (other->count == 0) return;
    if (other->exponent < number->exponent) big_rescale(number, other->exponent);
    big_rescale(other, number->exponent);
    uint64_t borrow = 0;
    for (size_t i = 0, count = number->count; i < count; i++) {
        Uint128 difference = (Uint128)number->limbs[i] - (i < other->count ? other->limbs[i] : 0) - borrow;
        number->limbs[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 127);
    }
    big_trim(number);
}

uint64_t big_take_digits(BigDecimal *number, int count) {
    const uint64_t divisor = powers_of_ten[count];
    uint64_t remainder = 0;
    for (size_t i = number->count; i--;) {
        uint64_t limb = number->limbs[i];
        number->limbs[i] = (uint64_t)(((Uint128)remainder << 64 | limb) / divisor);
        remainder = limb - number->limbs[i] * divisor;
    }
    big_trim(number);
    number->exponent += count;
    return remainder;
}

void big_rescale(BigDecimal *number, int exponent) {
    for (int left = exponent - number->exponent; left > 0 && number->count; left -= WORD_DIGITS)
        big_take_digits(number, left < WORD_DIGITS ? left : WORD_DIGITS);
    for (int left = number->exponent - exponent; left > 0 && number->count; left -= WORD_DIGITS)
        big_multiply(number, powers_of_ten[left < WORD_DIGITS ? left : WORD_DIGITS]);
    number->exponent = exponent;
}

Decimal big_leading_digits(BigDecimal *number) {
    enum { KEPT_DIGITS = 36 };
    int surplus = big_most_digits(number) - KEPT_DIGITS;
    if (surplus > 0) big_rescale(number, number->exponent + surplus);
    return big_to_decimal(number);
}
