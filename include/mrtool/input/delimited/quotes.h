/* Which bytes of delimited text lie inside quotes: RFC 4180, with these allowances.
 *
 *   - Blanks may stand around the quotes.
 *   - A quote anywhere but at a field's start is text, as in 5" pipe.
 *   - Between tabs or blanks, where quoting is rare, so is one that does not close properly on its line. */
#ifndef MRTOOL_INPUT_DELIMITED_QUOTES_H
#define MRTOOL_INPUT_DELIMITED_QUOTES_H

#include "mrtool/input/table.h"

static inline bool quotes_span_lines(Dialect dialect) {
    return dialect.has_quotes && !is_blank(dialect.separator);
}

/* The state between one 64-byte chunk and the next. */
typedef struct {
    Dialect dialect;
    Text text;            /* starts at a record's start */
    uint64_t inside;      /* all ones if the last chunk ended inside quotes */
    uint64_t after_break; /* 1 if it ended in a separator or a line end */
    uint64_t after_close; /* 1 if it ended in a closing quote */
} QuoteState;

/* Returns the chunk's bytes that are inside quotes. `breaks` are its separators and line ends. Sets
 * `*strays` to the bytes that follow a closing quote though the field should have ended. */
uint64_t quotes_inside(QuoteState *state, const char *bytes, uint64_t quotes, uint64_t line_ends,
                       uint64_t breaks, uint64_t *strays);

/* The length of the whole records at the start of a padded text. */
size_t whole_records_length(Text text, Dialect dialect);

/* A field's content if it is quoted, else the field as it is. Doubled quotes are undone in `arena`. */
Text field_unquoted(Text field, Arena *arena);

#endif
