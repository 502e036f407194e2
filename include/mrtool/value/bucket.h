/* TimeBucket: a unit that times are cut down to, on the clock as it was typed. */
#ifndef MRTOOL_VALUE_BUCKET_H
#define MRTOOL_VALUE_BUCKET_H

#include "mrtool/value/timestamp.h"

typedef struct {
    int64_t length; /* in microseconds; 0 for months, quarters and years */
    Parts parts;    /* the finest that is printed */
} TimeBucket;

/* Reads year, quarter, month, week, day, hour, minute, second, or a span that divides a day, such as 5m. */
bool bucket_read(Text text, TimeBucket *bucket);

static inline bool bucket_is_under_a_day(TimeBucket bucket) { return bucket.parts > PARTS_DAY; }

/* A clock time alone has only buckets under a day. */
HOT_INLINE Timestamp bucket_start(TimeBucket bucket, const Timestamp *time) {
    static const unsigned char months[] = {[PARTS_YEAR] = 12, [PARTS_QUARTER] = 3, [PARTS_MONTH] = 1};
    const int64_t since_monday = 2 * MICROSECONDS_A_DAY; /* at the origin */
    int64_t start = timestamp_local(time);
    if (bucket.length) {
        start -= (start + since_monday) % bucket.length;
    } else {
        Date date = date_from_days(start / MICROSECONDS_A_DAY);
        start = date_to_days((Date){date.year, date.month - (date.month - 1) % months[bucket.parts], 1}) *
                MICROSECONDS_A_DAY;
    }
    unsigned zone = bucket_is_under_a_day(bucket) ? spelling_zone(time->spelling) : ZONE_NONE;
    return (Timestamp){start - zone_microseconds(zone), 0,
                       spelling_of(bucket.parts, spelling_has_date(time->spelling), 0, zone)};
}

/* Reads a count and then s, m, h, d or w as microseconds, and says which of those letters it was. */
bool duration_read(Text text, int64_t *microseconds, char *unit);

#endif
