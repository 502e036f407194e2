/* Hints: records mostly have the same names in the same order. So what comes before a value is first compared
 * with the few names that have followed the name before it, which spares scanning it and looking it up. */
#ifndef MRTOOL_INPUT_HINT_H
#define MRTOOL_INPUT_HINT_H

#include "mrtool/base/vector.h"

enum { HINT_SETS = 256, HINTS_A_SET = 4 };

typedef struct {
    char typed[32];        /* up to the value */
    uint32_t unused_bytes; /* a mask of those after that */
    uint32_t context;      /* the scanner's own: where the name has this meaning */
    uint32_t meaning[2];   /* likewise */
    uint32_t value_length; /* of the latest value */
    uint8_t repeats;       /* how many in a row had that length */
    uint8_t length;
    uint8_t next_set; /* where the names that follow it are */
    char unused[9];   /* so that each fills a cache line */
} NameHint;

/* A record's first name is looked for in set 0. */
typedef struct {
    uint8_t counts[HINT_SETS];
    NameHint hints[HINTS_A_SET][HINT_SETS];
    NameHint spare; /* for a name that is not kept */
} Hints;

/* This comes before any other call. */
static inline void hints_clear(Hints *hints) { memset(hints->counts, 0, sizeof hints->counts); }

/* NULL if none fits the padded text. */
HOT_INLINE NameHint *hints_find(Hints *hints, size_t set, const char *at, uint32_t context) {
    for (size_t i = 0; i < hints->counts[set]; i++) {
        NameHint *hint = &hints->hints[i][set];
        if (LIKELY((same_of_32(at, hint->typed) | hint->unused_bytes) == UINT32_MAX &&
                   hint->context == context))
            return hint;
    }
    return NULL;
}

/* Returns a hint for the caller to give its meaning. It is not kept if the name is too long, or `may_keep` is
 * false. */
NameHint *hints_add(Hints *hints, size_t set, Text typed, uint32_t context, bool may_keep);

/* Returns `found`. Where that is the place `expected`, the processor goes on from there without waiting for
 * the search, which is most of the time that a short field takes. */
HOT_INLINE const char *as_expected(const char *found, const char *expected) {
    const char *hidden = found;
    __asm__("" : "+r"(hidden));
    if (LIKELY(hidden == expected)) return expected;
    __asm__ volatile(""); /* keeps this a branch */
    return found;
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
    hint->repeats = (uint8_t)((hint->repeats + 1) * (length == hint->value_length));
    hint->value_length = length;
    return end;
}

#endif
