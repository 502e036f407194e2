/* Rows: a batch of records on its way from a scanner to a job, column by column.
 *
 * A *picker* (one for each format) finds the fields of the job's columns; conversion reads them as
 * numbers and times; the reader then sifts out the rows that are not good. */
#ifndef MRTOOL_INPUT_ROWS_H
#define MRTOOL_INPUT_ROWS_H

#include "mrtool/input/layout.h"
#include "mrtool/input/scanner.h"
#include "mrtool/input/xml.h"

/* Small enough for a batch of a few columns to stay in the first-level cache. */
enum { BATCH_ROWS = 256 };

typedef enum {
    ROW_GOOD,
    ROW_DOUBTFUL, /* a field is missing or flawed, or the line may be one to pass over */
    ROW_LACKS_ATTRIBUTE,
    ROW_OFF_WIDTH,
    ROW_STRAY_QUOTE,
    ROW_BROKEN_TAG,
    ROW_CUT_TAG,     /* broken by the end of the input */
    ROW_SPANS_LINES, /* in input that was split at line ends */
} Verdict;

typedef struct {
    size_t count;
    bool needs_sifting;           /* some verdict is not ROW_GOOD */
    uint8_t verdicts[BATCH_ROWS]; /* each a Verdict */
    uint32_t records[BATCH_ROWS]; /* the picker's own number for each row's record */
    Text *fields;                 /* column c of the schema starts at c * BATCH_ROWS; padded, with blanks */
    Value *values;                /* likewise, for the columns that are not text */
    Arena arena;                  /* for texts made for this batch */
} Rows;

static inline void rows_judge(Rows *rows, size_t row, Verdict verdict) {
    if (rows->verdicts[row] < verdict) rows->verdicts[row] = (uint8_t)verdict;
    rows->needs_sifting = true;
}

typedef struct {
    const Layout *layout;
    const Request *request;
    Rows rows;
    uint64_t line_count; /* of what has been scanned */
    Stop stop;           /* why no more rows come, if the text is not at its end... */
    const char *stop_at; /* ...and where */

    /* Delimited text. */
    Scanner scanner;
    size_t next_record, next_field, next_stray; /* in the scanner's window */
    uint32_t ends[BATCH_ROWS]; /* the field after each row's last; if loose, the row's field */

    /* XML. */
    XmlScanner xml;
    Text elements[BATCH_ROWS];
    uint64_t attributes_seen; /* bit c: some record had column c (the last bit stands for all further ones) */
} Picker;

/* Each `next` fills the picker's rows, and returns false when there are no more. */
void delimited_start(Picker *picker, Text text);
bool delimited_next(Picker *picker);
void xml_start(Picker *picker, Text text);
bool xml_next(Picker *picker);

/* The number of fields in a record, less those at its end that are empty and may be ignored. */
size_t delimited_width(const Picker *picker, size_t record);

/* A record's fields as typed but unquoted, with a NUL between each two. */
Text delimited_whole_row(Picker *picker, size_t record);

static inline uint64_t attribute_bit(size_t column) { return (uint64_t)1 << smaller(column, 63); }

#endif
