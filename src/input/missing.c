#include "mrtool/input/missing.h"

static const Text *find_flagged(Text text, const ReadOptions *options) {
    for (size_t i = 0; i < options->missing.count; i++) {
        if (text_equal_ignoring_case(text, options->missing.items[i])) return &options->missing.items[i];
    }
    return NULL;
}

bool is_missing_word(Text text) {
    static const char words[][5] = {"na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "."};
    for (size_t i = 0; text.length < sizeof *words && i < COUNT_OF(words); i++) {
        if (words[i][0] == lower_case(text.bytes[0]) && text_equal_ignoring_case(text, text_of(words[i])))
            return true;
    }
    return false;
}

bool is_missing_text(Text text, const ReadOptions *options) {
    if (is_usual_missing_text(text)) return true;
    Value ignored;
    const Text *flagged = find_flagged(text, options);
    return flagged && !read_with_either_mark(*flagged, &ignored);
}

bool is_missing_number(const Decimal *number, const ReadOptions *options) {
    for (size_t i = 0; i < options->missing.count; i++) {
        Value missing;
        if (read_with_either_mark(options->missing.items[i], &missing) &&
            decimal_compare(number, &missing.number) == 0)
            return true;
    }
    return false;
}

bool is_missing_by_flag(Text text, DecimalMark mark, const ReadOptions *options) {
    Value value;
    return options->missing.count &&
           (find_flagged(text, options) ||
            (read_number(text, mark, &value) == PARSE_OK && is_missing_number(&value.number, options)));
}
