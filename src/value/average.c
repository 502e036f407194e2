#include "mrtool/value/average.h"

static int default_places(int leading_power) {
    return leading_power < SIGNIFICANT_DIGITS ? SIGNIFICANT_DIGITS - 1 - leading_power : 0;
}

/* The power of ten of the quotient's first digit. */
static inline int leading_power(Uint128 dividend, int dividend_digits, uint64_t divisor, int divisor_digits) {
    int power = dividend_digits - divisor_digits;
    if (power >= 0) return power - (dividend < divisor * power_of_ten(power));
    return power - (dividend * power_of_ten(-power) < divisor);
}

/* One division, where the scaled operands fit 128 bits. */
HOT_INLINE bool divide_short(const Average *average, int precision, Decimal *mean) {
    Uint128 dividend = magnitude_of(average->sum.coefficient), divisor = average->count;
    int dividend_digits = digit_count(dividend), divisor_digits = word_digit_count(average->count);
    if (sum_is_wide(&average->sum) || dividend_digits >= DECIMAL_DIGITS) return false;
    int places = precision;
    if (precision == PRECISION_DEFAULT) {
        places = default_places(leading_power(dividend, dividend_digits, average->count, divisor_digits) +
                                average->sum.exponent);
    }
    int shift = places + average->sum.exponent;
    if (dividend_digits + shift >= DECIMAL_DIGITS || divisor_digits - shift >= DECIMAL_DIGITS) return false;
    if (shift >= 0)
        dividend *= power_of_ten(shift);
    else
        divisor *= power_of_ten(-shift);
    Int128 quotient = (Int128)((dividend + divisor / 2) / divisor);
    *mean = (Decimal){average->sum.coefficient < 0 ? -quotient : quotient, -places};
    return true;
}

static TrailingZeros zeros_for(int precision) {
    return precision == PRECISION_DEFAULT ? DROP_ZEROS : KEEP_ZEROS;
}

HOT_FUNCTION void averages_print(const Average *averages, size_t count, int precision, MeanText *texts) {
    enum { AT_ONCE = 64, PLACES_LIMIT = sizeof texts->bytes - sizeof "-0.", TOO_LONG = -PLACES_LIMIT - 1 };
    for (size_t done = 0; done < count; done += AT_ONCE) {
        Decimal means[AT_ONCE];
        size_t size = smaller(count - done, AT_ONCE);
        for (size_t i = 0; i < size; i++) {
            if (UNLIKELY(!divide_short(&averages[done + i], precision, &means[i])))
                means[i].exponent = TOO_LONG;
        }
        for (size_t i = 0; i < size; i++) {
            char *out = texts[done + i].bytes;
            texts[done + i].length = LIKELY(means[i].exponent > TOO_LONG)
                                         ? (uint8_t)(decimal_print(out, means[i], zeros_for(precision)) - out)
                                         : 0;
        }
    }
}

/* Long division, a digit at a time, to one digit past the last that is printed. */
char *average_print_long(char *out, const Average *average, int precision) {
    SumDigits sum;
    sum_to_digits(&average->sum, &sum);
    char quotient[NUMBER_ROOM] = {'0'}; /* the first place is for a carry */
    size_t count = 0;
    int places = precision == PRECISION_DEFAULT ? 2 * DECIMAL_REACH : precision;
    Uint128 remainder = 0;
    int power = (int)sum.count + sum.exponent - 1;
    for (size_t i = 0; sum.count && power >= -places - 1; i++, power--) {
        remainder = remainder * 10 + (unsigned)(i < sum.count ? sum.digits[i] - '0' : 0);
        Uint128 digit = remainder / average->count;
        remainder -= digit * average->count;
        if (count == 0 && digit && precision == PRECISION_DEFAULT) places = default_places(power);
        if (count || digit) quotient[++count] = (char)('0' + digit);
    }
    bool carry = quotient[count] >= '5';
    char *end = quotient + larger(count, 1);
    for (char *at = end - 1; carry; at--) {
        carry = *at == '9';
        *at = (char)(carry ? '0' : *at + 1);
    }
    Text digits = text_between(quotient + (quotient[0] == '0'), end);
    return digits_print(out, sum.negative, digits, -places, zeros_for(precision));
}
