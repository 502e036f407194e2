/* Frame: how far a moving window reaches from a row. */
#ifndef MRTOOL_VALUE_FRAME_H
#define MRTOOL_VALUE_FRAME_H

#include "mrtool/value/timestamp.h"

typedef enum {
    FRAME_ROWS,
    FRAME_ALL,      /* every row so far */
    FRAME_ELAPSED,  /* between instants */
    FRAME_ON_CLOCK, /* between times as typed, so that summer time adds no day */
    FRAME_MONTHS,   /* likewise, by the calendar */
} FrameUnit;

typedef struct {
    FrameUnit unit;
    int64_t length; /* rows, microseconds or months; positive */
    Text name;      /* as typed: 20, 7d */
} Frame;

/* Rows are numbered from the first that a window operator ever saw, so numbers run on from key to key. */
typedef struct {
    uint64_t start, end;
} RowRange;

/* Reads 20, 90s, 15m, 6h, 7d, 2w, 3mo, 1y or all. */
bool frame_read(Text text, Frame *frame);

static inline bool frame_is_timed(const Frame *frame) { return frame->unit >= FRAME_ELAPSED; }

/* The same time of day so many months before, on the month's last day if it has no such day. 0 before
 * year 1. */
int64_t months_earlier(int64_t microseconds, int64_t months);

#endif
