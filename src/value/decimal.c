#include "mrtool/value/decimal.h"

const uint64_t powers_of_ten[20] = {1U, 10U, 100U, 1000U, 10000U, 100000U, 1000000U, 10000000U, 100000000U,
    1000000000U, 10000000000U, 100000000000U, 1000000000000U, 10000000000000U, 100000000000000U,
    1000000000000000U, 10000000000000000U, 100000000000000000U, 1000000000000000000U, 10000000000000000000U};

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
    if (one_digits < other_digits) one *= power_of_ten(other_digits - one_digits);
    else other *= power_of_ten(one_digits - other_digits);
    return (one > other) - (one < other);
}

int decimal_compare(Decimal left, Decimal right) {
    int sign = sign_of(left.coefficient);
    if (left.exponent == right.exponent || sign != sign_of(right.coefficient)) {
        return (left.coefficient > right.coefficient) - (left.coefficient < right.coefficient);
    }
    return sign * compare_magnitudes(left, right);
}

double decimal_to_double(Decimal number) {
    double value = (double)number.coefficient;
    int exponent = number.exponent;
    for (; exponent > 19; exponent -= 19) value *= 1e19;
    for (; exponent < -19; exponent += 19) value /= 1e19;
    return exponent < 0 ? value / (double)powers_of_ten[-exponent] : value * (double)powers_of_ten[exponent];
}

/* The eight digits of a number under 10^8, one a byte, the first in the lowest. Each step halves every
 * lane at once, dividing by multiplication. */
static inline uint64_t eight_digits(uint64_t number) {
    uint64_t upper = number / 10000;
    uint64_t fours = upper | (number - upper * 10000) << 32;
    upper = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    uint64_t pairs = upper | (fours - upper * 100) << 16;
    upper = (pairs * 103 >> 10) & 0x000F000F000F000FU;
    return upper | (pairs - upper * 10) << 8;
}

static const uint64_t ASCII_ZEROS = 0x3030303030303030U;

static inline void store_digits(char *out, Uint128 digits) {
    store_word(out, (uint64_t)digits | ASCII_ZEROS);
    store_word(out + 8, (uint64_t)(digits >> 64) | ASCII_ZEROS);
}

static inline Uint128 sixteen_digits(uint64_t number) {
    return eight_digits(number / 100000000) | (Uint128)eight_digits(number % 100000000) << 64;
}

/* How many of the digits are left without the zeros at their end. */
static inline unsigned digits_in_use(Uint128 digits) {
    uint64_t low = (uint64_t)digits, high = (uint64_t)(digits >> 64);
    if (high) return 8 + (bit_width(high) + 7) / 8;
    return low ? (bit_width(low) + 7) / 8 : 0;
}

/* Up to sixteen digits, with the point among them, never leave the registers. */
static inline char *print_short(char *out, uint64_t magnitude, unsigned places, TrailingZeros zeros) {
    Uint128 digits = sixteen_digits(magnitude);
    size_t whole = larger((size_t)word_digit_count(magnitude), places + 1) - places;
    store_digits(out, digits >> 8 * (16 - places - whole));
    out += whole;
    if (places == 0) return out;
    Uint128 fraction = digits >> 8 * (16 - places);
    if (zeros == DROP_ZEROS) places = digits_in_use(fraction);
    *out = '.';
    store_digits(out + 1, fraction);
    return out + places + (places > 0);
}

static char *print_long(char *out, Decimal number, TrailingZeros zeros) {
    const uint64_t base = powers_of_ten[16];
    char digits[48];
    char *end = digits + sizeof digits, *at = end;
    Uint128 rest = magnitude_of(number.coefficient);
    int count = digit_count(rest);
    for (; rest >> 64; rest /= base) store_digits(at -= 16, sixteen_digits((uint64_t)(rest % base)));
    store_digits(at - 16, sixteen_digits((uint64_t)rest % base));
    if ((uint64_t)rest >= base) store_digits(at - 32, sixteen_digits((uint64_t)rest / base));
    Text significant = text_between(number.coefficient ? end - count : end, end);
    return digits_print(out, number.coefficient < 0, significant, number.exponent, zeros);
}

char *decimal_print(char *out, Decimal number, TrailingZeros zeros) {
    Uint128 magnitude = magnitude_of(number.coefficient);
    unsigned places = (unsigned)-number.exponent;
    if (UNLIKELY(magnitude >= powers_of_ten[16] || places > 15)) return print_long(out, number, zeros);
    *out = '-';
    return print_short(out + (number.coefficient < 0), (uint64_t)magnitude, places, zeros);
}

static char *put_zeros(char *out, size_t count) { return count ? (char *)memset(out, '0', count) + count : out; }
static char *put_digits(char *out, Text digits) { return (char *)memcpy(out, digits.bytes, digits.length) + digits.length; }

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

void decimal_pack(Buffer *out, Decimal number) {
    pack_signed(out, number.coefficient);
    pack_signed(out, number.exponent);
}

Decimal decimal_unpack(Unpacker *in) {
    Int128 coefficient = unpack_signed(in), exponent = unpack_signed(in);
    in->broken |= magnitude_of(exponent) > DECIMAL_REACH;
    return in->broken ? (Decimal){0} : (Decimal){coefficient, (int32_t)exponent};
}
