#include "mrtool/base/utf8.h"

size_t utf8_decode(Text text, uint32_t *code) {
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)text.bytes[0];
    *code = lead;
    if (lead < 0x80) return 1;
    size_t length = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (lead < 0xC0 || lead > 0xF4 || length > text.length) return 0;
    *code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        unsigned char next = (unsigned char)text.bytes[i];
        if ((next & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (next & 0x3FU);
    }
    return *code >= least_of_length[length] && is_unicode_scalar(*code) ? length : 0;
}

char *utf8_encode(char *out, uint32_t code) {
    static const unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned following = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    *out++ = (char)(leads[following] | code >> (6 * following));
    while (following--) *out++ = (char)(0x80 | ((code >> (6 * following)) & 0x3F));
    return out;
}

static char *escape_byte(char *out, unsigned char byte) {
    static const char letters[] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};
    *out++ = '\\';
    if (byte < sizeof letters && letters[byte]) {
        *out++ = letters[byte];
        return out;
    }
    *out++ = 'x';
    *out++ = "0123456789abcdef"[byte >> 4];
    *out++ = "0123456789abcdef"[byte & 15];
    return out;
}

char *utf8_escape_next(char *out, Text *text) {
    uint32_t code;
    size_t length = utf8_decode(*text, &code);
    if (length == 0 || is_control(code)) {
        length = 1;
        out = escape_byte(out, (unsigned char)text->bytes[0]);
    } else {
        memcpy(out, text->bytes, length);
        out += length;
    }
    *text = text_after(*text, length);
    return out;
}
