#include "mrtool/base/printable.h"

/* Each letter of the alphabet stands for `bits` bits. */
HOT_INLINE void encode(Buffer *out, Text bytes, const char *alphabet, unsigned bits) {
    char *at = buffer_room(out, 2 * bytes.length + 1);
    unsigned held = 0, held_bits = 0, mask = (1U << bits) - 1;
    for (size_t i = 0; i < bytes.length; i++) {
        held = held << 8 | (unsigned char)bytes.bytes[i];
        for (held_bits += 8; held_bits >= bits; held_bits -= bits)
            *at++ = alphabet[held >> (held_bits - bits) & mask];
    }
    if (held_bits) *at++ = alphabet[held << (bits - held_bits) & mask];
    buffer_end_at(out, at);
}

HOT_INLINE bool decode(Buffer *out, Text text, unsigned (*value_of)(char), unsigned bits) {
    char *at = buffer_room(out, text.length);
    unsigned held = 0, held_bits = 0, seen = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned value = value_of(text.bytes[i]);
        seen |= value;
        held = held << bits | value;
        held_bits += bits;
        if (held_bits >= 8) *at++ = (char)(held >> (held_bits -= 8));
    }
    buffer_end_at(out, at);
    return seen >> bits == 0 && held_bits < bits && (held & ((1U << held_bits) - 1)) == 0;
}

enum { NOT_IN_ALPHABET = 0xFF };

static inline unsigned hexadecimal_value(char letter) {
    if (is_digit(letter)) return (unsigned)(letter - '0');
    return letter >= 'a' && letter <= 'f' ? (unsigned)(letter - 'a' + 10) : NOT_IN_ALPHABET;
}

/* At most one term is not zero, so no branch is taken on letters that follow no pattern. */
static inline unsigned base64_value(char letter) {
    int place = (letter >= 'A' && letter <= 'Z') * (letter - 'A' + 1) +
                (letter >= 'a' && letter <= 'z') * (letter - 'a' + 27) +
                is_digit(letter) * (letter - '0' + 53) + (letter == '+') * 63 + (letter == '/') * 64;
    return (unsigned)(place - 1) & NOT_IN_ALPHABET;
}

void append_as_hexadecimal(Buffer *out, Text bytes) { encode(out, bytes, "0123456789abcdef", 4); }
bool append_from_hexadecimal(Buffer *out, Text text) { return decode(out, text, hexadecimal_value, 4); }

void append_as_base64(Buffer *out, Text bytes) {
    encode(out, bytes, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 6);
}
bool append_from_base64(Buffer *out, Text text) { return decode(out, text, base64_value, 6); }
