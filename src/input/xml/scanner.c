#include "mrtool/input/xml/scanner.h"

#include "mrtool/base/system.h"
#include "mrtool/base/utf8.h"

/* The end of the comment, CDATA section or instruction at `open`; NULL if it does not close.
 * Any other markup is passed one byte at a time. */
static const char *skip_opaque_markup(const char *open, const char *end) {
    static const char *const brackets[][2] = {{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}};
    Text rest = text_between(open, end);
    for (size_t i = 0; i < COUNT_OF(brackets); i++) {
        if (!text_take(&rest, text_of(brackets[i][0]))) continue;
        const char *close = text_find(rest, text_of(brackets[i][1]));
        return close ? close + strlen(brackets[i][1]) : NULL;
    }
    return open + 1;
}

/* Whether the tag is a record's; the scanner is then after its name. One that breaks off within the name may
 * be too. */
static inline bool take_record_name(XmlScanner *scanner, Text rest) {
    const Text element = scanner->element;
    size_t same = 0;
    while (same < smaller(rest.length, element.length) && rest.bytes[same] == element.bytes[same]) same++;
    const char *name_end = scanner->at = rest.bytes + same, *next = name_end, *end = text_end(rest);
    while (next < end && is_space(*next)) next++;
    if (next == end || *next == '<') return true;
    return same == element.length && (next > name_end || *next == '/' || *next == '>');
}

const char *xml_next_record(XmlScanner *scanner) {
    for (const char *open; (open = find_either(scanner->at, scanner->end, '<', '<')) < scanner->end;) {
        Text rest = text_between(open + 1, scanner->end);
        if (take_record_name(scanner, rest)) return open;
        scanner->other_starts += rest.length && is_letter(rest.bytes[0]);
        bool declares_entity = text_starts_with(rest, TEXT("!ENTITY"));
        scanner->at = declares_entity ? NULL : skip_opaque_markup(open, scanner->end);
        if (!scanner->at) {
            scanner->at = open;
            scanner->stop = declares_entity ? STOP_AT_ENTITY : STOP_AT_OPEN_COMMENT;
            return NULL;
        }
    }
    scanner->at = scanner->end;
    return NULL;
}

static inline const char *skip_spaces(const char *at, const char *end) {
    while (at < end && (unsigned char)*at <= ' ') at++;
    return at;
}

static const char *find_name_end(const char *at, const char *end) {
    for (; at < end; at += 16) {
        Vector bytes = vector_load(at);
        unsigned found = vector_mask(vector_at_most(bytes, '\'') | vector_at_most(bytes - '<', '>' - '<'));
        if (found) return at + smaller(lowest_bit(found), (size_t)(end - at));
    }
    return end;
}

static XmlStep break_off(XmlScanner *scanner, const char *at) {
    scanner->at = find_either(at, scanner->end, '<', '<');
    return XML_BROKEN;
}

XmlStep xml_next_attribute(XmlScanner *scanner, Text *name, Text *value) {
    const char *end = scanner->end, *at = skip_spaces(scanner->at, end);
    if (at < end && (*at == '/' || *at == '>')) {
        at += *at == '/';
        if (at == end || *at != '>') return break_off(scanner, at);
        scanner->at = at + 1;
        return XML_TAG_END;
    }
    *name = text_between(at, find_name_end(at, end));
    at = skip_spaces(text_end(*name), end);
    if (at == end || *at != '=' || name->length == 0) return break_off(scanner, at);
    at = skip_spaces(at + 1, end);
    if (at == end || (*at != '"' && *at != '\'')) return break_off(scanner, at);
    /* A value never holds <, so a lost quote costs one record and not the next. */
    const char *close = find_either(at + 1, end, *at, '<');
    if (close == end || *close == '<') return break_off(scanner, close);
    *value = text_between(at + 1, close);
    scanner->at = close + 1;
    return XML_ATTRIBUTE;
}

/* What &NAME; stands for, or 0. */
static uint32_t referenced_code(Text name) {
    static const char *const entities[] = {"<lt", ">gt", "&amp", "\"quot", "'apos"};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (text_equal(name, text_of(entities[i] + 1))) return (uint32_t)entities[i][0];
    }
    if (!text_take(&name, TEXT("#"))) return 0;
    uint32_t base = text_take(&name, TEXT("x")) ? 16 : 10, code = 0;
    for (size_t i = 0; i < name.length; i++) {
        char byte = lower_case(name.bytes[i]);
        uint32_t digit = (uint32_t)(is_digit(byte) ? byte - '0' : byte - 'a' + 10);
        if (!(is_digit(byte) || is_letter(byte)) || digit >= base || code > 0x10FFFF) return 0;
        code = code * base + digit;
    }
    return is_unicode_scalar(code) ? code : 0;
}

/* A reference that XML does not define stays as typed. */
static char *decode_reference(char *out, Text *rest) {
    const char *close = memchr(rest->bytes, ';', smaller(rest->length, 16));
    uint32_t code = close ? referenced_code(text_between(rest->bytes + 1, close)) : 0;
    *rest = text_between(code ? close + 1 : rest->bytes + 1, text_end(*rest));
    return utf8_encode(out, code ? code : '&');
}

static inline bool needs_decoding(Text value) {
    for (size_t at = 0; at < value.length; at += 16) {
        Vector bytes = vector_load(value.bytes + at);
        unsigned found = vector_mask(vector_equal(bytes, '&') | vector_at_most(bytes, '\r'));
        if (found) return at + lowest_bit(found) < value.length;
    }
    return false;
}

Text xml_decoded(Text value, Arena *arena) {
    if (LIKELY(!needs_decoding(value))) return value;
    char *decoded = arena_allocate(arena, value.length), *out = decoded;
    while (value.length) {
        if (value.bytes[0] == '&') {
            out = decode_reference(out, &value);
            continue;
        }
        *out++ = (char)(is_space(value.bytes[0]) ? ' ' : value.bytes[0]);
        if (!text_take(&value, TEXT("\r\n"))) value = text_after(value, 1);
    }
    return text_between(decoded, out);
}

/* The next <! or <? */
HOT_FUNCTION static const char *find_special_markup(const char *at, const char *end) {
    for (; at < end; at += 32) {
        /* The two differ only in bits that this sets, as do a few other bytes. */
        Vector first = vector_equal(vector_load(at), '<') & vector_equal(vector_load(at + 1) | 0x1E, '?');
        Vector second =
            vector_equal(vector_load(at + 16), '<') & vector_equal(vector_load(at + 17) | 0x1E, '?');
        if (LIKELY(!vector_mask(first | second))) continue;
        for (unsigned opens = vector_mask(first) | vector_mask(second) << 16; opens; opens &= opens - 1) {
            const char *open = at + lowest_bit(opens);
            if (open + 1 < end && (open[1] == '!' || open[1] == '?')) return open;
        }
    }
    return end;
}

size_t whole_markup_length(Text text) {
    const char *outside = text.bytes, *end = text_end(text), *cut = text.bytes;
    for (const char *open; (open = find_special_markup(outside, end)) < end;) {
        cut = open;
        outside = skip_opaque_markup(open, end);
        if (!outside) return (size_t)(cut - text.bytes);
    }
    const char *last = find_last_byte(outside, '<', (size_t)(end - outside));
    return (size_t)((last ? last : cut) - text.bytes);
}
