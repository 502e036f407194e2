/* RowCounts: where every line of the input went. Each is a record, a bad row, or passed over for a reason. */
#ifndef MRTOOL_INPUT_STATS_H
#define MRTOOL_INPUT_STATS_H

#include "mrtool/base/buffer.h"

typedef enum {
    SKIP_NONE,
    SKIP_HEADER,
    SKIP_TITLE,
    SKIP_COMMENT,
    SKIP_BLANK,
    SKIP_FRAME,
    SKIP_FOOTER,
    SKIP_BY_FLAG,
    SKIP_CONTINUATION, /* a record's lines after its first */
    SKIP_MARKUP,
    SKIP_REASONS,
} SkipReason;

typedef struct {
    uint64_t lines;
    uint64_t records, bad, skipped[SKIP_REASONS];

    /* A record is one row, unless it is a line of loose numbers. */
    uint64_t rows;           /* read, good or bad */
    uint64_t left_out;       /* by a condition */
    uint64_t incomplete;     /* skipped for a missing time or value */
    uint64_t lacking;        /* skipped for lack of an attribute */
    uint64_t missing_values; /* in rows that were kept */
    uint64_t odd_comments;   /* in a file that does not open with any */
} RowCounts;

void row_counts_add(RowCounts *total, const RowCounts *more);

static inline uint64_t rows_skipped(const RowCounts *counts) {
    return counts->bad + counts->incomplete + counts->lacking;
}

/* As in "8 lines: 5 records, 1 header, 2 comments". */
void row_counts_print(const RowCounts *counts, Buffer *out);

static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

#endif
