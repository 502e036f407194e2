/* Reader: turns a piece of a file into batches of good rows, and a report of all the others.
 * Each worker has its own. It knows nothing of the pieces before, so its line numbers are the piece's. */
#ifndef MRTOOL_INPUT_READER_H
#define MRTOOL_INPUT_READER_H

#include "mrtool/input/rows.h"

/* What a job gets. Every text is padded, and valid only during the call. */
typedef struct {
    const Schema *schema;
    size_t count;
    const Text *keys;    /* NULL if there is no key; several columns have a NUL between each two */
    const Value *times;  /* column c starts at c * BATCH_ROWS; all are present */
    const Value *values; /* likewise; some may be missing, but not all of a row's unless the job asked */
    const Text *texts;   /* if rows pass through: the value as typed, trimmed */
    const Text *rows;    /* and the whole row, with a NUL between each two fields */
} Batch;

typedef struct {
    uint64_t records;        /* rows read, good or not */
    uint64_t bad;            /* skipped as bad */
    uint64_t incomplete;     /* skipped for a missing time or value */
    uint64_t lacking;        /* skipped for lack of an attribute */
    uint64_t missing_values; /* in rows that were kept */
    uint64_t footers;
} Tally;

typedef struct {
    Tally tally;
    uint64_t line_count;
    Error error;         /* the one that ends the run, or else the first bad row */
    uint64_t error_line; /* from 0 */
    bool is_fatal;
    bool is_skippable; /* --skip-bad would pass it */
    Buffer rejects;
    uint64_t attributes_seen, other_elements;
    Schema schema; /* the layout's, with the kinds that open columns took; lives in `arena` */
    Arena arena;
} Report;

typedef struct {
    Picker picker;
    size_t column_capacity;
    Report *report;
    Text text;
    bool is_file_end;
    Text keys[BATCH_ROWS], whole_rows[BATCH_ROWS];
} Reader;

typedef struct {
    const Request *request;
    const Layout *layout;
    Text text; /* whole records */
    bool is_file_end;
} Piece;

typedef void BatchSink(void *context, const Batch *batch);

/* A reader and a report are all zeros at first. Reading ends early if the report becomes fatal. */
void reader_read(Reader *reader, const Piece *piece, Report *report, BatchSink *sink, void *context);
void reader_free(Reader *reader);
void report_free(Report *report);

/* Drops the rows of the current batch that are not good, and accounts for them. For the reader's own use. */
void reader_sift(Reader *reader);
void reader_locate_problem(Reader *reader, const char *at);

#endif
