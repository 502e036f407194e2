/* NameHint: records mostly have the same names in the same order. So what comes before a value is first
 * compared with what stood at its place in the record before, which spares scanning the name and looking it
 * up. */
#ifndef MRTOOL_INPUT_HINT_H
#define MRTOOL_INPUT_HINT_H

#include "mrtool/base/vector.h"

/* All zeros fits only NULs. */
typedef struct {
    char typed[32]; /* up to the value */
    uint64_t
        unused_bytes; /* a mask of those after that; too wide for any text to fit if the name is too long */
    uint32_t length;
    uint32_t value_length, repeats; /* the latest value's, and how many in a row had it */
} NameHint;

HOT_INLINE bool hint_fits(const NameHint *hint, const char *at) {
    return (same_of_32(at, hint->typed) | hint->unused_bytes) == UINT32_MAX;
}

/* `typed` is padded. */
static inline void hint_set(NameHint *hint, Text typed) {
    *hint = (NameHint){.length = (uint32_t)typed.length, .unused_bytes = UINT64_MAX};
    if (typed.length > sizeof hint->typed) return;
    memcpy(hint->typed, typed.bytes, sizeof hint->typed);
    hint->unused_bytes = (uint32_t)(UINT64_MAX << typed.length);
}

/* Returns `end`, and sooner if the values here have all been equally long for a while. */
HOT_INLINE const char *hint_value_end(NameHint *hint, const char *value, const char *end) {
    enum { STEADY = 16 };
    if (hint->repeats == STEADY) {
        const char *expected = value + hint->value_length;
        end = as_expected(end, expected);
        if (end != expected) hint->repeats = 0;
        return end;
    }
    uint32_t length = (uint32_t)(end - value);
    hint->repeats = (hint->repeats + 1) * (length == hint->value_length);
    hint->value_length = length;
    return end;
}

#endif
