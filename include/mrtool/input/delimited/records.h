/* Judging a record of the scanner's window: how wide it is, and whether it is a record at all. */
#ifndef MRTOOL_INPUT_DELIMITED_RECORDS_H
#define MRTOOL_INPUT_DELIMITED_RECORDS_H

#include "mrtool/input/delimited/fields.h"

static inline bool is_http_status(Text text) {
    return text.length == 3 && text.bytes[0] >= '1' && text.bytes[0] <= '5' && is_digit(text.bytes[1]) &&
           is_digit(text.bytes[2]);
}

/* With its quotes merely shaved off, which is enough to ask whether it is empty or a status. */
Text delimited_bare_field(const Scanner *scanner, size_t field);

/* Whether it ends in a status, and that makes any width good. */
bool delimited_ends_in_status(const Cursor *cursor, size_t record, size_t width);

bool delimited_is_comment(const Cursor *cursor, size_t record, Text line);

/* FAULT_WIDTH if it is harmless. */
DelimitedFault delimited_comment_fault(const Syntax *syntax, Text line);

/* The number of fields in a record, less those at its end that are empty and may be ignored. */
size_t delimited_width(const Cursor *cursor, size_t record);

/* Why a record of the window is none. */
SkipReason delimited_skip_reason(const Cursor *cursor, size_t record);

#endif
