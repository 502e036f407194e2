#include "mrtool/value/bucket.h"

bool duration_read(Text text, int64_t *microseconds, char *unit) {
    static const char units[] = "smhdw";
    static const int64_t seconds[] = {1, 60, 3600, SECONDS_A_DAY, 7 * SECONDS_A_DAY};
    const char *found = text.length ? memchr(units, text_end(text)[-1], COUNT_OF(seconds)) : NULL;
    if (!found) return false;
    int64_t length = seconds[found - units] * MICROSECONDS_A_SECOND;
    uint64_t count;
    if (!text_to_count((Text){text.bytes, text.length - 1}, (uint64_t)(INT64_MAX / length), &count))
        return false;
    *microseconds = (int64_t)count * length;
    *unit = *found;
    return count > 0;
}

bool bucket_read(Text text, TimeBucket *bucket) {
    static const char *const calendar_names[] = {
        [PARTS_YEAR] = "year", [PARTS_QUARTER] = "quarter", [PARTS_MONTH] = "month"};
    static const char *const spans[][2] = {
        {"week", "1w"}, {"day", "1d"}, {"hour", "1h"}, {"minute", "1m"}, {"second", "1s"}};
    for (Parts parts = PARTS_YEAR; parts <= PARTS_MONTH; parts++) {
        *bucket = (TimeBucket){0, parts};
        if (text_equal_ignoring_case(text, text_of(calendar_names[parts]))) return true;
    }
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        if (text_equal_ignoring_case(text, text_of(spans[i][0]))) text = text_of(spans[i][1]);
    }
    char unit;
    if (!duration_read(text, &bucket->length, &unit)) return false;
    bucket->parts = unit == 's' ? PARTS_SECOND : PARTS_MINUTE;
    if (bucket->length >= MICROSECONDS_A_DAY) bucket->parts = PARTS_DAY;
    return MICROSECONDS_A_DAY % bucket->length == 0 || text_equal(text, TEXT("1w"));
}
