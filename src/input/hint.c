#include "mrtool/input/hint.h"

/* A full set keeps its first hints, which are likely the commonest, and changes its last. */
NameHint *hints_add(Hints *hints, size_t set, Text typed, uint32_t context, bool may_keep) {
    NameHint *hint = &hints->spare;
    if (may_keep && typed.length <= sizeof hint->typed) {
        hints->counts[set] = (uint8_t)smaller(hints->counts[set] + 1U, HINTS_A_SET);
        hint = &hints->hints[hints->counts[set] - 1][set];
    }
    *hint = (NameHint){.unused_bytes = (uint32_t)(UINT64_MAX << smaller(typed.length, 32)),
                       .context = context,
                       .length = (uint8_t)typed.length,
                       .next_set = (uint8_t)text_hash(typed, 0x243f6a8885a308d3U + context)};
    memcpy(hint->typed, typed.bytes, sizeof hint->typed);
    return hint;
}
