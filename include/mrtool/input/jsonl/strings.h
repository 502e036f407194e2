/* The strings of JSON, as RFC 8259 section 7 defines them. */
#ifndef MRTOOL_INPUT_JSONL_STRINGS_H
#define MRTOOL_INPUT_JSONL_STRINGS_H

#include "mrtool/input/line_records.h"

/* The length of the escape at a backslash, or 0 if it is none. */
size_t json_escape_length(const char *at);

/* The first quote, backslash or control character. */
HOT_INLINE const char *find_string_stop(const char *at) {
    for (;; at += 16) {
        Vector bytes = vector_load(at);
        unsigned found =
            vector_mask(vector_equal(bytes, '"') | vector_equal(bytes, '\\') | vector_at_most(bytes, 0x1F));
        if (found) return at + lowest_bit(found);
    }
}

/* Moves from after a string's opening quote to its closing one, or to the first byte that is not allowed. */
HOT_INLINE const char *json_find_string_end(const char *at, bool *has_escapes) {
    for (size_t length;; at += length) {
        at = find_string_stop(at);
        if (LIKELY(*at != '\\') || !(length = json_escape_length(at))) return at;
        *has_escapes = true;
    }
}

/* Decodes what stands between the quotes of a valid string. Half of a surrogate pair is encoded as if it were
 * a character, which keeps different texts different. */
Text json_decoded(Text content, Arena *arena);

#endif
