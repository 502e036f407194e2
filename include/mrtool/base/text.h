/* Text: a borrowed run of bytes, in no particular encoding and with no terminator.
 *
 * A text is *padded* if PADDING bytes on either side of it may be read. Whatever lies in a Buffer or an
 * Arena is. Functions that load whole words or vectors say that they need it. */
#ifndef MRTOOL_BASE_TEXT_H
#define MRTOOL_BASE_TEXT_H

#include "mrtool/base/basics.h"

enum { PADDING = 64 };

typedef struct {
    const char *bytes;
    size_t length;
} Text;

#define TEXT(literal) ((Text){literal, sizeof(literal) - 1})
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static inline bool is_digit(char byte) { return (unsigned char)(byte - '0') < 10; }
static inline bool is_letter(char byte) { return (unsigned char)((byte | 32) - 'a') < 26; }
static inline bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
static inline bool is_line_end(char byte) { return (byte == '\n') | (byte == '\r'); }
static inline bool is_space(char byte) { return is_blank(byte) || is_line_end(byte); }
static inline char lower_case(char byte) { return (char)(is_letter(byte) ? byte | 32 : byte); }

/* Padded. */
extern const char text_padding[2 * PADDING];
static inline Text empty_text(void) { return (Text){text_padding + PADDING, 0}; }

static inline Text text_of(const char *string) { return (Text){string, strlen(string)}; }
static inline Text text_between(const char *start, const char *end) {
    return (Text){start, (size_t)(end - start)};
}
static inline const char *text_end(Text text) { return text.bytes + text.length; }
static inline Text text_after(Text text, size_t count) {
    return (Text){text.bytes + count, text.length - count};
}

static inline bool text_starts_with(Text text, Text prefix) {
    return text.length >= prefix.length &&
           (prefix.length == 0 || memcmp(text.bytes, prefix.bytes, prefix.length) == 0);
}
static inline bool text_equal(Text left, Text right) {
    return left.length == right.length && text_starts_with(left, right);
}
static inline bool text_holds(Text text, char byte) {
    return text.length > 0 && memchr(text.bytes, byte, text.length) != NULL;
}

/* Byte order; negative, zero or positive as from memcmp. */
static inline int text_compare(Text left, Text right) {
    size_t shared = smaller(left.length, right.length);
    int order = shared ? memcmp(left.bytes, right.bytes, shared) : 0;
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

/* Drops `prefix` from the text's start if it is there. */
static inline bool text_take(Text *text, Text prefix) {
    if (!text_starts_with(*text, prefix)) return false;
    *text = text_after(*text, prefix.length);
    return true;
}

static inline Text text_trimmed(Text text) {
    while (text.length && is_blank(text.bytes[0])) text = text_after(text, 1);
    while (text.length && is_blank(text.bytes[text.length - 1])) text.length--;
    return text;
}

/* Cuts off and returns what precedes the first `separator`. After the last piece `rest->bytes` is NULL. */
static inline Text text_split(Text *rest, char separator) {
    const char *found = rest->length ? memchr(rest->bytes, separator, rest->length) : NULL;
    Text piece = found ? text_between(rest->bytes, found) : *rest;
    *rest = found ? text_after(*rest, piece.length + 1) : (Text){NULL, 0};
    return piece;
}

/* strcmp() for tsearch(). */
int compare_strings(const void *one, const void *other);

bool text_equal_ignoring_case(Text left, Text right);

/* The list ends with NULL. */
bool text_is_among(Text text, const char *const *words);

/* The first `wanted` in the text, or NULL. */
const char *text_find(Text text, Text wanted);

/* Reads a text of digits alone whose value is at most `most`. */
bool text_to_count(Text text, uint64_t most, uint64_t *count);

/* Needs padding. */
uint64_t text_hash(Text text, uint64_t seed);

#endif
