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

/* Neighbouring means mostly have the same magnitude, so the decimal places of one are tried for the next.
 * They are right if the quotient has SIGNIFICANT_DIGITS before it is rounded. */
HOT_INLINE bool divide_like_previous(const Average *average, int precision, int places, Decimal *mean) {
    unsigned shift = (unsigned)(places + average->sum.exponent);
    int64_t word = (int64_t)average->sum.coefficient;
    if (shift > 19 || places > 19 || word != average->sum.coefficient) return false;
    uint64_t sign = (uint64_t)(word >> 63);
    Uint128 dividend = (Uint128)(((uint64_t)word ^ sign) - sign) * powers_of_ten[shift];
    Uint128 least = (Uint128)average->count * powers_of_ten[SIGNIFICANT_DIGITS - 1];
    if (dividend >= 10 * least || (precision == PRECISION_DEFAULT && dividend < least)) return false;
    uint64_t quotient = (uint64_t)((dividend + average->count / 2) / average->count);
    *mean = (Decimal){(int64_t)((quotient ^ sign) - sign), -places};
    return true;
}

static TrailingZeros zeros_for(int precision) {
    return precision == PRECISION_DEFAULT ? DROP_ZEROS : KEEP_ZEROS;
}

HOT_FUNCTION void averages_print(const Average *averages, size_t count, int precision, char *room,
                                 Text *texts) {
    enum { AT_ONCE = 64, USUAL_ROOM = 32, TOO_LONG = INT32_MAX };
    int places = precision == PRECISION_DEFAULT ? SIGNIFICANT_DIGITS - 3 : precision;
    for (size_t size; (size = smaller(count, AT_ONCE)); count -= size, averages += size, texts += size) {
        Decimal means[AT_ONCE];
        for (size_t i = 0; i < size; i++) {
            if (LIKELY(divide_like_previous(&averages[i], precision, places, &means[i]))) continue;
            if (divide_short(&averages[i], precision, &means[i]))
                places = -means[i].exponent;
            else
                means[i].exponent = TOO_LONG;
        }
        for (size_t i = 0; i < size; i++, room += USUAL_ROOM) {
            char *end = LIKELY(means[i].exponent != TOO_LONG)
                            ? decimal_print(room, means[i], zeros_for(precision))
                            : average_print_long(room, &averages[i], precision);
            texts[i] = text_between(room, end);
            /* A fixed step keeps the next text from waiting for this one's length. */
            while (UNLIKELY(room + USUAL_ROOM < end)) room += USUAL_ROOM;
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
