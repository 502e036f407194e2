/* Compact bytes for values that are stored in runs or sent between stages. A whole number takes as many
 * bytes as its first has low zero bits, plus one, so no loop runs over them; a first byte of 0 announces all
 * sixteen. A text follows its length. Unpacking needs padding, and sets `broken` instead of overrunning. */
#ifndef MRTOOL_BASE_PACKING_H
#define MRTOOL_BASE_PACKING_H

#include "mrtool/base/buffer.h"

typedef struct {
    Text rest;
    bool broken;
} Unpacker;

HOT_INLINE void pack_count(Buffer *out, Uint128 count) {
    char *at = buffer_room(out, 1 + sizeof count);
    if (LIKELY(count >> 56 == 0)) {
        unsigned size = (bit_width((uint64_t)count | 1) + 6) / 7;
        out->length += size;
        store_word(at, (2 * (uint64_t)count + 1) << (size - 1));
        return;
    }
    out->length += 1 + sizeof count;
    *at = 0;
    memcpy(at + 1, &count, sizeof count);
}

/* The sign goes in the lowest bit, so that small negative numbers are short too. */
HOT_INLINE void pack_signed(Buffer *out, Int128 number) {
    pack_count(out, (Uint128)number << 1 ^ (Uint128)(number >> 127));
}

static inline void pack_text(Buffer *out, Text text) {
    pack_count(out, text.length);
    buffer_append(out, text);
}

HOT_INLINE Uint128 unpack_count(Unpacker *in) {
    const char *at = in->rest.bytes;
    uint64_t word = load_word(at);
    size_t size = LIKELY(word & 0xFF) ? lowest_bit(word) + 1 : 1 + sizeof(Uint128);
    if (UNLIKELY(size > in->rest.length)) {
        in->broken = true;
        return 0;
    }
    in->rest = text_after(in->rest, size);
    if (LIKELY(size <= sizeof word)) return word << (64 - 8 * size) >> (64 - 7 * size);
    return (Uint128)load_word(at + 9) << 64 | load_word(at + 1);
}

static inline size_t unpack_at_most(Unpacker *in, size_t most) {
    Uint128 count = unpack_count(in);
    in->broken |= count > most;
    return count > most ? 0 : (size_t)count;
}

HOT_INLINE Int128 unpack_signed(Unpacker *in) {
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
