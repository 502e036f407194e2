/* UTF-8 as RFC 3629 defines it, whatever the locale. */
#ifndef MRTOOL_BASE_UTF8_H
#define MRTOOL_BASE_UTF8_H

#include "mrtool/base/text.h"

/* The length of the character that starts a nonempty text, or 0 if the bytes are not UTF-8. */
size_t utf8_decode(Text text, uint32_t *code);

/* Writes up to four bytes and returns their end. */
char *utf8_encode(char *out, uint32_t code);

static inline bool is_unicode_scalar(uint32_t code) {
    return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

/* Whether a terminal would act on the character instead of showing it. */
static inline bool is_control(uint32_t code) {
    bool sets_direction = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || sets_direction;
}

enum { ESCAPE_GROWTH = 4 };

/* Moves one character from `text` to `out`: as it is, or as \t, \r, \n or \xNN if it is a control or not
 * UTF-8. Writes at most ESCAPE_GROWTH bytes for each that it takes. */
char *utf8_escape_next(char *out, Text *text);

#endif
