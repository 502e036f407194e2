#include "mrtool/value/frame.h"

#include "mrtool/value/bucket.h"

static bool read_months(Text text, Text suffix, uint64_t months_in_unit, Frame *frame) {
    uint64_t count;
    if (text.length <= suffix.length || !text_equal(text_after(text, text.length - suffix.length), suffix) ||
        !text_to_count((Text){text.bytes, text.length - suffix.length}, INT32_MAX, &count) || count == 0)
        return false;
    *frame = (Frame){FRAME_MONTHS, (int64_t)(count * months_in_unit), text};
    return true;
}

bool frame_read(Text text, Frame *frame) {
    uint64_t rows;
    char unit;
    *frame = (Frame){FRAME_ALL, INT64_MAX, text};
    if (text_equal(text, TEXT("all")) || read_months(text, TEXT("mo"), 1, frame) ||
        read_months(text, TEXT("y"), 12, frame))
        return true;
    if (duration_read(text, &frame->length, &unit)) {
        frame->unit = unit == 'd' || unit == 'w' ? FRAME_ON_CLOCK : FRAME_ELAPSED;
        return true;
    }
    if (!text_to_count(text, INT64_MAX, &rows)) return false;
    *frame = (Frame){FRAME_ROWS, (int64_t)rows, text};
    return rows > 0;
}

int64_t months_earlier(int64_t microseconds, int64_t months) {
    Date date = date_from_days(microseconds / MICROSECONDS_A_DAY);
    int64_t month = (int64_t)date.year * 12 + date.month - 1 - months;
    if (month < 12) return 0;
    date = (Date){(unsigned)(month / 12), (unsigned)(month % 12) + 1, date.day};
    while (!date_exists(date)) date.day--;
    return date_to_days(date) * MICROSECONDS_A_DAY + microseconds % MICROSECONDS_A_DAY;
}
