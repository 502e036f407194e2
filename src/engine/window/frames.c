#include "mrtool/engine/window/frames.h"

static size_t find_row_windows(const Series *series, const Frame *frame, const RowRange *keys, size_t count,
                               RowRange *ranges) {
    uint64_t length = (uint64_t)frame->length, before = series->query->is_centered ? length / 2 : length - 1,
             after = length - 1 - before;
    uint64_t row = series->done, available = series_available(series);
    for (size_t i = 0; i < count; i++, row++)
        ranges[i] =
            (RowRange){row - smaller(before, row - keys[i].start), smaller(row + after + 1, keys[i].end)};
    while (count && ranges[count - 1].end > available) count--;
    return count;
}

static inline int64_t reading_of(const Frame *frame, const Timestamp *instant) {
    return frame->unit == FRAME_ELAPSED ? instant->microseconds : timestamp_local(instant);
}

/* How an instant lies to a bound that has `nanoseconds` after its microseconds: negative, zero
 * or positive. */
static inline int compare_to_bound(const Frame *frame, const Timestamp *instant, int64_t bound,
                                   uint32_t nanoseconds) {
    return timestamp_compare(&(Timestamp){reading_of(frame, instant), instant->nanoseconds, 0},
                             &(Timestamp){bound, nanoseconds, 0});
}

/* Extends a centred window over the rows up to its bound. False if the slice ends first. */
static bool reach_ahead(Series *series, const Frame *frame, Timestamp now, uint64_t key_end,
                        RowRange *window) {
    int64_t bound = reading_of(frame, &now) + frame->length / 2;
    for (; window->end < key_end; window->end++) {
        if (window->end == series_available(series)) return false;
        if (window->end >= series->loaded)
            series_load(series, smaller(window->end + ROWS_AT_ONCE, series_available(series)));
        if (compare_to_bound(frame, &series->instants[window->end & (series->capacity - 1)], bound,
                             now.nanoseconds) > 0)
            break;
    }
    return true;
}

static size_t find_time_windows(Series *series, const Frame *frame, RowRange window, const RowRange *keys,
                                size_t count, RowRange *ranges) {
    const bool is_centered = series->query->is_centered;
    const int64_t reach = is_centered ? frame->length / 2 : frame->length;
    uint64_t row = series->done;
    for (size_t i = 0; i < count; i++, row++) {
        const Timestamp *instants = series->instants, now = instants[row & (series->capacity - 1)];
        int64_t bound = frame->unit == FRAME_MONTHS ? months_earlier(timestamp_local(&now), frame->length)
                                                    : reading_of(frame, &now) - reach;
        window = (RowRange){larger(window.start, keys[i].start), larger(window.end, row + 1)};
        while (compare_to_bound(frame, &instants[window.start & (series->capacity - 1)], bound,
                                now.nanoseconds) <= 0)
            window.start++;
        if (is_centered && !reach_ahead(series, frame, now, keys[i].end, &window)) return i;
        ranges[i] = window;
    }
    return count;
}

size_t find_windows(Series *series, const Frame *frame, RowRange before, const RowRange *keys, size_t count,
                    RowRange *ranges) {
    return frame_is_timed(frame) ? find_time_windows(series, frame, before, keys, count, ranges)
                                 : find_row_windows(series, frame, keys, count, ranges);
}

bool window_is_full(const Frame *frame, bool is_centered, RowRange window, RowRange key) {
    if (frame_is_timed(frame)) return window.start > key.start && (!is_centered || window.end < key.end);
    return frame->unit == FRAME_ALL || window.end - window.start == (uint64_t)frame->length;
}
