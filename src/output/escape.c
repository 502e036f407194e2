#include "mrtool/output/escape.h"

#include "mrtool/base/message.h"
#include "mrtool/base/utf8.h"
#include "mrtool/value/read_number.h"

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

void escape_for_csv(Buffer *out, Text text, bool is_verbatim) {
    const char *end = text_end(text);
    bool is_quoted =
        find_either(text.bytes, end, ',', '"') < end || find_either(text.bytes, end, '\n', '\r') < end;
    char *at = buffer_room(out, 2 * text.length + 3);
    if (is_quoted) *at++ = '"';
    if (!is_verbatim && text.length >= 2 && may_start_formula(text.bytes[0]) && !is_spelled_as_number(text))
        *at++ = '\'';
    for (size_t i = 0; i < text.length; i++) {
        *at++ = text.bytes[i];
        if (text.bytes[i] == '"') *at++ = '"';
    }
    if (is_quoted) *at++ = '"';
    buffer_end_at(out, at);
}

static char *escape_json_character(char *at, uint32_t code, Text character) {
    if (code == '\t' || code == '\n' || code == '\r') return utf8_escape_next(at, &character);
    if (is_control(code)) {
        const char escape[] = {'\\', 'u', '0', '0', "0123456789"[code >> 4], "0123456789abcdef"[code & 15]};
        return (char *)memcpy(at, escape, sizeof escape) + sizeof escape;
    }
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
