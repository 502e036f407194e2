#include "mrtool/value/timestamp.h"

/* The number times 10^shift, if that is whole, positive and of at most 21 digits. */
static bool to_whole(Decimal number, int shift, Uint128 *whole) {
    int exponent = number.exponent + shift;
    if (number.coefficient <= 0 || exponent < -DECIMAL_DIGITS) return false;
    Uint128 magnitude = (Uint128)number.coefficient;
    if (digit_count(magnitude) + exponent > 21) return false;
    *whole = exponent >= 0 ? magnitude * power_of_ten(exponent) : magnitude / power_of_ten(-exponent);
    return exponent >= 0 || *whole * power_of_ten(-exponent) == magnitude;
}

/* Eight digits are no epoch, so only longer ones must be from 1900 on. */
static bool from_calendar_digits(Decimal number, Timestamp *timestamp) {
    Uint128 whole;
    int digits = to_whole(number, 0, &whole) ? digit_count(whole) : 0;
    if (digits < 8 || digits > 14 || digits % 2) return false;
    uint64_t stamp = (uint64_t)whole * powers_of_ten[14 - digits];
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
    Uint128 nanoseconds;
    if (epoch_unit_of(number) != unit || !to_whole(number, 3 * (int)(UNIT_NANOSECONDS - unit), &nanoseconds))
        return false;
    /* Nineteen digits fit a word. */
    *timestamp = (Timestamp){
        date_to_days((Date){1970, 1, 1}) * MICROSECONDS_A_DAY + (int64_t)((uint64_t)nanoseconds / 1000),
        (uint32_t)((uint64_t)nanoseconds % 1000), spelling_of(PARTS_SECOND, true, 0, ZONE_UTC)};
    return true;
}

/* Turns numbers under 100, each in a byte with a free byte after it, into their two digits. */
static inline uint64_t digit_pairs(uint64_t numbers, uint64_t lanes) {
    uint64_t tens = numbers * 103 >> 10 & lanes * 15;
    return (numbers << 8) - tens * ((10 << 8) - 1);
}

static inline char *print_date(char *out, int64_t days, Parts parts) {
    Date date = date_from_days(days);
    uint64_t digits = digit_pairs(date.year / 100 | date.year % 100 << 16 | (uint64_t)date.month << 32 |
                                      (uint64_t)date.day << 48,
                                  0x0001000100010001);
    store_word(out, ((digits & UINT32_MAX) | (digits >> 32 & 0xFFFF) << 40) + load_word("0000-00-"));
    store_word(out + 8, (digits >> 48) + load_word("00T     "));
    if (LIKELY(parts >= PARTS_DAY)) return out + 10;
    if (parts == PARTS_QUARTER) {
        out[5] = 'Q';
        out[6] = (char)('1' + (date.month - 1) / 3);
    }
    return out + (parts == PARTS_YEAR ? 4 : 7);
}

/* Writes hh:mm:ss. */
static inline void print_clock(char *out, unsigned seconds) {
    unsigned minutes = seconds / 60, hours = seconds / 3600;
    uint64_t numbers = hours | (minutes - 60 * hours) << 24 | (uint64_t)(seconds - 60 * minutes) << 48;
    store_word(out, digit_pairs(numbers, 0x0001000001000001) + load_word("00:00:00"));
}

static char *print_fraction(char *out, uint64_t nanoseconds, unsigned digits) {
    *out = '.';
    vector_store(out + 1, vector_digits(nanoseconds * 10000000) + '0');
    return out + 1 + digits;
}

static char *print_zone(char *out, unsigned zone) {
    *out = 'Z';
    if (zone == ZONE_UTC) return out + 1;
    *out = zone & 1 ? '-' : '+';
    print_clock(out + 1, (zone - 2) / 2 * 60);
    return out + 6;
}

char *timestamp_print(char *out, const Timestamp *timestamp) {
    Parts parts = spelling_parts(timestamp->spelling);
    uint64_t local = (uint64_t)timestamp_local(timestamp), days = local / MICROSECONDS_A_DAY;
    if (spelling_has_date(timestamp->spelling)) {
        out = print_date(out, (int64_t)days, parts);
        if (parts < PARTS_MINUTE) return out;
        out++;
    }
    print_clock(out, (unsigned)((local - days * MICROSECONDS_A_DAY) / MICROSECONDS_A_SECOND));
    out += parts == PARTS_SECOND ? 8 : 5;
    unsigned digits = spelling_fraction_digits(timestamp->spelling),
             zone = spelling_zone(timestamp->spelling);
    bool is_leap_second = timestamp->nanoseconds >= LEAP_SECOND_START;
    if (UNLIKELY(is_leap_second)) copy_bytes(out - 2, "60", 2);
    if (digits) {
        out = print_fraction(out,
                             is_leap_second ? timestamp->nanoseconds - LEAP_SECOND_START
                                            : local % MICROSECONDS_A_SECOND * 1000 + timestamp->nanoseconds,
                             digits);
    }
    return zone ? print_zone(out, zone) : out;
}
