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

bool quote_opens_field(const QuoteState *state, const char *quote);

/* Those of a chunk's suspects, which follow a closing quote, that are more than blanks at the field's end. */
uint64_t find_strays(const QuoteState *state, const char *chunk, uint64_t suspects);

/* Bit i of the result is the parity of bits 0 to i. */
static inline uint64_t running_parity(uint64_t bits) {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

typedef struct {
    uint64_t quotes, line_ends, breaks;
} Chunk;

/* The quotes that need no closer look: those that open a field by standing right after a separator. Where a
 * field must also close on its line, that has to be plain for the whole chunk, and its last may run on. */
HOT_INLINE uint64_t plain_openers(const QuoteState *state, Chunk chunk, uint64_t inside) {
    uint64_t after_break = chunk.breaks << 1 | state->after_break;
    if (quotes_span_lines(state->dialect)) return after_break;
    uint64_t after_close = (chunk.quotes & ~inside) << 1 | state->after_close,
             openers = chunk.quotes & inside & ~after_close;
    bool is_plain = !((openers & ~after_break) | (inside & chunk.line_ends) |
                      (after_close & ~(chunk.breaks | chunk.quotes)));
    return is_plain && openers ? openers ^ (uint64_t)1 << (bit_width(openers) - 1) : 0;
}

/* Returns the chunk's bytes that are inside quotes. `breaks` are its separators and line ends. Sets
 * `*strays` to the bytes that follow a closing quote though the field should have ended.
 *
 * Parity settles a chunk at once when every quote that would open is plain or doubles the one before it.
 * The others are looked at singly, in order, and struck out if they are text. */
HOT_INLINE uint64_t quotes_inside(QuoteState *state, const char *bytes, uint64_t quotes, uint64_t line_ends,
                                  uint64_t breaks, uint64_t *strays) {
    uint64_t inside = running_parity(quotes) ^ state->inside, after_close;
    uint64_t vouched_for = plain_openers(state, (Chunk){quotes, line_ends, breaks}, inside);
    for (;;) {
        after_close = (quotes & ~inside) << 1 | state->after_close;
        uint64_t suspects = quotes & inside & ~after_close & ~vouched_for, first = suspects & (0 - suspects);
        if (LIKELY(!suspects)) break;
        if (quote_opens_field(state, bytes + lowest_bit(first))) {
            vouched_for |= first;
        } else {
            quotes ^= first;
            inside ^= 0 - first;
        }
    }
    *strays = after_close & ~(breaks | quotes);
    if (UNLIKELY(*strays)) *strays = find_strays(state, bytes, *strays);
    state->inside = 0 - (inside >> 63);
    state->after_break = breaks >> 63;
    state->after_close = (quotes & ~inside) >> 63;
    return inside;
}

/* The length of the whole records at the start of a padded text. */
size_t whole_records_length(Text text, Dialect dialect);

/* A field's content if it is quoted, else the field as it is. Doubled quotes are undone in `arena`. */
Text field_unquoted(Text field, Arena *arena);

#endif
