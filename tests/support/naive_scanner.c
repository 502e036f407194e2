#include "naive_scanner.h"

#include "mrtool/input/delimited/scanner.h"

typedef struct {
    const char *at, *end;
    Dialect dialect;
    bool has_stray;
} Naive;

static bool splits_at_blanks(const Naive *naive) { return naive->dialect.separator == SEPARATOR_BLANKS; }

static bool ends_field(const Naive *naive, const char *at) {
    return is_line_end(*at) || (splits_at_blanks(naive) ? is_blank(*at) : *at == naive->dialect.separator);
}

static const char *skip_padding(const Naive *naive, const char *at) {
    while (is_blank(*at) && !ends_field(naive, at)) at++;
    return at;
}

/* Returns what follows the closing quote, or NULL. */
static const char *read_quoted(const Naive *naive, const char *open, Buffer *content) {
    for (const char *at = open + 1; at < naive->end; at++) {
        if (is_line_end(*at) && !quotes_span_lines(naive->dialect)) return NULL;
        if (*at == '"' && *++at != '"') return at;
        buffer_append_byte(content, *at);
    }
    return NULL;
}

/* False at a quote that never closes. */
static bool read_field(Naive *naive, Buffer *field) {
    const char *start = naive->at, *open = skip_padding(naive, start);
    field->length = 0;
    if (naive->dialect.has_quotes && *open == '"') {
        const char *after = read_quoted(naive, open, field);
        if (after && ends_field(naive, skip_padding(naive, after))) {
            naive->at = skip_padding(naive, after);
            return true;
        }
        if (quotes_span_lines(naive->dialect)) {
            if (!after) return false;
            naive->has_stray = true;
            naive->at = after;
        }
    }
    while (!ends_field(naive, naive->at)) naive->at++;
    field->length = 0;
    buffer_append(field, text_between(start, naive->at));
    return true;
}

/* Appends each field and a NUL. */
static bool read_record(Naive *naive, Buffer *fields) {
    Buffer field = {0};
    bool is_closed;
    naive->has_stray = false;
    while (splits_at_blanks(naive) && is_blank(*naive->at)) naive->at++;
    while ((is_closed = read_field(naive, &field))) {
        buffer_append(fields,
                      splits_at_blanks(naive) ? text_trimmed(buffer_text(&field)) : buffer_text(&field));
        buffer_append_byte(fields, '\0');
        while (splits_at_blanks(naive) && is_blank(*naive->at)) naive->at++;
        if (is_line_end(*naive->at)) break;
        naive->at += !splits_at_blanks(naive);
    }
    if (is_closed) naive->at += naive->at[0] == '\r' && naive->at[1] == '\n' ? 2 : 1;
    buffer_free(&field);
    return is_closed;
}

static bool has_stray(const Scanner *scanner, Text record) {
    for (size_t i = 0; i < scanner->strays.count; i++) {
        const char *stray = scanner->window.bytes + scanner->strays.items[i];
        if (stray >= record.bytes && stray < text_end(record)) return true;
    }
    return false;
}

static bool record_agrees(Naive *naive, const Scanner *scanner, size_t record) {
    Buffer expected = {0}, found = {0};
    Arena arena = {0};
    for (size_t i = 0; i < scanner_width(scanner, record); i++) {
        Text field = scanner_field(scanner, scanner->firsts.items[record] + i, &arena);
        buffer_append(&found, splits_at_blanks(naive) ? text_trimmed(field) : field);
        buffer_append_byte(&found, '\0');
    }
    Text typed = scanner_record(scanner, record);
    bool agrees = read_record(naive, &expected) && naive->at == text_end(typed) &&
                  naive->has_stray == has_stray(scanner, typed) &&
                  (naive->has_stray || text_equal(buffer_text(&found), buffer_text(&expected)));
    buffer_free(&expected);
    buffer_free(&found);
    arena_free(&arena);
    return agrees;
}

/* Any block that ends within the record, past its first byte, is cut where the record starts. */
static bool cuts_agree(Text text, Text record, Dialect dialect) {
    size_t start = (size_t)(record.bytes - text.bytes);
    for (size_t length = start + 1; length < start + record.length; length += 1 + record.length / 8) {
        if (whole_records_length((Text){text.bytes, length}, dialect) != start) return false;
    }
    return true;
}

bool scanner_agrees(Text text, Dialect dialect, size_t window_size) {
    Naive naive = {text.bytes, text_end(text), dialect, false};
    Scanner scanner = {0};
    Buffer ignored = {0};
    bool agrees = true;
    scanner_start(&scanner, text, dialect);
    while (agrees && scanner_advance(&scanner, window_size)) {
        for (size_t record = 0; agrees && record < scanner.record_count; record++) {
            agrees = record_agrees(&naive, &scanner, record) &&
                     cuts_agree(text, scanner_record(&scanner, record), dialect);
        }
    }
    agrees = agrees &&
             (naive.at == naive.end ? scanner.stop == STOP_NONE
                                    : !read_record(&naive, &ignored) && scanner.stop == STOP_AT_OPEN_QUOTE);
    buffer_free(&ignored);
    scanner_free(&scanner);
    return agrees;
}
