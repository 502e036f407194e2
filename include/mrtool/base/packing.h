/* Compact bytes for values that are stored in runs or sent between stages: whole numbers at seven bits a
 * byte, and texts after their length. Unpacking never reads past its input; it sets `broken` instead. */
#ifndef MRTOOL_BASE_PACKING_H
#define MRTOOL_BASE_PACKING_H

#include "mrtool/base/buffer.h"

typedef struct {
    Text rest;
    bool broken;
} Unpacker;

static inline void pack_count(Buffer *out, Uint128 count) {
    char *at = buffer_room(out, 19);
    for (; count >= 0x80; count >>= 7) *at++ = (char)(count | 0x80);
    *at++ = (char)count;
    buffer_end_at(out, at);
}

/* The sign goes in the lowest bit, so that small negative numbers are short too. */
static inline void pack_signed(Buffer *out, Int128 number) {
    pack_count(out, (Uint128)number << 1 ^ (Uint128)(number >> 127));
}

static inline void pack_text(Buffer *out, Text text) {
    pack_count(out, text.length);
    buffer_append(out, text);
}

static inline Uint128 unpack_count(Unpacker *in) {
    Uint128 count = 0;
    for (size_t i = 0; i < in->rest.length && i < 19; i++) {
        unsigned char byte = (unsigned char)in->rest.bytes[i];
        count |= (Uint128)(byte & 0x7F) << (7 * i);
        if (byte < 0x80) {
            in->rest = text_after(in->rest, i + 1);
            return count;
        }
    }
    in->broken = true;
    return 0;
}

static inline size_t unpack_at_most(Unpacker *in, size_t most) {
    Uint128 count = unpack_count(in);
    in->broken |= count > most;
    return count > most ? 0 : (size_t)count;
}

static inline Int128 unpack_signed(Unpacker *in) {
    Uint128 folded = unpack_count(in);
    return (Int128)(folded >> 1 ^ (0 - (folded & 1)));
}

static inline Text unpack_text(Unpacker *in) {
    size_t length = unpack_at_most(in, SIZE_MAX);
    in->broken |= length > in->rest.length;
    Text text = {in->rest.bytes, in->broken ? 0 : length};
    in->rest = text_after(in->rest, text.length);
    return text;
}

#endif
