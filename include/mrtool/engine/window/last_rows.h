/* LastRows: holds back the formatted rows of one key, and forgets all but the last few. */
#ifndef MRTOOL_ENGINE_WINDOW_LAST_ROWS_H
#define MRTOOL_ENGINE_WINDOW_LAST_ROWS_H

#include "mrtool/output/row.h"

typedef struct {
    uint64_t limit, count;
    RowWriter draft; /* where each row is formatted */
    Buffer lines;    /* packed */
    size_t start;    /* of the oldest that counts */
} LastRows;

void last_rows_start(LastRows *last, uint64_t limit, const OutputFormat *format);
void last_rows_free(LastRows *last);

/* Takes the row that is in the draft. */
void last_rows_take(LastRows *last);

/* Writes those that are held, at the key's end. */
void last_rows_write(LastRows *last, RowWriter *out);

#endif
