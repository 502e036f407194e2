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
    STOP_AT_ENTITY,
} Stop;

const char *stop_message(Stop stop);

size_t count_lines(Text text);

/* The length of the first line with its end, or 0 if it has none. */
size_t first_line_length(Text text);

/* Cuts off and returns that line. */
static inline Text take_line(Text *text) {
    Text line = {text->bytes, first_line_length(*text)};
    *text = text_after(*text, line.length);
    return line;
}

/* The length up to and including the last line end, or 0. A CR in the last byte may be half of a CRLF,
 * so it does not count. */
size_t whole_lines_length(Text text);

/* A line without its byte order mark, its end, and the blanks around it. */
Text line_content(Text line);

/* The # or % that starts a line, unless it starts a spreadsheet's error such as #N/A; else 0. */
char comment_mark_of(Text line);

/* Whether a line's first word is Total or the like. */
bool opens_with_total(Text line);

/* The length of the text before its last `count` lines that are not blank. */
size_t length_before_last_lines(Text text, size_t count);

#endif
