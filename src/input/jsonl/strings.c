#include "mrtool/input/jsonl/strings.h"

#include "mrtool/base/utf8.h"

#include <ctype.h>
#include <stdlib.h>

static const char escape_letters[] = "\"\\/bfnrt", escaped_bytes[] = "\"\\/\b\f\n\r\t";

size_t json_escape_length(const char *at) {
    if (at[1] != 'u') return at[1] && strchr(escape_letters, at[1]) ? 2 : 0;
    for (size_t i = 2; i < 6; i++) {
        if (!isxdigit((unsigned char)at[i])) return 0;
    }
    return 6;
}

static uint32_t code_unit(const char *escape) {
    char digits[5] = {escape[2], escape[3], escape[4], escape[5]};
    return (uint32_t)strtoul(digits, NULL, 16);
}

static uint32_t take_character(const char **at, const char *end) {
    uint32_t code = code_unit(*at);
    *at += 6;
    if (code >> 10 != 0xD800 >> 10 || *at == end || memcmp(*at, "\\u", 2) != 0) return code;
    uint32_t low = code_unit(*at);
    if (low >> 10 != 0xDC00 >> 10) return code;
    *at += 6;
    return 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
}

Text json_decoded(Text content, Arena *arena) {
    char *decoded = arena_allocate(arena, content.length), *out = decoded;
    for (const char *at = content.bytes, *end = text_end(content); at < end;) {
        if (*at != '\\') {
            *out++ = *at++;
        } else if (at[1] == 'u') {
            out = utf8_encode(out, take_character(&at, end));
        } else {
            *out++ = escaped_bytes[strchr(escape_letters, at[1]) - escape_letters];
            at += 2;
        }
    }
    return text_between(decoded, out);
}
