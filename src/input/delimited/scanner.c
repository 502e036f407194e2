#include "mrtool/input/delimited/scanner.h"

#include "mrtool/input/marks.h"

/* What one chunk's end means for the next, where blanks separate. */
typedef struct {
    uint64_t at_line_start, in_indent;
} BlankState;

/* The last blank of each run that lies between two fields. */
static inline uint64_t separating_blanks(BlankState *state, const char *chunk, uint64_t line_ends) {
    uint64_t blanks = chunk_mask(chunk, ' ') | chunk_mask(chunk, '\t');
    uint64_t before_space = (blanks | line_ends) >> 1 | (uint64_t)is_space(chunk[64]) << 63;
    uint64_t indents = (line_ends << 1 | state->at_line_start | state->in_indent) & blanks;
    /* Adding the first bit of a run carries through it, which clears it. */
    state->in_indent = __builtin_add_overflow(blanks, indents, &indents);
    state->at_line_start = line_ends >> 63;
    return blanks & indents & ~before_space;
}

static void note_strays(Scanner *scanner, size_t offset, uint64_t strays) {
    for (; strays; strays &= strays - 1) ARRAY_PUSH(scanner->strays, (int32_t)(offset + lowest_bit(strays)));
}

/* The marks grow as they come, since a long record may have very few. */
static int32_t *grow_marks(Scanner *scanner, const int32_t *out) {
    size_t count = (size_t)(out - scanner->marks.items);
    ARRAY_RESERVE(scanner->marks, count + CHUNK_ROOM);
    return scanner->marks.items + count;
}

/* Fills `marks` and `record_count`, and returns how many fields ended. The flags are mostly constants. */
HOT_INLINE size_t mark_fields(Scanner *scanner, bool has_returns, bool has_quotes, bool splits_at_blanks) {
    const Text window = scanner->window;
    const char separator = scanner->dialect.separator;
    QuoteState quoting = {.dialect = scanner->dialect, .text = scanner->rest, .after_break = 1};
    BlankState spacing = {.at_line_start = 1};
    size_t line_ends = 0;
    uint64_t quoted_line_ends = 0;
    int32_t *out = scanner->marks.items + 1,
            *last_start = scanner->marks.items + scanner->marks.capacity - CHUNK_ROOM;
    for (size_t offset = 0; offset < window.length; offset += 64) {
        const char *chunk = window.bytes + offset;
        uint64_t valid =
            window.length - offset >= 64 ? UINT64_MAX : ((uint64_t)1 << (window.length - offset)) - 1;
        uint64_t feeds = chunk_mask(chunk, '\n'), returns = has_returns ? chunk_mask(chunk, '\r') : 0;
        uint64_t breaks = feeds | returns |
                          (splits_at_blanks ? separating_blanks(&spacing, chunk, feeds | returns)
                                            : chunk_mask(chunk, separator));
        uint64_t marks = breaks & ~(returns & (feeds >> 1 | (uint64_t)(chunk[64] == '\n') << 63)) & valid,
                 strays;
        if (has_quotes) {
            uint64_t inside = quotes_inside(&quoting, chunk, chunk_mask(chunk, '"') & valid, feeds | returns,
                                            breaks, &strays);
            quoted_line_ends |= inside & (feeds | returns);
            marks &= ~inside;
            if (UNLIKELY(strays)) note_strays(scanner, offset, strays & valid);
        }
        line_ends += count_bits(marks & (feeds | returns));
        if (UNLIKELY(out > last_start)) {
            out = grow_marks(scanner, out);
            last_start = scanner->marks.items + scanner->marks.capacity - CHUNK_ROOM;
        }
        out = append_marks(out, (int32_t)offset, marks);
    }
    scanner->record_count = line_ends;
    scanner->has_quoted_line_ends = quoted_line_ends;
    return (size_t)(out - scanner->marks.items) - 1;
}

HOT_FUNCTION static size_t mark_window(Scanner *scanner) {
    Text window = scanner->window;
    bool has_returns = text_holds(window, '\r');
    bool splits_at_blanks = scanner->dialect.separator == SEPARATOR_BLANKS &&
                            (text_holds(window, ' ') || text_holds(window, '\t'));
    scanner->has_quotes = scanner->dialect.has_quotes && text_holds(window, '"');
    scanner->is_plain = !has_returns && !scanner->has_quotes && !text_holds(window, BYTE_ORDER_MARK[0]);
    scanner->strays.count = 0;
    ARRAY_RESERVE(scanner->marks, (size_t)2 * CHUNK_ROOM);
    scanner->marks.items[0] = -1;
    if (splits_at_blanks) return mark_fields(scanner, has_returns, scanner->has_quotes, true);
    if (scanner->has_quotes) return mark_fields(scanner, has_returns, true, false);
    return has_returns ? mark_fields(scanner, true, false, false) : mark_fields(scanner, false, false, false);
}

/* If all the records are as wide as the first, only their last fields need a look. */
static bool group_evenly(Scanner *scanner, size_t field_count) {
    const int32_t *marks = scanner->marks.items;
    const char *text = scanner->window.bytes;
    const size_t count = scanner->record_count;
    uint32_t width = 1, *firsts = scanner->firsts.items;
    while (!is_line_end(text[marks[width]])) width++;
    if (count * width > field_count) return false;
    const char line_end = text[marks[width]];
    int differences = 0;
    for (size_t field = 2 * (size_t)width; count < field_count && field <= count * width; field += width)
        differences |= text[marks[field]] ^ line_end;
    for (uint32_t record = 0; record <= count; record++) firsts[record] = record * width;
    return differences == 0;
}

HOT_FUNCTION static void group_records(Scanner *scanner, size_t field_count) {
    ARRAY_RESERVE(scanner->firsts, scanner->record_count + 2);
    if (scanner->record_count == 0 || group_evenly(scanner, field_count)) return;
    const int32_t *marks = scanner->marks.items;
    const char *text = scanner->window.bytes;
    uint32_t *out = scanner->firsts.items;
    *out++ = 0;
    for (uint32_t field = 1; field <= field_count; field++) {
        *out = field;
        out += is_line_end(text[marks[field]]);
    }
}

/* Indexes the next `size` bytes, or says why no more would help to complete a record. */
static Stop index_window(Scanner *scanner, size_t size) {
    Text rest = scanner->rest;
    scanner->window = (Text){rest.bytes, smaller(size, rest.length)};
    const char *nul = memchr(rest.bytes, '\0', scanner->window.length);
    if (nul) scanner->window = text_between(rest.bytes, nul);
    group_records(scanner, mark_window(scanner));
    if (scanner->record_count) return STOP_NONE;
    if (nul) return STOP_AT_NUL;
    if (size >= rest.length) return STOP_AT_OPEN_QUOTE;
    return size > RECORD_LIMIT ? STOP_AT_LONG_RECORD : STOP_NONE;
}

bool scanner_advance(Scanner *scanner, size_t size) {
    scanner->record_count = 0;
    for (; scanner->rest.length && !scanner->stop && !scanner->record_count;
         size = smaller(2 * size, RECORD_LIMIT + 2)) {
        scanner->stop = index_window(scanner, size);
    }
    if (!scanner->record_count) return false;
    scanner->window.length = (size_t)scanner->marks.items[scanner->firsts.items[scanner->record_count]] + 1;
    scanner->line_count =
        scanner->has_quoted_line_ends ? count_lines(scanner->window) : scanner->record_count;
    scanner->rest = text_after(scanner->rest, scanner->window.length);
    return true;
}

void scanner_start(Scanner *scanner, Text text, Dialect dialect) {
    scanner->dialect = dialect;
    scanner->rest = text;
    scanner->stop = STOP_NONE;
    scanner->record_count = 0;
}

void scanner_free(Scanner *scanner) {
    ARRAY_FREE(scanner->marks);
    ARRAY_FREE(scanner->firsts);
    ARRAY_FREE(scanner->strays);
}

Text scanner_clean_field(const Scanner *scanner, Text field, Arena *arena) {
    if (field.bytes == scanner->window.bytes || is_line_end(field.bytes[-1]))
        text_take(&field, TEXT(BYTE_ORDER_MARK));
    return scanner->has_quotes ? field_unquoted(field, arena) : field;
}
