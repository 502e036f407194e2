#include "mrtool/input/describe/names.h"

/* NUL after the last. */
static char next_significant(Text *name) {
    while (name->length) {
        char byte = name->bytes[0];
        *name = text_after(*name, 1);
        if (is_letter(byte) || is_digit(byte) || (byte & 0x80)) return lower_case(byte);
    }
    return '\0';
}

bool names_are_alike(Text one, Text other) {
    for (bool is_first = true;; is_first = false) {
        char byte = next_significant(&one);
        if (byte != next_significant(&other)) return false;
        if (byte == '\0') return !is_first;
    }
}

bool is_named_among(Text name, const Texts *names) {
    for (size_t i = 0; name.length && i < names->count; i++) {
        if (text_equal(name, names->items[i]) || names_are_alike(name, names->items[i])) return true;
    }
    return false;
}
