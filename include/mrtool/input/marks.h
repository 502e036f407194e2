/* Marks: the places in a text that a scanner stops at, listed from a bit mask of each 64 bytes. */
#ifndef MRTOOL_INPUT_MARKS_H
#define MRTOOL_INPUT_MARKS_H

#include "mrtool/base/basics.h"

/* What append_marks() may write for one chunk. */
enum { CHUNK_ROOM = 64 };

/* Writes in eights, past the last bit if need be, because a loop of varying length is mispredicted. */
HOT_INLINE int32_t *append_marks(int32_t *out, int32_t offset, uint64_t bits) {
    int32_t *end = out + count_bits(bits);
    do {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++, bits &= bits - 1)
            *out++ = offset + (int32_t)lowest_bit(bits | (uint64_t)1 << 63);
    } while (out < end);
    return end;
}

#endif
