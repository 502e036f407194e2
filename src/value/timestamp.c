#include "mrtool/value/timestamp.h"

/* The number times 10^shift, if that is whole, positive and fits a word. */
static inline bool to_whole(Decimal number, int shift, uint64_t *whole) {
    int exponent = number.exponent + shift;
    if (number.coefficient <= 0 || exponent < -DECIMAL_DIGITS || exponent > 19) return false;
    Uint128 magnitude = (Uint128)number.coefficient;
    if (UNLIKELY(exponent < 0)) {
        if (magnitude % power_of_ten(-exponent)) return false;
        magnitude /= power_of_ten(-exponent);
        exponent = 0;
    }
    return magnitude >> 64 == 0 &&
           !__builtin_mul_overflow((uint64_t)magnitude, powers_of_ten[exponent], whole);
}

/* Eight digits are no epoch, so only longer ones must be from 1900 on. */
static bool from_calendar_digits(Decimal number, Timestamp *timestamp) {
    uint64_t whole;
    int digits = to_whole(number, 0, &whole) ? word_digit_count(whole) : 0;
    if (digits < 8 || digits > 14 || digits % 2) return false;
    uint64_t stamp = whole * powers_of_ten[14 - digits];
    unsigned day = (unsigned)(stamp / 1000000), clock = (unsigned)(stamp % 1000000);
    Date date = {day / 10000, day / 100 % 100, day % 100};
    unsigned hour = clock / 10000, minute = clock / 100 % 100, second = clock % 100;
    if (!date_exists(date) || hour > 23 || minute > 59 || second > 59 || (digits > 8 && date.year < 1900))
        return false;
    Parts parts = digits == 14 ? PARTS_SECOND : PARTS_MINUTE;
    *timestamp = (Timestamp){date_to_days(date) * MICROSECONDS_A_DAY +
                                 ((hour * 60 + minute) * 60 + second) * MICROSECONDS_A_SECOND,
                             0, spelling_of(digits == 8 ? PARTS_DAY : parts, true, 0, ZONE_NONE)};
    return true;
}

TimeUnit epoch_unit_of(Decimal number) {
    int digits = digit_count(magnitude_of(number.coefficient)) + number.exponent;
    bool is_epoch = number.coefficient > 0 && digits >= 9 && digits <= 19 && digits % 3 != 2;
    return is_epoch ? (TimeUnit)(UNIT_SECONDS + (digits - 9) / 3) : UNIT_NONE;
}

TimeUnit time_unit_of(Decimal number) {
    Timestamp ignored;
    return from_calendar_digits(number, &ignored) ? UNIT_CALENDAR : epoch_unit_of(number);
}

bool timestamp_from_number(Decimal number, TimeUnit unit, Timestamp *timestamp) {
    if (unit == UNIT_ANY) unit = time_unit_of(number);
    if (unit < UNIT_SECONDS) return from_calendar_digits(number, timestamp);
    uint64_t nanoseconds;
    /* In any unit, an epoch's nanoseconds have 18 or 19 digits. */
    if (!to_whole(number, 3 * (int)(UNIT_NANOSECONDS - unit), &nanoseconds) ||
        nanoseconds < powers_of_ten[17] || nanoseconds >= powers_of_ten[19])
        return false;
    *timestamp =
        (Timestamp){date_to_days((Date){1970, 1, 1}) * MICROSECONDS_A_DAY + (int64_t)(nanoseconds / 1000),
                    (uint32_t)(nanoseconds % 1000), spelling_of(PARTS_SECOND, true, 0, ZONE_UTC)};
    return true;
}
