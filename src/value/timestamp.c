#include "mrtool/value/timestamp.h"

static bool from_calendar_digits(uint64_t stamp, int64_t *microseconds) {
    unsigned day = (unsigned)(stamp / 1000000), clock = (unsigned)(stamp % 1000000);
    Date date = {day / 10000, day / 100 % 100, day % 100};
    unsigned hour = clock / 10000, minute = clock / 100 % 100, second = clock % 100;
    if (!date_exists(date) || hour > 23 || minute > 59 || second > 59) return false;
    *microseconds = date_to_days(date) * MICROSECONDS_A_DAY +
                    ((hour * 60 + minute) * 60 + second) * MICROSECONDS_A_SECOND;
    return true;
}

static bool to_whole(Decimal number, uint64_t *whole) {
    if (number.coefficient <= 0 || number.exponent < -DECIMAL_DIGITS) return false;
    Uint128 magnitude = (Uint128)number.coefficient;
    if (digit_count(magnitude) + number.exponent > 14) return false;
    if (number.exponent >= 0) {
        *whole = (uint64_t)magnitude * powers_of_ten[number.exponent];
        return true;
    }
    *whole = (uint64_t)(magnitude / power_of_ten(-number.exponent));
    return *whole * power_of_ten(-number.exponent) == magnitude;
}

bool timestamp_from_number(Decimal number, Timestamp *timestamp) {
    uint64_t whole;
    if (!to_whole(number, &whole)) return false;
    int digits = word_digit_count(whole);
    *timestamp = (Timestamp){0};
    if (digits == 9 || digits == 13 || whole / 1000000000 == 1) {
        int64_t unit = digits == 13 ? 1000 : MICROSECONDS_A_SECOND;
        timestamp->microseconds =
            date_to_days((Date){1970, 1, 1}) * MICROSECONDS_A_DAY + (int64_t)whole * unit;
        return true;
    }
    return digits >= 8 && digits % 2 == 0 &&
           from_calendar_digits(whole * powers_of_ten[14 - digits], &timestamp->microseconds);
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
    return out + (parts == PARTS_MONTH ? 7 : 10);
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
    if (digits)
        out = print_fraction(out, local % MICROSECONDS_A_SECOND * 1000 + timestamp->nanoseconds, digits);
    return zone ? print_zone(out, zone) : out;
}
