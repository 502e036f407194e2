/* Keeping a user's text text, in each place where it can end up. Each appends one whole cell. */
#ifndef MRTOOL_OUTPUT_ESCAPE_H
#define MRTOOL_OUTPUT_ESCAPE_H

#include "mrtool/base/buffer.h"
#include "mrtool/base/vector.h"

/* Tab, CR and LF become \t, \r and \n. */
void escape_for_tsv(Buffer *out, Text text);

/* So does every other control, and bytes that are not UTF-8, as \xNN. */
void escape_for_terminal(Buffer *out, Text text);

/* RFC 4180. Unless `is_verbatim`, what a spreadsheet would run gets a leading '. Needs padding.
 */
void escape_for_csv(Buffer *out, Text text, bool is_verbatim);

static inline Vector formula_starts(Vector bytes) {
    return vector_equal(bytes, '=') | vector_equal(bytes, '+') | vector_equal(bytes, '-') |
           vector_equal(bytes, '@') | vector_equal(bytes, '\t') | vector_equal(bytes, '\r');
}

static inline bool may_start_formula(char byte) { return vector_mask(formula_starts(vector_of(byte))); }

/* A string with its quotes. Ends the run if the text is not UTF-8. */
void escape_for_json(Buffer *out, Text text);

/* Character data, with controls shown as for a terminal. */
void escape_for_xml(Buffer *out, Text text);

#endif
