/* Moving windows over one series, all served by one ring buffer.
 *
 *            oldest of the 7d window       oldest of the 3-row window
 *            v                             v
 *     ring [ 20 | 30 | 24 | 33 | 27 | 18 | 21 | 25 | 22 ]  <- newest
 *
 * Each window keeps an exact sum, so a row costs the same in a window of any size and leaves no trace.
 * The ring grows to the rows that the widest window really holds. */
#ifndef MRTOOL_VALUE_WINDOW_H
#define MRTOOL_VALUE_WINDOW_H

#include "mrtool/value/average.h"
#include "mrtool/value/timestamp.h"

typedef enum {
    SPAN_ROWS,
    SPAN_ELAPSED,  /* between instants */
    SPAN_ON_CLOCK, /* between times as typed, so that summer time adds no day */
} SpanUnit;

typedef struct {
    SpanUnit unit;
    int64_t length; /* rows or microseconds; positive */
    Text name;      /* as typed: 20, 7d */
} Span;

typedef struct {
    Span span;
    Average average; /* of the last `average.count` rows */
    Arena arena;     /* for the sum's wide form */
} Window;

typedef struct {
    Window *windows;
    size_t window_count;
    Decimal *values;       /* the ring; row n is at n & (capacity - 1) */
    Timestamp *timestamps; /* beside it, if `is_timed` */
    bool is_timed;
    size_t capacity;
    uint64_t pushed; /* rows so far */
} Windows;

/* Reads 20, 90s, 15m, 6h, 7d or 2w. */
bool span_read(Text text, Span *span);
bool spans_need_times(const Span *spans, size_t count);

void windows_start(Windows *windows, const Span *spans, size_t count);
void windows_clear(Windows *windows);
void windows_free(Windows *windows);

/* Room in the ring for the next rows: at least one, and at most as many as are wanted. */
typedef struct {
    Decimal *values;
    Timestamp *timestamps; /* NULL unless a window is a span of time */
    size_t count;
} Vacancy;

Vacancy windows_vacancy(Windows *windows, size_t wanted);

/* Moves over the `count` rows that were put in the vacancy. For each row in turn it writes the average of
 * each window, which stays valid as long as `arena` does. */
void windows_advance(Windows *windows, size_t count, Average *averages, Arena *arena);

#endif
