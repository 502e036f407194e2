#include "mrtool/value/decimal.h"

const uint64_t powers_of_ten[20] = {1U,
                                    10U,
                                    100U,
                                    1000U,
                                    10000U,
                                    100000U,
                                    1000000U,
                                    10000000U,
                                    100000000U,
                                    1000000000U,
                                    10000000000U,
                                    100000000000U,
                                    1000000000000U,
                                    10000000000000U,
                                    100000000000000U,
                                    1000000000000000U,
                                    10000000000000000U,
                                    100000000000000000U,
                                    1000000000000000000U,
                                    10000000000000000000U};

int long_digit_count(Uint128 magnitude) {
    int estimate = (int)((64 + bit_width((uint64_t)(magnitude >> 64))) * 1233 >> 12);
    return estimate + (magnitude >= power_of_ten(estimate));
}

static int sign_of(Int128 number) { return (number > 0) - (number < 0); }

static int compare_magnitudes(Decimal left, Decimal right) {
    Uint128 one = magnitude_of(left.coefficient), other = magnitude_of(right.coefficient);
    int one_digits = digit_count(one), other_digits = digit_count(other);
    int power_difference = (one_digits + left.exponent) - (other_digits + right.exponent);
    if (power_difference) return sign_of(power_difference);
    if (one_digits < other_digits)
        one *= power_of_ten(other_digits - one_digits);
    else
        other *= power_of_ten(one_digits - other_digits);
    return (one > other) - (one < other);
}

int decimal_compare_rescaling(const Decimal *left, const Decimal *right) {
    int sign = sign_of(left->coefficient), other_sign = sign_of(right->coefficient);
    return sign == other_sign ? sign * compare_magnitudes(*left, *right) : sign_of(sign - other_sign);
}

double decimal_to_double(Decimal number) {
    double value = (double)number.coefficient;
    int exponent = number.exponent;
    for (; exponent > 19; exponent -= 19) value *= 1e19;
    for (; exponent < -19; exponent += 19) value /= 1e19;
    return exponent < 0 ? value / (double)powers_of_ten[-exponent] : value * (double)powers_of_ten[exponent];
}

/* For 16 to 32 places, of which only the last sixteen are not zeros. */
static char *print_small_fraction(char *out, int64_t word, size_t places, TrailingZeros zeros) {
    Vector digits = vector_digits((uint64_t)magnitude_of(word));
    *out = '-';
    out = copy_bytes(out + (word < 0), "0.", 2);
    vector_store(out, vector_of('0'));
    out += places - 16;
    vector_store(out, digit_characters(digits));
    return out + (zeros == DROP_ZEROS ? bit_width(vector_mask(vector_equal(digits, 0)) ^ 0xFFFF) : 16);
}

char *decimal_print_long(char *out, Int128 coefficient, int exponent, TrailingZeros zeros) {
    const uint64_t base = 10000000000000000;
    if (magnitude_of(coefficient) - 1 < base - 1 && exponent <= -16 && exponent >= -32)
        return print_small_fraction(out, (int64_t)coefficient, (size_t)-exponent, zeros);
    char digits[48];
    char *end = digits + sizeof digits, *at = end;
    Uint128 rest = magnitude_of(coefficient);
    int count = coefficient ? digit_count(rest) : 0;
    for (; rest >> 64; rest /= base)
        vector_store(at -= 16, digit_characters(vector_digits((uint64_t)(rest % base))));
    for (uint64_t word = (uint64_t)rest; word; word /= base)
        vector_store(at -= 16, digit_characters(vector_digits(word % base)));
    return digits_print(out, coefficient < 0, text_between(end - count, end), exponent, zeros);
}

static char *put_zeros(char *out, size_t count) {
    return count ? (char *)memset(out, '0', count) + count : out;
}
static char *put_digits(char *out, Text digits) {
    return (char *)memcpy(out, digits.bytes, digits.length) + digits.length;
}

char *digits_print(char *out, bool negative, Text digits, int exponent, TrailingZeros zeros) {
    if (digits.length == 0 && (exponent > 0 || zeros == DROP_ZEROS)) exponent = 0;
    for (; zeros == DROP_ZEROS && exponent < 0 && text_end(digits)[-1] == '0'; exponent++) digits.length--;
    if (negative && digits.length) *out++ = '-';
    size_t places = exponent < 0 ? (size_t)-exponent : 0;
    size_t whole = digits.length - smaller(places, digits.length);
    out = whole ? put_digits(out, (Text){digits.bytes, whole}) : put_zeros(out, 1);
    if (exponent >= 0) return put_zeros(out, (size_t)exponent);
    *out++ = '.';
    return put_digits(put_zeros(out, places - (digits.length - whole)), text_after(digits, whole));
}
