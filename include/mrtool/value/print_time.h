/* Printing times in ISO 8601. Each printer needs TIMESTAMP_ROOM bytes, and returns the end of the text. */
#ifndef MRTOOL_VALUE_PRINT_TIME_H
#define MRTOOL_VALUE_PRINT_TIME_H

#include "mrtool/value/timestamp.h"

/* The month that was printed last, which spares the calendar for its other days. All zeros at first. */
typedef struct {
    uint64_t first_day, day_count;
    uint64_t text; /* YYYY-MM- */
} PrintedMonth;

/* What follows the seconds: the fraction and the zone. Also mends a leap second. */
char *print_clock_suffix(char *out, Timestamp timestamp);

/* Turns numbers under 100, each in a byte with a free byte after it, into their two digits. */
static inline uint64_t digit_pairs(uint64_t numbers, uint64_t lanes) {
    uint64_t tens = numbers * 103 >> 10 & lanes * 15;
    return (numbers << 8) - tens * ((10 << 8) - 1);
}

HOT_INLINE PrintedMonth printed_month_of(uint64_t day) {
    Date date = date_from_days((int64_t)day);
    uint64_t digits =
        digit_pairs(date.year / 100 | date.year % 100 << 16 | (uint64_t)date.month << 32, 0x100010001);
    return (PrintedMonth){day - (date.day - 1), larger(days_in_common_month(date.month), date.day),
                          ((digits & UINT32_MAX) | digits >> 32 << 40) + load_word("0000-00-")};
}

HOT_INLINE char *print_date(char *out, uint64_t day, Parts parts, PrintedMonth *month) {
    if (UNLIKELY(day - month->first_day >= month->day_count)) *month = printed_month_of(day);
    store_word(out, month->text);
    store_word(out + 8, digit_pairs(day - month->first_day + 1, 1) + load_word("00T     "));
    if (LIKELY(parts >= PARTS_DAY)) return out + 10;
    if (parts == PARTS_QUARTER) {
        out[6] = (char)('1' + ((out[5] - '0') * 10 + out[6] - '1') / 3);
        out[5] = 'Q';
    }
    return out + (parts == PARTS_YEAR ? 4 : 7);
}

/* Writes hh:mm:ss. */
HOT_INLINE void print_clock(char *out, unsigned seconds) {
    unsigned minutes = seconds / 60, hours = seconds / 3600;
    uint64_t numbers = hours | (minutes - 60 * hours) << 24 | (uint64_t)(seconds - 60 * minutes) << 48;
    store_word(out, digit_pairs(numbers, 0x0001000001000001) + load_word("00:00:00"));
}

HOT_INLINE char *timestamp_print_next(char *out, const Timestamp *timestamp, PrintedMonth *month) {
    Spelling spelling = timestamp->spelling;
    Parts parts = spelling_parts(spelling);
    uint64_t local = (uint64_t)timestamp_local(timestamp);
    uint64_t day = 1; /* of a clock time alone, whose 24:00 must not print as that day's 00:00 */
    if (spelling_has_date(spelling)) {
        day = local / MICROSECONDS_A_DAY;
        out = print_date(out, day, parts, month);
        if (parts < PARTS_MINUTE) return out;
        out++;
    }
    print_clock(out, (unsigned)((local - day * MICROSECONDS_A_DAY) / MICROSECONDS_A_SECOND));
    out += parts == PARTS_SECOND ? 8 : 5;
    bool has_suffix = spelling_fraction_digits(spelling) || spelling_zone(spelling) || timestamp->nanoseconds;
    return has_suffix ? print_clock_suffix(
                            out, (Timestamp){timestamp->microseconds, timestamp->nanoseconds, spelling})
                      : out;
}

char *timestamp_print(char *out, const Timestamp *timestamp);

#endif
