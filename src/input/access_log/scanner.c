#include "mrtool/input/access_log/scanner.h"

#include "mrtool/input/marks.h"

void log_scanner_start(LogScanner *scanner, Text text) {
    scanner->rest = text;
    scanner->next_mark = scanner->marks_end = scanner->marks;
}

/* Flipping one bit brings the quote next to the control characters, and moves the blank away. */
HOT_INLINE uint64_t quotes_and_controls(const char *chunk) {
    uint64_t mask = 0;
    for (unsigned at = 0; at < 64; at += 16)
        mask |= (uint64_t)vector_mask(vector_at_most(vector_load(chunk + at) ^ vector_of('"' ^ ' '), ' '))
                << at;
    return mask;
}

/* Marks the next window that has any. There is one, as the text ends with a line end. */
HOT_FUNCTION static void mark_window(LogScanner *scanner) {
    int32_t *out = scanner->marks;
    while (out == scanner->marks) {
        const Text window = {scanner->rest.bytes, smaller(scanner->rest.length, LOG_WINDOW_SIZE)};
        for (size_t offset = 0; offset < window.length; offset += 64)
            out = append_marks(out, (int32_t)offset, quotes_and_controls(window.bytes + offset));
        scanner->window = window;
        scanner->rest = text_after(scanner->rest, window.length);
    }
    scanner->next_mark = scanner->marks;
    scanner->marks_end = out;
}

HOT_INLINE const char *take_mark(LogScanner *scanner) {
    if (UNLIKELY(scanner->next_mark == scanner->marks_end)) mark_window(scanner);
    return scanner->window.bytes + *scanner->next_mark++;
}

/* The first blank, quote or control character. */
HOT_INLINE const char *find_word_end(const char *at) {
    for (;; at += 16) {
        Vector bytes = vector_load(at);
        unsigned found = vector_mask(vector_at_most(bytes, ' ') | vector_equal(bytes, '"'));
        if (LIKELY(found)) return at + lowest_bit(found);
    }
}

static inline bool ends_line(char byte) { return is_line_end(byte) || byte == '\0'; }

static bool is_escaped(const char *start, const char *quote) {
    const char *at = quote;
    while (at > start && at[-1] == '\\') at--;
    return (quote - at) % 2;
}

/* The first quote from `at` on that is not escaped, or the line's end. */
HOT_INLINE const char *find_quote(LogScanner *scanner, const char *at) {
    for (;;) {
        const char *mark = take_mark(scanner);
        if (mark < at) continue;
        if (LIKELY(*mark == '"') ? LIKELY(mark[-1] != '\\') || !is_escaped(at, mark) : ends_line(*mark))
            return mark;
    }
}

/* A client chooses its user name, which may hold blanks and brackets, so the time is found from the request's
 * quote backward. Apache writes an empty name as "". Returns that quote, or NULL. */
HOT_INLINE const char *scan_user_and_time(LogScanner *scanner, const char *at, LogLine *line) {
    enum { USUAL_TIME = sizeof "10/Oct/2020:13:55:36 -0700" - 1 };
    const char *quote = find_quote(scanner, memcmp(at, "\"\" ", 3) == 0 ? at + 3 : at);
    const char *close = quote - 2, *open = close - USUAL_TIME - 1;
    if (UNLIKELY(*quote != '"' || close <= at || memcmp(close, "] ", 2) != 0)) return NULL;
    if (UNLIKELY(open <= at || *open != '[')) {
        for (open = close; open > at && *open != '[';) open--;
    }
    if (UNLIKELY(open - 1 <= at || open[-1] != ' ')) return NULL;
    line->fields[LOG_USER] = *at == '"' ? empty_text() : text_between(at, open - 1);
    line->fields[LOG_TIME] = text_between(open + 1, close);
    return quote;
}

/* With a further field in front, such as a virtual host, the user would be two of the fields. */
HOT_INLINE bool has_prefix(const LogLine *line) {
    Text user = line->fields[LOG_USER];
    if (LIKELY(user.length <= 1) || !text_holds(user, ' ')) return false;
    return !text_equal(line->fields[LOG_IDENT], TEXT("-")) || text_starts_with(user, TEXT("- "));
}

/* These return the field's end, or NULL. */

HOT_INLINE const char *scan_word(const char *at, Text *field) {
    *field = text_between(at, find_word_end(at));
    return LIKELY(field->length && *text_end(*field) == ' ') ? text_end(*field) : NULL;
}

/* It is nearly always a dash, and then what follows need not wait for a search. */
HOT_INLINE const char *scan_ident(const char *at, Text *field) {
    if (UNLIKELY(memcmp(at, "- ", 2) != 0)) return scan_word(at, field);
    *field = (Text){at, 1};
    return at + 1;
}

HOT_INLINE const char *scan_quoted(LogScanner *scanner, const char *quote, Text *field) {
    *field = text_between(quote + 1, find_quote(scanner, quote + 1));
    return LIKELY(*text_end(*field) == '"') ? text_end(*field) + 1 : NULL;
}

HOT_INLINE const char *scan_count(const char *at, Text *field) {
    if (UNLIKELY(*at++ != ' ')) return NULL;
    *field = text_between(at, UNLIKELY(*at == '-') ? at + 1 : skip_digits(at));
    return LIKELY(field->length) ? text_end(*field) : NULL;
}

/* As in urt="0.1, 0.2", a blank between quotes does not end it. */
static const char *scan_bare(LogScanner *scanner, const char *at, Text *field) {
    const char *end = find_word_end(at);
    for (Text ignored; end && *end == '"';) {
        end = scan_quoted(scanner, end, &ignored);
        if (end) end = find_word_end(end);
    }
    if (end) *field = text_between(at, end);
    return end == at ? NULL : end;
}

HOT_INLINE LineScan scan_further_fields(LogScanner *scanner, const char *at, LogLine *line) {
    for (line->width = LOG_REFERER; is_blank(*at); line->width++) {
        do at++;
        while (UNLIKELY(is_blank(*at)));
        if (UNLIKELY(is_line_end(*at))) break;
        if (UNLIKELY(line->width == LOG_FIELD_LIMIT)) return (LineScan){at, LOG_TOO_WIDE};
        const char *end = *at == '"' ? scan_quoted(scanner, at, &line->fields[line->width])
                                     : scan_bare(scanner, at, &line->fields[line->width]);
        if (UNLIKELY(!end)) return (LineScan){at, LOG_BROKEN};
        at = end;
    }
    return (LineScan){at, is_line_end(*at) ? LOG_WHOLE : LOG_BROKEN};
}

HOT_FUNCTION LineScan log_scan_line(LogScanner *scanner, const char *at, LogLine *line) {
    static const char zero[2 * PADDING] = {[PADDING] = '0'};
    const char *end = scan_word(after_byte_order_mark(at), &line->fields[LOG_CLIENT]);
    if (end) end = scan_ident(end + 1, &line->fields[LOG_IDENT]);
    if (end) end = scan_user_and_time(scanner, end + 1, line);
    if (end) end = scan_quoted(scanner, end, &line->request);
    if (end) end = scan_count(end, &line->fields[LOG_STATUS]);
    if (end) end = scan_count(end, &line->fields[LOG_BYTES]);
    if (UNLIKELY(!end)) return (LineScan){at, LOG_BROKEN};
    if (UNLIKELY(has_prefix(line))) return (LineScan){at, LOG_HAS_PREFIX};
    if (UNLIKELY(end[-1] == '-')) line->fields[LOG_BYTES] = (Text){zero + PADDING, 1};
    return scan_further_fields(scanner, end, line);
}

LineScan log_scan_text(Text text, LogLine *line) {
    LogScanner scanner;
    log_scanner_start(&scanner, text);
    return log_scan_line(&scanner, text.bytes, line);
}

static bool is_method(Text word) {
    for (size_t i = 0; i < word.length; i++) {
        if (!is_letter(word.bytes[i]) && (i == 0 || (word.bytes[i] != '-' && word.bytes[i] != '_')))
            return false;
    }
    return word.length > 0;
}

HOT_FUNCTION void log_split_request(LogLine *line) {
    Text *fields = line->fields;
    const char *end = text_end(line->request), *blank = find_either(line->request.bytes, end, ' ', ' ');
    const char *target = blank + (blank < end), *path_end = find_either(target, end, ' ', '?');
    const char *target_end = *path_end == '?' ? find_either(path_end, end, ' ', ' ') : path_end;
    fields[LOG_METHOD] = text_between(line->request.bytes, blank);
    fields[LOG_PATH] = text_between(target, path_end);
    fields[LOG_QUERY] = text_between(path_end + (path_end < target_end), target_end);
    Text protocol = fields[LOG_PROTOCOL] = text_between(target_end + (target_end < end), end);
    bool has_good_protocol = protocol.length == 0 || (find_either(protocol.bytes, end, ' ', ' ') == end &&
                                                      is_letter(protocol.bytes[0]) &&
                                                      find_either(protocol.bytes, end, '/', '/') < end);
    if (LIKELY(is_method(fields[LOG_METHOD]) && target_end > target && has_good_protocol)) return;
    fields[LOG_METHOD] = fields[LOG_PATH] = fields[LOG_QUERY] = fields[LOG_PROTOCOL] = empty_text();
}
