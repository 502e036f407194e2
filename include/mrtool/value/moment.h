/* Moment: a time of the proleptic Gregorian calendar, or of a clock, with the spelling that it was typed in. */
#ifndef MRTOOL_VALUE_MOMENT_H
#define MRTOOL_VALUE_MOMENT_H

#include "mrtool/value/decimal.h"

typedef enum { PARTS_MONTH, PARTS_DAY, PARTS_MINUTE, PARTS_SECOND } Parts;

/* All that printing needs besides the instant, in SPELLING_BITS bits. */
typedef union {
    struct {
        unsigned parts : 2; /* the finest of Parts that was typed */
        unsigned has_date : 1;
        unsigned fraction_digits : 4;
        unsigned zone : 12; /* ZONE_NONE, ZONE_UTC, or from zone_of() */
    };
    uint32_t bits;
} Spelling;

enum { SPELLING_BITS = 19, ZONE_NONE = 0, ZONE_UTC = 1, MOMENT_ROOM = 48 };

typedef struct {
    int64_t microseconds; /* UTC, since 0000-03-01; a clock time alone lies on day 1. Always positive. */
    uint32_t nanoseconds; /* the rest, under 1000 */
    Spelling spelling;
} Moment;

#define MICROSECONDS_A_SECOND INT64_C(1000000)
#define SECONDS_A_DAY INT64_C(86400)
#define MICROSECONDS_A_DAY (SECONDS_A_DAY * MICROSECONDS_A_SECOND)

typedef struct {
    unsigned year, month, day;
} Date;

static inline unsigned zone_of(bool west, unsigned minutes) { return 2 + 2 * minutes + west; }

static inline int64_t zone_microseconds(unsigned zone) {
    int64_t minutes = zone <= ZONE_UTC ? 0 : (zone - 2) / 2;
    return (zone & 1 ? -minutes : minutes) * 60 * MICROSECONDS_A_SECOND;
}

/* The time that the clock on the wall showed. */
static inline int64_t moment_local(const Moment *moment) {
    return moment->microseconds + zone_microseconds(moment->spelling.zone);
}

static inline int moment_compare(const Moment *left, const Moment *right) {
    if (left->microseconds != right->microseconds) return left->microseconds < right->microseconds ? -1 : 1;
    return (left->nanoseconds > right->nanoseconds) - (left->nanoseconds < right->nanoseconds);
}

static inline bool date_exists(Date date) {
    static const unsigned char longest[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (date.year - 1 >= 9999 || date.month - 1 >= 12 || date.day - 1 >= longest[date.month - 1]) return false;
    return LIKELY(date.month * 32 + date.day != 2 * 32 + 29) ||
           (date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0));
}

/* Years are counted from March, which puts the leap day at a year's end. */
static inline int64_t date_to_days(Date date) {
    unsigned early = date.month < 3, year = date.year - early, month = date.month + 12 * early - 3;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + date.day - 1;
}

Date date_from_days(int64_t days);

/* Reads a whole number as YYYYMMDD[hh[mm[ss]]], or as epoch seconds or milliseconds. */
bool moment_from_number(Decimal number, Moment *moment);

/* ISO 8601. Needs MOMENT_ROOM bytes. */
char *moment_print(char *out, const Moment *moment);

#endif
