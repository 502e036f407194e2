/* Series: moving windows over rows in order, all served by one ring buffer.
 *
 *            start of the 7d window        start of the 3-row window
 *            v                             v
 *     ring [ 20 | 30 | 24 | 33 | 27 | 18 | 21 | 25 | 22 ]  <- newest
 *
 * The rows of many keys pass through it one after another, and no window reaches from one key into the next.
 * The ring grows to the rows that the widest window really holds. A centred window makes a row wait for later
 * ones. */
#ifndef MRTOOL_ENGINE_WINDOW_SERIES_H
#define MRTOOL_ENGINE_WINDOW_SERIES_H

#include "mrtool/engine/query.h"
#include "mrtool/engine/sort/row_codec.h"
#include "mrtool/engine/sort/slice.h"

/* Rows are worked on so many at a time, so that each function is called once for them all. */
enum { ROWS_AT_ONCE = 128 };

typedef struct {
    const Query *query;
    RowCodec codec;
    TimeUnit unit;
    size_t value_count, cell_count;
    bool is_timed;

    /* The ring. Row n is at n & (capacity - 1). */
    size_t capacity;
    Value **values; /* for each value column */
    Text **texts;   /* likewise, if they are text */
    Timestamp *instants;
    SortEntry *waiting; /* rows of earlier slices that are not done, with blobs of their own */
    uint64_t loaded, done;

    /* The slice being worked on. */
    const Slice *slice;
    uint64_t first_row;
    size_t group;                /* that holds row `done` */
    uint64_t key_start, key_end; /* its rows; the end is UINT64_MAX while it is not known */

    RowRange *windows;     /* for each frame, that of the last row that is done */
    RowRange *ranges;      /* for each frame, those of the rows being worked on */
    void **states;         /* for each cell */
    bool are_states_stale; /* they do not hold those windows */
} Series;

/* A row that is done. */
typedef struct {
    SortEntry entry;
    uint32_t group;      /* of its slice */
    uint32_t rows_after; /* in its key, as far as is known */
    bool starts_key, is_shown;
} DoneRow;

void series_start(Series *series, const Query *query, const Schema *schema);
void series_free(Series *series);

void series_enter_slice(Series *series, const Slice *slice);

/* Works out up to `most` more rows, and returns how many; 0 once the slice allows no more. Each has
 * `cell_count` results, which stay valid as long as the slice and `arena` do. */
size_t series_advance(Series *series, size_t most, DoneRow *rows, Result *results, Arena *arena);

/* Keeps what the next slice of the same key will need. */
void series_leave_slice(Series *series);

/* Whether the next slice of a key is long enough to be worth starting afresh from the rows in the windows. */
bool series_can_hand_over(const Series *series, const Slice *slice);

/* Readies `other` to work that slice out, and passes over its rows. */
void series_hand_over(Series *series, const Slice *slice, Series *other);

/* For frames.c: makes the ring hold the rows up to `end`. */
void series_load(Series *series, uint64_t end);

static inline uint64_t series_available(const Series *series) {
    return series->first_row + series->slice->rows.count;
}

#endif
