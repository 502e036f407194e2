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
Timestamp bucket_start(TimeBucket bucket, const Timestamp *time);

/* Reads a count and then s, m, h, d or w as microseconds, and says which of those letters it was. */
bool duration_read(Text text, int64_t *microseconds, char *unit);

#endif
