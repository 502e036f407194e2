#include "mrtool/output/escape.h"

#include "mrtool/base/message.h"
#include "mrtool/base/utf8.h"
#include "mrtool/value/read_number.h"

#include <stdio.h>

void escape_for_tsv(Buffer *out, Text text) {
    char *at = buffer_room(out, 2 * text.length);
    while (text.length) {
        if (text.bytes[0] == '\t' || is_line_end(text.bytes[0])) {
            at = utf8_escape_next(at, &text);
        } else {
            *at++ = text.bytes[0];
            text = text_after(text, 1);
        }
    }
    buffer_end_at(out, at);
}

void escape_for_terminal(Buffer *out, Text text) {
    char *at = buffer_room(out, ESCAPE_GROWTH * text.length);
    while (text.length) at = utf8_escape_next(at, &text);
    buffer_end_at(out, at);
}

void escape_lines_for_terminal(Buffer *out, Text lines) {
    char *at = buffer_room(out, ESCAPE_GROWTH * lines.length);
    while (lines.length) {
        if (text_take(&lines, TEXT("\t")))
            *at++ = '\t';
        else if (text_take(&lines, TEXT("\n")) || text_take(&lines, TEXT("\r\n")))
            *at++ = '\n';
        else
            at = utf8_escape_next(at, &lines);
    }
    buffer_end_at(out, at);
}

void enclose_in_quotes(Buffer *out, Text text) {
    char *at = buffer_room(out, 2 * text.length + 2);
    *at++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        *at++ = text.bytes[i];
        if (text.bytes[i] == '"') *at++ = '"';
    }
    *at++ = '"';
    buffer_end_at(out, at);
}

bool reads_back_as_quoted(Text text, Text later) {
    while (text_take(&text, TEXT(" "))) continue;
    if (!text_take(&text, TEXT("\""))) return false;
    do text_split(&text, '"');
    while (text_take(&text, TEXT("\"")));
    return text.bytes ? text_trimmed(text).length == 0 : text_holds(later, '"');
}

/* Apostrophes before a sign count as part of it, so that no guarded cell comes out like an unguarded one. */
static bool is_formula(Text cell) {
    static const char *const signs[] = {"=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠"};
    Text rest = cell;
    while (text_take(&rest, TEXT("'"))) continue;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (text_take(&rest, text_of(signs[i]))) return rest.length && !is_spelled_as_number(cell);
    }
    return false;
}

/* Where a comma is the decimal mark, a spreadsheet starts a new cell after each semicolon. */
static void guard_formulas(Buffer *out, Text text) {
    for (bool is_first = true; text.bytes; is_first = false) {
        Text cell = text_split(&text, ';'), unquoted = cell;
        while (!is_first && text_take(&unquoted, TEXT("\""))) continue;
        if (is_formula(unquoted)) buffer_append_byte(out, '\'');
        buffer_append(out, cell);
        if (text.bytes) buffer_append_byte(out, ';');
    }
}

void escape_for_csv(Buffer *out, Text text, bool is_verbatim) {
    const char *end = text_end(text);
    size_t start = out->length;
    if (is_verbatim)
        buffer_append(out, text);
    else
        guard_formulas(out, text);
    if (find_either(text.bytes, end, ',', '"') == end && find_either(text.bytes, end, '\n', '\r') == end)
        return;
    size_t length = out->length - start;
    buffer_room(out, 2 * length + 2); /* so that the cell does not move while it is copied */
    enclose_in_quotes(out, (Text){out->bytes + start, length});
    out->length -= length;
    memmove(out->bytes + start, out->bytes + start + length, out->length - start);
}

static char *escape_json_character(char *at, uint32_t code, Text character) {
    if (code == '\t' || code == '\n' || code == '\r') return utf8_escape_next(at, &character);
    if (is_control(code)) return at + sprintf(at, "\\u%04x", code);
    if (code == '"' || code == '\\') *at++ = '\\';
    for (size_t i = 0; i < character.length; i++) *at++ = character.bytes[i];
    return at;
}

void escape_for_json(Buffer *out, Text text) {
    char *at = buffer_room(out, 6 * text.length + 2);
    *at++ = '"';
    for (Text rest = text; rest.length;) {
        uint32_t code;
        size_t length = utf8_decode(rest, &code);
        if (length == 0)
            fail(STATUS_FAILED,
                 "\"%s\" is not UTF-8, which JSON needs (name the input's encoding with --encoding)",
                 shown(text).string);
        at = escape_json_character(at, code, (Text){rest.bytes, length});
        rest = text_after(rest, length);
    }
    *at++ = '"';
    buffer_end_at(out, at);
}

void escape_for_log(Buffer *out, Text text) {
    char *at = buffer_room(out, ESCAPE_GROWTH * text.length + 2);
    for (*at++ = '"'; text.length; at = utf8_escape_next(at, &text)) {
        if (text.bytes[0] == '"' || text.bytes[0] == '\\') *at++ = '\\';
    }
    *at++ = '"';
    buffer_end_at(out, at);
}

void escape_for_xml(Buffer *out, Text text) {
    while (text.length) {
        uint32_t code;
        size_t length = utf8_decode(text, &code);
        bool is_markup = code == '<' || code == '>' || code == '&' || code == '"';
        if (length && (is_markup || code == 0xFFFE || code == 0xFFFF)) {
            buffer_print(out, "&#%u;", is_markup ? code : 0xFFFDU); /* XML has no place for those two */
            text = text_after(text, length);
        } else {
            buffer_end_at(out, utf8_escape_next(buffer_room(out, ESCAPE_GROWTH), &text));
        }
    }
}

static bool is_safe_in_shell(Text word) {
    for (size_t i = 0; i < word.length; i++) {
        char byte = word.bytes[i];
        if (!is_letter(byte) && !is_digit(byte) && !(byte & 0x80) && !strchr("-_.,:/+", byte)) return false;
    }
    return word.length > 0;
}

void append_shell_word(Buffer *out, Text word) {
    const char *quote = is_safe_in_shell(word) ? "" : "'";
    buffer_print(out, " %s", quote);
    for (size_t i = 0; i < word.length; i++) {
        /* Outside the quotes, \% is a plain % to the shell and to cron, where a bare one is special. */
        if (word.bytes[i] == '\'' || word.bytes[i] == '%')
            buffer_print(out, "'\\%c'", word.bytes[i]);
        else
            buffer_append_byte(out, word.bytes[i]);
    }
    buffer_print(out, "%s", quote);
}
