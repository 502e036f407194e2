#include "mrtool/input/lines.h"

#include "mrtool/base/vector.h"

const char *stop_message(Stop stop) {
    switch (stop) {
    case STOP_AT_NUL:
        return "a NUL byte, so this is not plain text (a compressed file must be named .gz, .bz2, .xz or "
               ".zst, or come through zcat; if it is UTF-16, name that with --encoding UTF-16)";
    case STOP_AT_OPEN_QUOTE:
        return "a quote opens in this record and never closes (if quotes are plain text here, use "
               "--no-quotes)";
    case STOP_AT_OPEN_COMMENT:
        return "a comment or like markup opens here and never closes (is the file cut short?)";
    case STOP_AT_ENTITY:
        return "the DOCTYPE declares an entity, which mrtool does not expand (xmllint --noent --dropdtd "
               "does)";
    default:
        return "a record is longer than the limit of 64 MiB (if a stray quote opens here, use --no-quotes)";
    }
}

static size_t count_line_feeds(Text text) {
    size_t count = 0;
    while (text.length >= 64) {
        /* A byte of `counts` holds up to 255. */
        size_t length = smaller(text.length / 64, 63) * 64;
        Vector counts = {0};
        for (const char *at = text.bytes; at < text.bytes + length; at += 64) {
            counts -= vector_equal(vector_load(at), '\n') + vector_equal(vector_load(at + 16), '\n') +
                      vector_equal(vector_load(at + 32), '\n') + vector_equal(vector_load(at + 48), '\n');
        }
        for (unsigned i = 0; i < 16; i++) count += counts[i];
        text = text_after(text, length);
    }
    for (size_t i = 0; i < text.length; i++) count += text.bytes[i] == '\n';
    return count;
}

size_t count_lines(Text text) {
    size_t count = count_line_feeds(text);
    const char *end = text_end(text);
    for (const char *at = text.bytes; at < end && (at = memchr(at, '\r', (size_t)(end - at)));) {
        at++;
        count += at == end || *at != '\n';
    }
    return count;
}

size_t first_line_length(Text text) {
    const char *end = text_end(text), *at = find_either(text.bytes, end, '\n', '\r');
    if (at == end) return 0;
    return (size_t)(at - text.bytes) + 1 + (at[0] == '\r' && at + 1 < end && at[1] == '\n');
}

size_t whole_lines_length(Text text) {
    size_t length = text.length - (text.length && text_end(text)[-1] == '\r');
    while (length && !is_line_end(text.bytes[length - 1])) length--;
    return length;
}

Text line_content(Text line) {
    text_take(&line, TEXT(BYTE_ORDER_MARK));
    while (line.length && is_line_end(text_end(line)[-1])) line.length--;
    return text_trimmed(line);
}

char comment_mark_of(Text line) {
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",  "#NAME?",
                                         "#NUM!", "#NULL!",  "#SPILL!", "#CALC!", "#ERROR!",
                                         "#NV",   "#WERT!",  "#BEZUG!"};
    text_take(&line, TEXT(BYTE_ORDER_MARK));
    while (text_take(&line, TEXT(" "))) continue;
    if (line.length == 0 || (line.bytes[0] != '#' && line.bytes[0] != '%')) return '\0';
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        Text error = text_of(errors[i]), start = {line.bytes, smaller(line.length, error.length)};
        if (text_equal_ignoring_case(start, error) &&
            (line.length == error.length || !is_letter(line.bytes[error.length])))
            return '\0';
    }
    return line.bytes[0];
}

bool opens_with_total(Text line) {
    static const char *const words[] = {"total",
                                        "totals",
                                        "grand total",
                                        "subtotal",
                                        "sum",
                                        "summe",
                                        "gesamt",
                                        "totale",
                                        "totaal",
                                        "合计",
                                        "总计",
                                        "合計",
                                        "總計",
                                        "小计",
                                        "Итого",
                                        "Всего",
                                        "\xBA\xCF\xBC\xC6",
                                        "\xD7\xDC\xBC\xC6" /* the first two in GBK */};
    while (line.length && !is_letter(line.bytes[0]) && line.bytes[0] && strchr(" \t,;|\"*", line.bytes[0]))
        line = text_after(line, 1);
    if (line.length < 3 || is_digit(line.bytes[0])) return false;
    const char start[] = {lower_case(line.bytes[0]), lower_case(line.bytes[1])};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (memcmp(start, words[i], sizeof start) != 0) continue;
        Text word = text_of(words[i]);
        if (line.length > word.length && text_equal_ignoring_case((Text){line.bytes, word.length}, word) &&
            strchr(" \t\r\n,;|\":*(", line.bytes[word.length]))
            return true;
    }
    return false;
}

size_t length_before_last_lines(Text text, size_t count) {
    for (; count && text.length; count--) {
        while (text.length && strchr(" \t\r\n,;", text_end(text)[-1])) text.length--;
        while (text.length && !is_line_end(text_end(text)[-1])) text.length--;
    }
    return text.length;
}
