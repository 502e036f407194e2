/* Timestamp: a time of the proleptic Gregorian calendar, or of a clock, with the spelling that it had. */
#ifndef MRTOOL_VALUE_TIMESTAMP_H
#define MRTOOL_VALUE_TIMESTAMP_H

#include "mrtool/value/decimal.h"

typedef enum { PARTS_YEAR, PARTS_QUARTER, PARTS_MONTH, PARTS_DAY, PARTS_MINUTE, PARTS_SECOND } Parts;

/* All that printing needs besides the instant. From the lowest bit up: the finest of Parts that was typed
 * (3 bits), whether there is a date (1), the digits of the fraction (4), and the zone (12). */
typedef uint32_t Spelling;

enum { SPELLING_BITS = 20, ZONE_NONE = 0, ZONE_UTC = 1, TIMESTAMP_ROOM = 64 };

static inline Spelling spelling_of(Parts parts, bool has_date, unsigned fraction_digits, unsigned zone) {
    return parts | (unsigned)has_date << 3 | fraction_digits << 4 | zone << 8;
}
static inline Parts spelling_parts(Spelling spelling) { return (Parts)(spelling & 7); }
static inline bool spelling_has_date(Spelling spelling) { return spelling & 8; }
static inline unsigned spelling_fraction_digits(Spelling spelling) { return spelling >> 4 & 15; }
static inline unsigned spelling_zone(Spelling spelling) { return spelling >> 8; }

/* A leap second lies within the last microsecond of its minute, from this many nanoseconds on. */
enum { LEAP_SECOND_START = 1000 };

typedef struct {
    int64_t microseconds; /* UTC, since 0000-03-01; a clock time alone lies on day 1. Always positive. */
    uint32_t nanoseconds; /* the rest */
    Spelling spelling;
} Timestamp;

#define MICROSECONDS_A_SECOND INT64_C(1000000)
#define SECONDS_A_DAY INT64_C(86400)
#define MICROSECONDS_A_DAY (SECONDS_A_DAY * MICROSECONDS_A_SECOND)

typedef struct {
    unsigned year, month, day;
} Date;

static inline unsigned zone_of(bool west, unsigned minutes) { return 2 + 2 * minutes + west; }

static inline int64_t zone_microseconds(unsigned zone) {
    if (LIKELY(zone <= ZONE_UTC)) return 0;
    int64_t minutes = (zone - 2) / 2;
    return (zone & 1 ? -minutes : minutes) * 60 * MICROSECONDS_A_SECOND;
}

/* The time that the clock on the wall showed. */
static inline int64_t timestamp_local(const Timestamp *timestamp) {
    return timestamp->microseconds + zone_microseconds(spelling_zone(timestamp->spelling));
}

static inline int timestamp_compare(const Timestamp *left, const Timestamp *right) {
    if (left->microseconds != right->microseconds) return left->microseconds < right->microseconds ? -1 : 1;
    return (left->nanoseconds > right->nanoseconds) - (left->nanoseconds < right->nanoseconds);
}

/* In a year that is no leap year. */
static inline unsigned days_in_common_month(unsigned month) {
    static const unsigned char lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1];
}

static inline bool date_exists(Date date) {
    if (date.year - 1 >= 9999 || date.month - 1 >= 12) return false;
    return LIKELY(date.day - 1 < days_in_common_month(date.month)) ||
           (date.month == 2 && date.day == 29 && date.year % 4 == 0 &&
            (date.year % 100 != 0 || date.year % 400 == 0));
}

/* Years are counted from March, which puts the leap day at a year's end. */
static inline int64_t date_to_days(Date date) {
    unsigned early = date.month < 3, year = date.year - early, month = date.month + 12 * early - 3;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + date.day - 1;
}

static inline Date date_from_days(int64_t days) {
    unsigned quarters = 4 * (unsigned)days + 3;
    unsigned century = quarters / 146097, quarters_in_century = quarters % 146097 | 3;
    unsigned day_of_year = quarters_in_century % 1461 / 4;
    /* The month in the upper half and the day in the lower, after Neri and Schneider. */
    unsigned month_and_day = 2141 * day_of_year + 197913, early = day_of_year >= 306;
    return (Date){.year = 100 * century + quarters_in_century / 1461 + early,
                  .month = (month_and_day >> 16) - 12 * early,
                  .day = (month_and_day & 0xFFFF) / 2141 + 1};
}

/* What a number counts, where it must be an instant. */
typedef enum {
    UNIT_NONE,     /* it need not be one */
    UNIT_ANY,      /* whatever time_unit_of() says of each */
    UNIT_CALENDAR, /* YYYYMMDD[hh[mm[ss]]] */
    UNIT_SECONDS,  /* since 1970, as are the others */
    UNIT_MILLISECONDS,
    UNIT_MICROSECONDS,
    UNIT_NANOSECONDS,
} TimeUnit;

/* The unit of an epoch of this length, or UNIT_NONE. */
TimeUnit epoch_unit_of(Decimal number);

/* UNIT_CALENDAR if the number is valid so, else the same. */
TimeUnit time_unit_of(Decimal number);

bool timestamp_from_number(Decimal number, TimeUnit unit, Timestamp *timestamp);

/* The midnight of `date`, and then the time that `clock` shows. */
static inline Timestamp timestamp_join(Timestamp date, Timestamp clock) {
    int64_t midnight = timestamp_local(&date) / MICROSECONDS_A_DAY * MICROSECONDS_A_DAY;
    clock.microseconds += midnight - MICROSECONDS_A_DAY;
    clock.spelling |= spelling_of(PARTS_YEAR, true, 0, ZONE_NONE);
    return clock;
}

#endif
