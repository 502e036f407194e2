#include "mrtool/value/window.h"

#include "mrtool/base/memory.h"

enum { ROWS_AT_ONCE = 128 };

bool span_read(Text text, Span *span) {
    static const struct {
        char letter;
        SpanUnit unit;
        int64_t seconds;
    } units[] = {{'s', SPAN_ELAPSED, 1},
                 {'m', SPAN_ELAPSED, 60},
                 {'h', SPAN_ELAPSED, 3600},
                 {'d', SPAN_ON_CLOCK, SECONDS_A_DAY},
                 {'w', SPAN_ON_CLOCK, 7 * SECONDS_A_DAY}};
    *span = (Span){.unit = SPAN_ROWS, .length = 1, .name = text};
    for (size_t i = 0; text.length && i < COUNT_OF(units); i++) {
        if (text_end(text)[-1] == units[i].letter)
            *span = (Span){units[i].unit, units[i].seconds * MICROSECONDS_A_SECOND, text};
    }
    text.length -= span->unit != SPAN_ROWS;
    uint64_t count;
    if (!text_to_count(text, (uint64_t)(INT64_MAX / span->length), &count) || count == 0) return false;
    span->length *= (int64_t)count;
    return true;
}

bool spans_need_times(const Span *spans, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (spans[i].unit != SPAN_ROWS) return true;
    }
    return false;
}

void windows_start(Windows *windows, const Span *spans, size_t count) {
    *windows = (Windows){.windows = allocate_zeroed(count, sizeof(Window)),
                         .window_count = count,
                         .is_timed = spans_need_times(spans, count)};
    for (size_t i = 0; i < count; i++) windows->windows[i].span = spans[i];
}

void windows_clear(Windows *windows) {
    windows->pushed = 0;
    for (size_t i = 0; i < windows->window_count; i++) {
        Average *average = &windows->windows[i].average;
        if (sum_is_wide(&average->sum)) arena_reset(&windows->windows[i].arena);
        *average = (Average){0};
    }
}

void windows_free(Windows *windows) {
    for (size_t i = 0; i < windows->window_count; i++) arena_free(&windows->windows[i].arena);
    free(windows->windows);
    free(windows->values);
    free(windows->timestamps);
}

/* With the old half repeated in the new one, every row is found under the new mask too. */
static void *doubled(void *ring, size_t size) {
    char *bytes = reallocate(ring, 2 * size);
    memcpy(bytes + size, bytes, size);
    return bytes;
}

static void grow_ring(Windows *windows) {
    if (windows->capacity == 0) {
        windows->capacity = 2 * (size_t)ROWS_AT_ONCE;
        windows->values = allocate_zeroed(windows->capacity, sizeof(Decimal));
        if (windows->is_timed) windows->timestamps = allocate_zeroed(windows->capacity, sizeof(Timestamp));
        return;
    }
    windows->values = doubled(windows->values, windows->capacity * sizeof(Decimal));
    if (windows->is_timed)
        windows->timestamps = doubled(windows->timestamps, windows->capacity * sizeof(Timestamp));
    windows->capacity *= 2;
}

static inline bool has_expired(const Span *span, const Timestamp *oldest, const Timestamp *newest) {
    int64_t age = span->unit == SPAN_ON_CLOCK ? timestamp_local(newest) - timestamp_local(oldest)
                                              : newest->microseconds - oldest->microseconds;
    return age - (newest->nanoseconds < oldest->nanoseconds) >= span->length;
}

Vacancy windows_vacancy(Windows *windows, size_t wanted) {
    uint64_t held = 0;
    for (size_t i = 0; i < windows->window_count; i++) held = larger(held, windows->windows[i].average.count);
    if (held + ROWS_AT_ONCE > windows->capacity) grow_ring(windows);
    size_t next = windows->pushed & (windows->capacity - 1);
    return (Vacancy){windows->values + next, windows->is_timed ? windows->timestamps + next : NULL,
                     smaller(smaller(wanted, ROWS_AT_ONCE), windows->capacity - next)};
}

static void report_wide(Window *window, Average *average, Arena *arena) {
    if (sum_narrow(&window->average.sum)) arena_reset(&window->arena);
    average->sum = sum_copy(&window->average.sum, arena);
}

HOT_FUNCTION static void advance_window(const Windows *windows, Window *window, size_t row_count,
                                        Average *out, Arena *arena) {
    const Decimal *values = windows->values;
    const Timestamp *timestamps = windows->timestamps;
    const size_t mask = windows->capacity - 1, stride = windows->window_count;
    const Span span = window->span;
    Sum *sum = &window->average.sum;
    uint64_t oldest = windows->pushed - window->average.count, end = windows->pushed + row_count;
    for (uint64_t row = windows->pushed; row < end; row++, out += stride) {
        for (;
             span.unit == SPAN_ROWS ? row - oldest >= (uint64_t)span.length
                                    : has_expired(&span, &timestamps[oldest & mask], &timestamps[row & mask]);
             oldest++) {
            sum_add(sum, decimal_negated(values[oldest & mask]), &window->arena);
        }
        sum_add(sum, values[row & mask], &window->arena);
        *out = (Average){{.coefficient = sum->coefficient, .exponent = sum->exponent}, row + 1 - oldest};
        if (UNLIKELY(sum_is_wide(sum))) report_wide(window, out, arena);
    }
    window->average.count = end - oldest;
}

void windows_advance(Windows *windows, size_t count, Average *averages, Arena *arena) {
    for (size_t i = 0; i < windows->window_count; i++)
        advance_window(windows, &windows->windows[i], count, averages + i, arena);
    windows->pushed += count;
}
