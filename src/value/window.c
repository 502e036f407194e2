#include "mrtool/value/window.h"

#include "mrtool/base/memory.h"

bool span_read(Text text, Span *span) {
    static const struct {
        char letter;
        SpanUnit unit;
        int64_t seconds;
    } units[] = {{'s', SPAN_ELAPSED, 1}, {'m', SPAN_ELAPSED, 60}, {'h', SPAN_ELAPSED, 3600},
                 {'d', SPAN_ON_CLOCK, SECONDS_A_DAY}, {'w', SPAN_ON_CLOCK, 7 * SECONDS_A_DAY}};
    *span = (Span){.unit = SPAN_ROWS, .length = 1, .name = text};
    for (size_t i = 0; text.length && i < COUNT_OF(units); i++) {
        if (text_end(text)[-1] == units[i].letter) *span = (Span){units[i].unit, units[i].seconds * MICROSECONDS_A_SECOND, text};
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
    *windows = (Windows){.windows = allocate_zeroed(count, sizeof(Window)), .window_count = count,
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
    free(windows->moments);
}

/* With the old half repeated in the new one, every row is found under the new mask too. */
static void *doubled(void *ring, size_t size) {
    char *bytes = reallocate(ring, 2 * size);
    memcpy(bytes + size, bytes, size);
    return bytes;
}

static void grow_ring(Windows *windows) {
    if (windows->capacity == 0) {
        windows->capacity = 8;
        windows->values = allocate_zeroed(windows->capacity, sizeof(Decimal));
        if (windows->is_timed) windows->moments = allocate_zeroed(windows->capacity, sizeof(Moment));
        return;
    }
    windows->values = doubled(windows->values, windows->capacity * sizeof(Decimal));
    if (windows->is_timed) windows->moments = doubled(windows->moments, windows->capacity * sizeof(Moment));
    windows->capacity *= 2;
}

static inline bool has_expired(const Span *span, const Moment *oldest, const Moment *newest) {
    int64_t age = span->unit == SPAN_ON_CLOCK ? moment_local(newest) - moment_local(oldest)
                                              : newest->microseconds - oldest->microseconds;
    return age - (newest->nanoseconds < oldest->nanoseconds) >= span->length;
}

/* Drops the rows that the arrival of `newest` pushes out. */
static inline void expire(const Windows *windows, Window *window, const Moment *newest) {
    Average *average = &window->average;
    for (; average->count; average->count--) {
        size_t oldest = (windows->pushed - average->count) & (windows->capacity - 1);
        if (window->span.unit == SPAN_ROWS ? average->count < (uint64_t)window->span.length
                                           : !has_expired(&window->span, &windows->moments[oldest], newest)) {
            return;
        }
        Decimal leaving = decimal_negated(windows->values[oldest]);
        sum_add(&average->sum, &leaving, &window->arena);
    }
}

static void report_wide(Window *window, Average *average, Arena *arena) {
    if (sum_narrow(&window->average.sum)) arena_reset(&window->arena);
    average->sum = sum_copy(&window->average.sum, arena);
}

void windows_push(Windows *windows, const Decimal *value, const Moment *moment, Average *averages, Arena *arena) {
    uint64_t held = 0;
    for (size_t i = 0; i < windows->window_count; i++) {
        Window *window = &windows->windows[i];
        expire(windows, window, moment);
        sum_add(&window->average.sum, value, &window->arena);
        averages[i].count = ++window->average.count;
        averages[i].sum.coefficient = window->average.sum.coefficient;
        averages[i].sum.exponent = window->average.sum.exponent;
        if (UNLIKELY(sum_is_wide(&window->average.sum))) report_wide(window, &averages[i], arena);
        held = larger(held, window->average.count);
    }
    if (UNLIKELY(held > windows->capacity)) grow_ring(windows);
    size_t newest = windows->pushed++ & (windows->capacity - 1);
    windows->values[newest] = *value;
    if (windows->is_timed) windows->moments[newest] = *moment;
}
