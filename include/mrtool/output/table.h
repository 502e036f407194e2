/* Table: lines up rows of tab-separated, escaped cells. The first rows are held back to set the widths. */
#ifndef MRTOOL_OUTPUT_TABLE_H
#define MRTOOL_OUTPUT_TABLE_H

#include "mrtool/base/buffer.h"
#include "mrtool/base/memory.h"

#include <locale.h>

typedef struct {
    size_t width;
    bool holds_text; /* else it is numbers, which align right */
} TableColumn;

typedef struct {
    ARRAY(TableColumn) columns;
    Buffer held;
    size_t held_rows;
    bool is_measured;
    locale_t utf8; /* widths must not depend on the caller's locale */
} Table;

void table_start(Table *table);
void table_free(Table *table);

/* Takes whole padded lines, the first ever being the header, and appends those that are ready. */
void table_add(Table *table, Text lines, Buffer *out);

/* Appends what is still held, and starts a new table. */
void table_end(Table *table, Buffer *out);

#endif
