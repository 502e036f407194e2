#include "mrtool/base/text.h"

const char text_padding[2 * PADDING] = {0};

int compare_strings(const void *one, const void *other) { return strcmp(one, other); }

bool text_equal_ignoring_case(Text left, Text right) {
    if (left.length != right.length) return false;
    for (size_t i = 0; i < left.length; i++) {
        if (lower_case(left.bytes[i]) != lower_case(right.bytes[i])) return false;
    }
    return true;
}

bool text_is_among(Text text, const char *const *words) {
    while (*words && !text_equal_ignoring_case(text, text_of(*words))) words++;
    return *words != NULL;
}

const char *text_find(Text text, Text wanted) {
    return text.length ? memmem(text.bytes, text.length, wanted.bytes, wanted.length) : NULL;
}

bool text_to_count(Text text, uint64_t most, uint64_t *count) {
    Uint128 value = 0;
    for (size_t i = 0; i < text.length; i++) {
        value = value * 10 + (unsigned char)(text.bytes[i] - '0');
        if (!is_digit(text.bytes[i]) || value > most) return false;
    }
    *count = (uint64_t)value;
    return text.length > 0;
}

static uint64_t leading_word(Text text) {
    uint64_t word = load_word(text.bytes);
    return text.length >= 8 ? word : word & (((uint64_t)1 << (8 * text.length)) - 1);
}

uint64_t text_hash(Text text, uint64_t seed) {
    const uint64_t odd_constant = 0x9e3779b97f4a7c15U;
    uint64_t hash = mix_words(seed ^ text.length, odd_constant);
    for (; text.length > 16; text = text_after(text, 16)) {
        hash = mix_words(load_word(text.bytes) ^ seed, load_word(text.bytes + 8) ^ hash);
    }
    uint64_t second = text.length > 8 ? load_word(text_end(text) - 8) : 0;
    return mix_words(mix_words(leading_word(text) ^ seed, second ^ hash), odd_constant);
}
