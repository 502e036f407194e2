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

static inline bool is_http_status(Text text) {
    return text.length == 3 && text.bytes[0] >= '1' && text.bytes[0] <= '5' && is_digit(text.bytes[1]) &&
           is_digit(text.bytes[2]);
}

void delimited_start(Cursor *cursor);
bool delimited_next(Cursor *cursor);

/* The number of fields in a record, less those at its end that are empty and may be ignored. */
size_t delimited_width(const Cursor *cursor, size_t record);

/* Why a record of the window is none. */
SkipReason delimited_skip_reason(const Cursor *cursor, size_t record);

Text delimited_all_fields(Cursor *cursor, size_t row);

#endif
