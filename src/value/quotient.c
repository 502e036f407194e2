#include "mrtool/value/quotient.h"

#include <math.h>

static int default_places(int leading_power) {
    return leading_power < SIGNIFICANT_DIGITS ? SIGNIFICANT_DIGITS - 1 - leading_power : 0;
}

/* The power of ten of the first digit of dividend / divisor. The dividend has under 38 digits. */
static int leading_power(Uint128 dividend, uint64_t divisor) {
    int power = digit_count(dividend) - word_digit_count(divisor);
    if (power >= 0) return power - (dividend < divisor * power_of_ten(power));
    return power - (dividend * power_of_ten(-power) < divisor);
}

/* One division, where the scaled operands fit 128 bits. */
bool quotient_round(const Quotient *quotient, int precision, Decimal *rounded) {
    Uint128 dividend = magnitude_of(quotient->sum.coefficient), divisor = quotient->divisor;
    int digits = digit_count(dividend), places = precision;
    if (sum_is_wide(&quotient->sum) || digits >= DECIMAL_DIGITS || divisor >> 64) return false;
    if (precision == PRECISION_DEFAULT)
        places = default_places(leading_power(dividend, (uint64_t)divisor) + quotient->sum.exponent);
    int shift = places + quotient->sum.exponent;
    if (digits + shift >= DECIMAL_DIGITS || digit_count(divisor) - shift >= DECIMAL_DIGITS) return false;
    if (shift >= 0)
        dividend *= power_of_ten(shift);
    else
        divisor *= power_of_ten(-shift);
    Int128 magnitude = (Int128)((dividend + divisor / 2) / divisor);
    *rounded = (Decimal){quotient->sum.coefficient < 0 ? -magnitude : magnitude, -places};
    return true;
}

/* The first 36 digits, which are the same however the sum came about. */
static Decimal leading_digits(const Sum *sum) {
    enum { KEPT_DIGITS = 36 };
    if (!sum_is_wide(sum) && magnitude_of(sum->coefficient) < power_of_ten(KEPT_DIGITS))
        return (Decimal){sum->coefficient, sum->exponent};
    SumDigits all;
    sum_to_digits(sum, &all);
    size_t kept = smaller(all.count, KEPT_DIGITS);
    Decimal leading = {0, all.exponent + (int)(all.count - kept)};
    for (size_t i = 0; i < kept; i++) leading.coefficient = leading.coefficient * 10 + (all.digits[i] - '0');
    return leading;
}

static int half_rounded_down(int power) { return (power - (power < 0)) / 2; }

/* The whole number nearest to the root of square / divisor, which has at most 16 digits. A double gives one
 * that is nearly right. The root r is right when (2r-1)² <= 4 × square < (2r+1)², and since the differences
 * are small, that can be told modulo 2^128. */
HOT_INLINE uint64_t nearest_root(Uint128 quadruple, uint64_t divisor, double estimate) {
    enum { BITS_SURE_TO_ONE = 50 }; /* below these, the estimate is off by one at most */
    uint64_t root = (uint64_t)(int64_t)(estimate + 0.5), step;
    do {
        Int128 excess = (Int128)(quadruple - (Uint128)(2 * root + 1) * (2 * root + 1) * divisor);
        step = (uint64_t)(excess >= 0) - (excess + (Int128)((Uint128)(8 * root) * divisor) < 0 && root);
        root += step;
    } while (root >> BITS_SURE_TO_ONE && step);
    return root;
}

bool root_round_to(const Quotient *quotient, int precision, int places, Decimal *rounded) {
    const double least = 1e14; /* of SIGNIFICANT_DIGITS */
    unsigned shift = (unsigned)(quotient->sum.exponent + 2 * places);
    int64_t square = (int64_t)quotient->sum.coefficient, divisor = (int64_t)quotient->divisor;
    if (shift > 36 || !is_word(quotient->sum.coefficient) || quotient->divisor >> 60) return false;
    int64_t half = (int64_t)powers_of_ten[shift / 2], odd = shift % 2 ? 10 : 1;
    double estimate = sqrt((double)square * (double)odd / (double)divisor) * (double)half;
    if (!(estimate < 10 * least - 2) || (precision == PRECISION_DEFAULT && estimate < least + 2))
        return false;
    Uint128 quadruple = (Uint128)(uint64_t)square * (uint64_t)half * (uint64_t)(half * odd) * 4;
    *rounded = (Decimal){nearest_root(quadruple, (uint64_t)divisor, estimate), -places};
    return true;
}
bool root_round(const Quotient *quotient, int precision, Decimal *rounded) {
    enum { MOST_DIGITS = 16 };
    if (quotient->divisor >> 60) return false;
    Decimal square = leading_digits(&quotient->sum);
    uint64_t divisor = (uint64_t)quotient->divisor;
    int power = square.coefficient
                    ? half_rounded_down(leading_power((Uint128)square.coefficient, divisor) + square.exponent)
                    : 0;
    int places = precision == PRECISION_DEFAULT ? default_places(power) : precision,
        shift = square.exponent + 2 * places;
    *rounded = (Decimal){0, -places};
    if (square.coefficient == 0 || shift < -DECIMAL_DIGITS) return true;
    if (power + places >= MOST_DIGITS) return false;
    Uint128 scaled = 4 * (Uint128)square.coefficient / (shift < 0 ? power_of_ten(-shift) : 1);
    for (int left = shift; left > 0; left -= 19) scaled *= powers_of_ten[left < 19 ? left : 19];
    double estimate = sqrt(decimal_to_double((Decimal){square.coefficient, shift}) / (double)divisor);
    rounded->coefficient = nearest_root(scaled, divisor, estimate);
    return true;
}

/* Digits with no leading zero, after one place that is kept for a carry. */
typedef struct {
    char bytes[2 * NUMBER_ROOM + 8];
    size_t count;
    int places; /* that are to be printed */
    bool negative;
} Digits;

/* Long division, to one digit past the last that is printed of the quotient, or of its root if `degree`
 * is 2. */
static void divide(const Quotient *quotient, int precision, int degree, Digits *out) {
    SumDigits sum;
    sum_to_digits(&quotient->sum, &sum);
    out->bytes[0] = '0';
    out->count = 0;
    out->negative = sum.negative;
    out->places = precision == PRECISION_DEFAULT ? (SUM_REACH + 60) / degree : precision;
    Uint128 remainder = 0;
    int power = (int)sum.count + sum.exponent - 1;
    for (size_t i = 0; sum.count && power >= -degree * (out->places + 1); i++, power--) {
        remainder = remainder * 10 + (unsigned)(i < sum.count ? sum.digits[i] - '0' : 0);
        Uint128 digit = remainder >> 64                 ? remainder / quotient->divisor
                        : remainder < quotient->divisor ? 0
                                                        : (uint64_t)remainder / (uint64_t)quotient->divisor;
        remainder -= digit * quotient->divisor;
        if (out->count == 0 && digit && precision == PRECISION_DEFAULT)
            out->places = default_places(degree == 2 ? half_rounded_down(power) : power);
        if (out->count || digit) out->bytes[++out->count] = (char)('0' + digit);
    }
}

static char *print_rounded(char *out, Digits *digits, int precision) {
    bool carry = digits->bytes[digits->count] >= '5';
    char *end = digits->bytes + larger(digits->count, 1);
    for (char *at = end - 1; carry; at--) {
        carry = *at == '9';
        *at = (char)(carry ? '0' : *at + 1);
    }
    Text kept = text_between(digits->bytes + (digits->bytes[0] == '0'), end);
    return digits_print(out, digits->negative, kept, -digits->places, zeros_for(precision));
}

char *quotient_print(char *out, const Quotient *quotient, int precision) {
    Digits digits;
    divide(quotient, precision, 1, &digits);
    return print_rounded(out, &digits, precision);
}

/* Subtracts numbers of `length` digits, each a byte from 0 to 9, unless the result would be negative. */
static bool subtract_if_possible(char *from, const char *amount, size_t length) {
    if (memcmp(from, amount, length) < 0) return false;
    for (int borrow = 0; length--;) {
        int digit = from[length] - amount[length] - borrow;
        borrow = digit < 0;
        from[length] = (char)(digit + 10 * borrow);
    }
    return true;
}

static void add_two(char *number, size_t length) {
    for (int carry = 2; carry; carry /= 10) {
        carry += number[--length];
        number[length] = (char)(carry % 10);
    }
}

/* The schoolbook root: each pair of digits gives one, by subtracting successive odd numbers. */
static void take_root(Digits *digits) {
    char remainder[NUMBER_ROOM + 8] = {0}, odd[NUMBER_ROOM + 8] = {0};
    size_t pairs = (digits->count + 1) / 2, length = pairs + 3;
    const char *pair = digits->bytes + 1 - digits->count % 2;
    for (size_t i = 1; i <= pairs; i++, pair += 2) {
        memmove(remainder, remainder + 2, length - 2);
        remainder[length - 2] = (char)(pair[0] - '0');
        remainder[length - 1] = (char)(pair[1] - '0');
        odd[length - 1] = (char)(odd[length - 1] & ~1);
        memmove(odd, odd + 1, length - 1);
        odd[length - 1] = 1;
        for (digits->bytes[i] = '0'; subtract_if_possible(remainder, odd, length); digits->bytes[i]++)
            add_two(odd, length);
    }
    digits->count = pairs;
}

char *root_print(char *out, const Quotient *quotient, int precision) {
    Digits digits;
    divide(quotient, precision, 2, &digits);
    take_root(&digits);
    return print_rounded(out, &digits, precision);
}
