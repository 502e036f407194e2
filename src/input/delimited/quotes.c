#include "mrtool/input/delimited/quotes.h"

#include "mrtool/base/system.h"
#include "mrtool/input/lines.h"

static bool is_padding(char byte, Dialect dialect) {
    return is_blank(byte) && byte != dialect.separator && dialect.separator != SEPARATOR_BLANKS;
}

static bool ends_field(char byte, Dialect dialect) {
    return byte == dialect.separator || is_line_end(byte) ||
           (dialect.separator == SEPARATOR_BLANKS && byte == '\t');
}

static bool is_at_field_start(const QuoteState *state, const char *at) {
    const char *start = state->text.bytes;
    while (at > start && is_padding(at[-1], state->dialect)) at--;
    if (at - start >= 3 && memcmp(at - 3, BYTE_ORDER_MARK, 3) == 0)
        return at - 3 == start || is_line_end(at[-4]);
    return at == start || ends_field(at[-1], state->dialect);
}

static bool is_at_field_end(const QuoteState *state, const char *at) {
    const char *end = text_end(state->text);
    while (at < end && is_padding(*at, state->dialect)) at++;
    return at >= end || ends_field(*at, state->dialect);
}

/* The quote that closes the one before `at`, or `end`. */
static inline const char *find_closing_quote(const char *at, const char *end, bool within_line) {
    for (; at < end; at += 16) {
        Vector bytes = vector_load(at), stops = vector_equal(bytes, '"');
        if (within_line) stops |= vector_equal(bytes, '\n') | vector_equal(bytes, '\r');
        unsigned found = vector_mask(stops);
        if (!found) continue;
        at += lowest_bit(found);
        if (at >= end || *at != '"') return end;
        if (at + 1 == end || at[1] != '"') return at;
        at += 2 - 16;
    }
    return end;
}

bool quote_opens_field(const QuoteState *state, const char *quote) {
    if (!is_at_field_start(state, quote)) return false;
    if (quotes_span_lines(state->dialect)) return true;
    const char *end = text_end(state->text), *close = find_closing_quote(quote + 1, end, true);
    return close < end && is_at_field_end(state, close + 1);
}

uint64_t find_strays(const QuoteState *state, const char *chunk, uint64_t suspects) {
    uint64_t strays = 0;
    for (; suspects; suspects &= suspects - 1) {
        if (!is_at_field_end(state, chunk + lowest_bit(suspects))) strays |= suspects & (0 - suspects);
    }
    return strays;
}

/* A place that is surely outside quotes, as late as can be found: the text's start, or the end of an odd
 * run of quotes that follows ordinary text, since that either closed a field or was text itself. */
static const char *last_anchor(Text text, Dialect dialect) {
    const char *start = text.bytes;
    for (const char *at = text_end(text), *last; (last = find_last_byte(start, '"', (size_t)(at - start)));) {
        for (at = last; at > start && at[-1] == '"';) at--;
        bool follows_text =
            at > start && !is_blank(at[-1]) && !ends_field(at[-1], dialect) && at[-1] != BYTE_ORDER_MARK[2];
        if (follows_text && (last - at) % 2 == 0) return last + 1;
    }
    return start;
}

static const char *last_record_end(Text text, const char *anchor, Dialect dialect) {
    const char *end = text_end(text), *found = NULL;
    if (!text_holds(text_between(anchor, end), '"')) return end;
    QuoteState state = {.dialect = dialect, .text = text};
    for (const char *chunk = anchor; chunk < end; chunk += 64) {
        uint64_t valid = end - chunk >= 64 ? UINT64_MAX : ((uint64_t)1 << (end - chunk)) - 1, strays;
        uint64_t ends = (chunk_mask(chunk, '\n') | chunk_mask(chunk, '\r')) & valid;
        ends &= ~quotes_inside(&state, chunk, chunk_mask(chunk, '"') & valid, ends,
                               ends | chunk_mask(chunk, dialect.separator), &strays);
        if (ends) found = chunk + bit_width(ends);
    }
    return found;
}

size_t whole_records_length(Text text, Dialect dialect) {
    text.length = whole_lines_length(text);
    while (quotes_span_lines(dialect) && text.length) {
        const char *anchor = last_anchor(text, dialect), *end = last_record_end(text, anchor, dialect);
        if (end) return (size_t)(end - text.bytes);
        text.length = whole_lines_length(text_between(text.bytes, anchor));
    }
    return text.length;
}

Text field_unquoted(Text field, Arena *arena) {
    Text quoted = text_trimmed(field);
    if (quoted.length < 2 || quoted.bytes[0] != '"') return field;
    const char *at = quoted.bytes + 1, *close = text_end(quoted) - 1;
    if (find_closing_quote(at, close + 1, false) != close) return field;
    if (find_either(at, close, '"', '"') == close) return text_between(at, close);
    char *copy = arena_allocate(arena, quoted.length), *out = copy;
    for (; at < close; at += 1 + (*at == '"')) *out++ = *at;
    return text_between(copy, out);
}
