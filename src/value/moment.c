#include "mrtool/value/moment.h"

Date date_from_days(int64_t days) {
    unsigned quarters = 4 * (unsigned)days + 3;
    unsigned century = quarters / 146097, quarters_in_century = quarters % 146097 | 3;
    unsigned day_of_year = quarters_in_century % 1461 / 4, month = (5 * day_of_year + 2) / 153;
    unsigned early = month >= 10;
    return (Date){.year = 100 * century + quarters_in_century / 1461 + early,
                  .month = month + 3 - 12 * early,
                  .day = day_of_year - (153 * month + 2) / 5 + 1};
}

static bool from_calendar_digits(uint64_t stamp, int64_t *microseconds) {
    unsigned day = (unsigned)(stamp / 1000000), clock = (unsigned)(stamp % 1000000);
    Date date = {day / 10000, day / 100 % 100, day % 100};
    unsigned hour = clock / 10000, minute = clock / 100 % 100, second = clock % 100;
    if (!date_exists(date) || hour > 23 || minute > 59 || second > 59) return false;
    *microseconds = date_to_days(date) * MICROSECONDS_A_DAY + ((hour * 60 + minute) * 60 + second) * MICROSECONDS_A_SECOND;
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

bool moment_from_number(Decimal number, Moment *moment) {
    uint64_t whole;
    if (!to_whole(number, &whole)) return false;
    int digits = word_digit_count(whole);
    *moment = (Moment){.spelling = {.parts = digits == 8 ? PARTS_DAY : PARTS_SECOND, .has_date = true}};
    if (digits == 9 || digits == 13 || whole / 1000000000 == 1) {
        int64_t unit = digits == 13 ? 1000 : MICROSECONDS_A_SECOND;
        moment->microseconds = date_to_days((Date){1970, 1, 1}) * MICROSECONDS_A_DAY + (int64_t)whole * unit;
        return true;
    }
    return digits >= 8 && digits % 2 == 0 && from_calendar_digits(whole * powers_of_ten[14 - digits], &moment->microseconds);
}

static inline char *print_pair(char *out, unsigned number) {
    unsigned tens = number * 103 >> 10;
    out[0] = (char)('0' + tens);
    out[1] = (char)('0' + number - 10 * tens);
    return out + 2;
}

static inline char *print_marked_pair(char *out, char mark, unsigned number) {
    *out = mark;
    return print_pair(out + 1, number);
}

static char *print_date(char *out, int64_t days, Parts parts) {
    Date date = date_from_days(days);
    out = print_pair(print_pair(out, date.year / 100 % 100), date.year % 100);
    out = print_marked_pair(out, '-', date.month);
    return parts == PARTS_MONTH ? out : print_marked_pair(out, '-', date.day);
}

static char *print_fraction(char *out, unsigned nanoseconds, unsigned digits) {
    *out++ = '.';
    for (unsigned i = 9; i > 0; i--, nanoseconds /= 10) out[i - 1] = (char)('0' + nanoseconds % 10);
    return out + digits;
}

static char *print_zone(char *out, unsigned zone) {
    if (zone == ZONE_UTC) *out++ = 'Z';
    if (zone <= ZONE_UTC) return out;
    unsigned minutes = (zone - 2) / 2;
    return print_marked_pair(print_marked_pair(out, zone & 1 ? '-' : '+', minutes / 60), ':', minutes % 60);
}

char *moment_print(char *out, const Moment *moment) {
    Spelling spelling = moment->spelling;
    uint64_t local = (uint64_t)moment_local(moment);
    if (spelling.has_date) {
        out = print_date(out, (int64_t)(local / MICROSECONDS_A_DAY), (Parts)spelling.parts);
        if (spelling.parts < PARTS_MINUTE) return out;
        *out++ = 'T';
    }
    unsigned second = (unsigned)(local / MICROSECONDS_A_SECOND % SECONDS_A_DAY);
    out = print_marked_pair(print_pair(out, second / 3600), ':', second / 60 % 60);
    if (spelling.parts == PARTS_SECOND) out = print_marked_pair(out, ':', second % 60);
    if (spelling.fraction_digits) {
        unsigned nanoseconds = (unsigned)(local % MICROSECONDS_A_SECOND) * 1000 + moment->nanoseconds;
        out = print_fraction(out, nanoseconds, spelling.fraction_digits);
    }
    return print_zone(out, spelling.zone);
}
