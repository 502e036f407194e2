/* RowPrinter: writes the rows that a series has worked out. Each is its key, its times, its kept columns and
 * its results; or, if rows pass through, the row as typed and its result. */
#ifndef MRTOOL_ENGINE_WINDOW_ROW_PRINTER_H
#define MRTOOL_ENGINE_WINDOW_ROW_PRINTER_H

#include "mrtool/engine/window/last_rows.h"
#include "mrtool/engine/window/series.h"

typedef struct {
    const Query *query;
    const Schema *schema;
    RowCodec codec;
    size_t result_count, width; /* cells in a row: its results, and all but its key */
    size_t capacity;            /* rows that are printed at once */
    Cell *cells;
    size_t *kept_values; /* for each kept column, the value that it is also read as, or SIZE_MAX */
    Arena arena;
    uint64_t key_count;
} RowPrinter;

void row_printer_start(RowPrinter *printer, const Query *query, const Schema *schema);
void row_printer_free(RowPrinter *printer);

static inline Text key_of_row(const Slice *slice, const DoneRow *row) {
    return slice_is_partial(slice) ? buffer_text(&slice->key) : slice->groups.items[row->group].key;
}

/* `last` is NULL unless only each key's last rows are wanted. */
void row_printer_write(RowPrinter *printer, const Slice *slice, const DoneRow *rows, const Result *results,
                       size_t count, LastRows *last, RowWriter *out);

#endif
