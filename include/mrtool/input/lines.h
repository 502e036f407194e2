/* Lines, which end in LF, CRLF or CR. Every text here must be padded. */
#ifndef MRTOOL_INPUT_LINES_H
#define MRTOOL_INPUT_LINES_H

#include "mrtool/base/text.h"

#define RECORD_LIMIT (64 * MEBIBYTE)

/* Why scanning ended before the text did. Each ends the run, even one that skips bad rows. */
typedef enum {
    STOP_NONE,
    STOP_AT_NUL,
    STOP_AT_LONG_RECORD,
    STOP_AT_OPEN_QUOTE,
    STOP_AT_OPEN_COMMENT,
} Stop;

const char *stop_message(Stop stop);

size_t count_lines(Text text);

/* The length of the first line with its end, or 0 if it has none. */
size_t first_line_length(Text text);

/* The length up to and including the last line end, or 0. A CR in the last byte may be half of a CRLF,
 * so it does not count. */
size_t whole_lines_length(Text text);

/* A line without its byte order mark, its end, and the blanks around it. */
Text line_content(Text line);

/* Whether a line holds only blanks, separators and rules of three or more dashes. */
bool line_is_filler(Text line, char separator);

#endif
