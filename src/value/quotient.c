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

/* One division, where the scaled operands fit 128 bits. A long sum is cut first, which changes nothing if
 * that is below the last place. */
bool quotient_round(const Quotient *quotient, int precision, Decimal *rounded) {
    const Sum *sum = &quotient->sum;
    bool is_cut = sum_is_wide(sum) || magnitude_of(sum->coefficient) >= power_of_ten(DECIMAL_DIGITS - 1);
    Decimal leading = is_cut ? sum_leading_digits(sum) : (Decimal){sum->coefficient, sum->exponent};
    Uint128 dividend = magnitude_of(leading.coefficient), divisor = quotient->divisor;
    int places = precision;
    if (divisor >> 64) return false;
    if (precision == PRECISION_DEFAULT)
        places = default_places(leading_power(dividend, (uint64_t)divisor) + leading.exponent);
    int shift = places + leading.exponent;
    if (digit_count(dividend) + shift >= DECIMAL_DIGITS || digit_count(divisor) - shift >= DECIMAL_DIGITS ||
        (is_cut && shift >= 0))
        return false;
    if (shift >= 0)
        dividend *= power_of_ten(shift);
    else
        divisor *= power_of_ten(-shift);
    Int128 magnitude = (Int128)((dividend + divisor / 2) / divisor);
    *rounded = (Decimal){leading.coefficient < 0 ? -magnitude : magnitude, -places};
    return true;
}

static int half_rounded_down(int power) { return (power - (power < 0)) / 2; }

/* A square whose point is moved so that its root is to be rounded to a whole number. */
typedef struct {
    Uint128 quadruple; /* of the dividend, rounded down, modulo 2^128 */
    double root;       /* nearly; infinite if it has far more than 16 digits */
} ScaledSquare;

static ScaledSquare scale_long_square(const Quotient *quotient, int places) {
    enum { MOST_DIGITS = 56 }; /* two roots' and a divisor's, and some */
    BigDecimal square;
    sum_to_big(&quotient->sum, &square);
    if (square.count && big_most_digits(&square) + square.exponent + 2 * places > MOST_DIGITS)
        return (ScaledSquare){0, INFINITY};
    big_multiply(&square, 4);
    big_rescale(&square, -2 * places);
    double quadruple = 0;
    for (size_t i = square.count; i--;) quadruple = quadruple * 0x1p64 + (double)square.limbs[i];
    return (ScaledSquare){big_low_bits(&square), sqrt(quadruple / (double)(int64_t)quotient->divisor) / 2};
}

HOT_INLINE ScaledSquare scale_square(const Quotient *quotient, int places) {
    unsigned shift = (unsigned)(quotient->sum.exponent + 2 * places);
    if (UNLIKELY(shift > 36 || !is_word(quotient->sum.coefficient)))
        return scale_long_square(quotient, places);
    int64_t square = (int64_t)quotient->sum.coefficient, half = (int64_t)powers_of_ten[shift / 2],
            odd = shift % 2 ? 10 : 1;
    return (ScaledSquare){(Uint128)(uint64_t)square * (uint64_t)half * (uint64_t)(half * odd) * 4,
                          sqrt((double)square * (double)odd / (double)(int64_t)quotient->divisor) *
                              (double)half};
}

/* For a root of at most 16 digits. The whole number r is the nearest when (2r-1)² <= 4 × square < (2r+1)²,
 * and since the differences are small, that can be told modulo 2^128. */
HOT_INLINE uint64_t nearest_root(ScaledSquare square, uint64_t divisor) {
    enum { BITS_SURE_TO_ONE = 50 }; /* below these, the estimate is off by one at most */
    uint64_t root = (uint64_t)(int64_t)(square.root + 0.5), step;
    do {
        Int128 excess = (Int128)(square.quadruple - (Uint128)(2 * root + 1) * (2 * root + 1) * divisor);
        step = (uint64_t)(excess >= 0) - (excess + (Int128)((Uint128)(8 * root) * divisor) < 0 && root);
        root += step;
    } while (root >> BITS_SURE_TO_ONE && step);
    return root;
}

bool root_round_to(const Quotient *quotient, int precision, int places, Decimal *rounded) {
    const double least = 1e14; /* of SIGNIFICANT_DIGITS */
    if (quotient->divisor >> 60) return false;
    ScaledSquare square = scale_square(quotient, places);
    if (!(square.root < 10 * least - 2) || (precision == PRECISION_DEFAULT && square.root < least + 2))
        return false;
    *rounded = (Decimal){nearest_root(square, (uint64_t)quotient->divisor), -places};
    return true;
}

bool root_round(const Quotient *quotient, int precision, Decimal *rounded) {
    enum { MOST_DIGITS = 16 };
    if (quotient->divisor >> 60) return false;
    Decimal square = sum_leading_digits(&quotient->sum);
    uint64_t divisor = (uint64_t)quotient->divisor;
    int power = square.coefficient
                    ? half_rounded_down(leading_power((Uint128)square.coefficient, divisor) + square.exponent)
                    : 0;
    int places = precision == PRECISION_DEFAULT ? default_places(power) : precision;
    if (square.coefficient && power + places >= MOST_DIGITS) return false;
    *rounded = (Decimal){nearest_root(scale_square(quotient, places), divisor), -places};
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
