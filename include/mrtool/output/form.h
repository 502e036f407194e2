/* Form: how rows are written, and what their columns are called. */
#ifndef MRTOOL_OUTPUT_FORM_H
#define MRTOOL_OUTPUT_FORM_H

#include "mrtool/base/arena.h"
#include "mrtool/base/buffer.h"
#include "mrtool/base/memory.h"

typedef enum { FORM_TSV, FORM_CSV, FORM_JSONL, FORM_TABLE, FORM_KV } FormKind;

typedef struct {
    FormKind kind;
    bool is_verbatim;      /* CSV cells that look like formulas are left alone */
    bool escapes_controls; /* the rows are for a terminal */
    bool has_header;
    ARRAY(Text) labels;
    void *label_tree;    /* the same, for tfind() */
    Text *json_prefixes; /* {"label": for the first column, "label": for the others */
    Arena arena;
} Form;

/* `name` is the input's own for the column and may be empty; the format gives the label if it is. */
PRINTF_LIKE(3, 4) void form_add_label(Form *form, Text name, const char *format, ...);

/* After the last label. Appends the header line, if there is to be one. */
void form_complete(Form *form, Buffer *header);
void form_free(Form *form);

#endif
