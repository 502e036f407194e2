/* Reader: turns a block of a file into batches of good rows, and a report of all the others:
 *
 *     the format picks fields -> convert -> filter -> validate -> project
 *
 * Each worker has its own. It knows nothing of the blocks before, so its line numbers are the block's. */
#ifndef MRTOOL_INPUT_READ_READER_H
#define MRTOOL_INPUT_READ_READER_H

#include "mrtool/input/format.h"
#include "mrtool/value/column.h"

/* What the engine gets. It is valid only during the call. */
typedef struct {
    const Schema *schema;
    size_t count;
    const Text *keys;    /* NULL if there is no key; several columns have a NUL between each two */
    const Column *times; /* all are present */
    const Column *values, *kept;
    const Text *rows; /* if they pass through: all their fields, with a NUL between each two */
} Batch;

typedef void BatchSink(void *context, const Batch *batch);

/* What else a bad row might be. */
typedef enum { LIKENESS_NONE, LIKENESS_HEADER, LIKENESS_TITLE, LIKENESS_TOTAL } Likeness;

/* All zeros at first. Its lines count from 1. */
typedef struct {
    RowCounts counts;
    Error error; /* the one that ends the run, or else the first bad row */
    bool is_fatal;
    bool is_skippable; /* --skip-bad would pass it */
    bool is_first_row; /* no record came before it */
    Likeness likeness;
    Buffer rejects;
    uint64_t total_line; /* of the last record, if that is kept and opens with Total; else 0 */
    uint64_t fields_seen, other_elements;
    Schema schema; /* the layout's, with the kinds that open columns took; its columns lie in `arena` */
    Arena arena;
} Report;

/* All zeros at first. */
typedef struct {
    Cursor cursor;
    const Format *format; /* that the cursor's state is for */
    size_t cell_capacity;
    ARRAY(Field) fields; /* the layout's, with the kinds that open ones took */
    ARRAY(Column) columns;
    Report *report;
    Text keys[BATCH_ROWS], whole_rows[BATCH_ROWS];
} Reader;

/* `text` is whole records. Reading ends early if the report becomes fatal. */
void reader_read(Reader *reader, const Layout *layout, Text text, bool is_file_end, Report *report,
                 BatchSink *sink, void *context);
void reader_free(Reader *reader);
void report_free(Report *report);

#endif
