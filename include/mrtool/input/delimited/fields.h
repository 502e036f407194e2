/* Picking a layout's fields from delimited text: the parts of its Format that run for every row. */
#ifndef MRTOOL_INPUT_DELIMITED_FIELDS_H
#define MRTOOL_INPUT_DELIMITED_FIELDS_H

#include "mrtool/input/delimited/scanner.h"
#include "mrtool/input/format.h"

/* What is wrong with a malformed row. The later outweighs the earlier. */
typedef enum {
    FAULT_WIDTH,
    FAULT_STRAY_QUOTE,
    FAULT_SPANS_LINES, /* in input that was split at line ends */
    FAULT_QUOTE_IN_COMMENT,
    FAULT_NEW_FIELDS,
} DelimitedFault;

typedef struct {
    Scanner scanner;
    Text text; /* the block, or its copy without a frame */
    Arena unframed;
    size_t next_record, next_field, next_stray; /* in the scanner's window */
    bool has_marks;                             /* a line of the window may be a comment */
    bool is_unusual_start[256]; /* for each byte: a line that starts with it may be one to pass over */
    uint32_t ends[BATCH_ROWS];  /* the field after each row's last; if loose, the row's field */
    uint8_t faults[BATCH_ROWS];
} Delimited;

void delimited_start(Cursor *cursor);
bool delimited_next(Cursor *cursor);

Text delimited_all_fields(Cursor *cursor, size_t row);

#endif
