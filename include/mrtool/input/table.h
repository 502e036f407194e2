/* Table: one reading of a file's sample, made with no knowledge of the job. Jobs are bound to this alone. */
#ifndef MRTOOL_INPUT_TABLE_H
#define MRTOOL_INPUT_TABLE_H

#include "mrtool/base/arena.h"
#include "mrtool/base/message.h"
#include "mrtool/input/options.h"
#include "mrtool/input/stats.h"

enum { SAMPLE_LINES = 1000, SAMPLE_SIZE = 1 << 20 };

typedef struct {
    char separator; /* SEPARATOR_BLANKS stands for runs of blanks and tabs */
    bool has_quotes;
} Dialect;

/* How the file is written. Its format's reader only follows this; no later row changes it. */
typedef struct {
    const Format *format;
    size_t width;
    size_t preamble_length; /* the bytes before the first record */
    RowCounts preamble;
    Text element; /* XML: the name of the records */

    /* Delimited text. */
    Dialect dialect;
    bool has_rules, has_frame;   /* lines of dashes; and also bars between the columns */
    bool has_spare_columns;      /* most rows end in empty fields past the width */
    char comment_marks[3];       /* each line that starts with one of these is a comment... */
    bool has_comments_off_width; /* ...and so is one of another width that starts with # or % */
    bool opens_with_comments;
    Text fields_comment;      /* the names in #Fields, if they come from there */
    const Text *passed_lines; /* the content of header lines, which are passed over when they come again */
    size_t passed_count;
    bool may_have_footer, may_have_total;
} Syntax;

typedef struct {
    Text text;     /* as typed */
    Text *fields;  /* padded and trimmed */
    size_t stored; /* how many of them are kept */
    size_t width;
    size_t filled_width; /* without the empty fields at its end */
} SampleRow;

typedef struct {
    SampleRow *items;
    size_t count;
} SampleRows;

/* What a column's sampled fields could be. Missing values count as nothing. */
typedef struct {
    size_t counts[KIND_CLOCK + 1]; /* numbers, dates and clock times */
    size_t near_numbers;           /* such as 18O.5, 12 kg, 10.0.0.1 or 2024-13-45 */
    size_t texts;
} ColumnType;

typedef struct {
    Syntax syntax;
    SampleRows names; /* lined up with the columns; several if the header has several lines */
    SampleRows rows;
    const ColumnType *types; /* for each column */
    bool has_header;         /* which rows that pass through keep */
    bool has_row_labels;     /* in the first column */
    bool is_whole;           /* the sample holds all of the file */

    /* For --explain. */
    uint64_t title_lines; /* up to and including the last title */
    size_t header_lines;
    char comment; /* as --comment would pin it, or 0 */

    /* How it differs from the other readings of its file. */
    const char *separator_flag; /* that chooses its separator */
    Text doubtful_line;         /* which may or may not be the header */
    uint64_t doubtful_line_number;
    bool is_fallback; /* it counts only if the flags rule out the others */
    bool yields;      /* it is no rival if it makes a bad row */
} Table;

/* The start of a file. */
typedef struct {
    Text text;     /* padded, from the first line that is not skipped; it holds the sample */
    bool is_whole; /* the file ends here, with a line end */
    const char *path;
    const char *encoding; /* that it was converted from, or NULL */
    uint64_t lines_above;
} Head;

/* The readings of one file that its sample bears out. */
typedef struct {
    const ReadOptions *options;
    Text sample;
    bool is_whole;
    ARRAY(Table) readings; /* none if the file holds no record and no header */
    Arena arena;
    Arena *lasting; /* the caller's, for what a Syntax points to */
} Description;

/* Counts from the end if `index` is negative. Empty if the row has no such field. */
Text sample_field(const SampleRow *row, int64_t index);

/* The first field of the column that is not empty. */
Text first_in_column(SampleRows rows, int64_t index);

/* Whether a row has `width` fields, empty ones at its end aside. */
static inline bool row_fits(const SampleRow *row, size_t width) {
    return row->filled_width <= width && width <= row->width;
}

static inline SampleRows rows_after(SampleRows rows, size_t count) {
    return count ? (SampleRows){rows.items + count, rows.count - count} : rows;
}

#endif
