/* Keeping a user's text text, in each place where it can end up. Each appends one whole cell. */
#ifndef MRTOOL_OUTPUT_ESCAPE_H
#define MRTOOL_OUTPUT_ESCAPE_H

#include "mrtool/base/buffer.h"
#include "mrtool/base/vector.h"

/* Tab, CR and LF become \t, \r and \n. */
void escape_for_tsv(Buffer *out, Text text);

/* So does every other control, and bytes that are not UTF-8, as \xNN. */
void escape_for_terminal(Buffer *out, Text text);

/* The same for whole lines, which keep their tabs and their ends. */
void escape_lines_for_terminal(Buffer *out, Text lines);

/* Between quotes, with its own doubled. */
void enclose_in_quotes(Buffer *out, Text text);

/* Whether a reader of tabs would take a quote at the cell's start to open a quoted field. `later` are the
 * cells after it, one of which might close that. */
bool reads_back_as_quoted(Text text, Text later);

/* RFC 4180. Unless `is_verbatim`, what a spreadsheet would run gets an apostrophe. Needs padding. */
void escape_for_csv(Buffer *out, Text text, bool is_verbatim);

/* Flags the bytes that a formula may start with, and a few others. */
static inline Vector formula_starts(Vector bytes) {
    return vector_equal(bytes, '=') | vector_equal(bytes, '+') | vector_equal(bytes, '-') |
           vector_equal(bytes, '@') | vector_equal(bytes, '\'') | vector_equal(bytes, "＝"[0]);
}

/* A string with its quotes. Ends the run if the text is not UTF-8. */
void escape_for_json(Buffer *out, Text text);

/* A quoted field of an access log, escaped as Apache does it. */
void escape_for_log(Buffer *out, Text text);

/* Character data, with controls shown as for a terminal. */
void escape_for_xml(Buffer *out, Text text);

/* Appends a blank and a word, quoted for a shell and a crontab. */
void append_shell_word(Buffer *out, Text word);

#endif
