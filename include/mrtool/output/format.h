/* OutputFormat: how rows are written, and what their columns are called. */
#ifndef MRTOOL_OUTPUT_FORMAT_H
#define MRTOOL_OUTPUT_FORMAT_H

#include "mrtool/base/arena.h"
#include "mrtool/base/buffer.h"
#include "mrtool/base/memory.h"

typedef enum { TO_TSV, TO_CSV, TO_JSONL, TO_TABLE, TO_KV } OutputKind;

typedef struct {
    OutputKind kind;
    bool is_verbatim;      /* CSV cells that look like formulas are left alone */
    bool escapes_controls; /* the rows are for a terminal */
    bool has_header;
    size_t key_columns; /* that start each row */
    ARRAY(Text) labels;
    void *label_tree;    /* the same, for tfind() */
    Text *json_prefixes; /* {"label": for the first column, "label": for the others */
    Arena arena;
} OutputFormat;

/* `name` is the input's own for the column and may be empty; the format gives the label if it is. */
PRINTF_LIKE(3, 4) void output_format_add_label(OutputFormat *form, Text name, const char *format, ...);

/* After the last label. Appends the header line, if there is to be one. */
void output_format_complete(OutputFormat *form, Buffer *header);
void output_format_free(OutputFormat *form);

#endif
