#include "mrtool/input/missing.h"

static bool read_flag_number(Text text, Value *value) {
    return read_plain_number(text, '.', value) || read_number(text, MARK_POINT, value) == PARSE_OK ||
           read_number(text, MARK_COMMA, value) == PARSE_OK;
}

bool is_missing_text(Text text, const Request *request) {
    static const char usual[][5] = {"", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "."};
    for (size_t i = 0; text.length < sizeof *usual && i < COUNT_OF(usual); i++) {
        if (usual[i][text.length] == '\0' && text_equal_ignoring_case(text, (Text){usual[i], text.length}))
            return true;
    }
    for (size_t i = 0; i < request->missing_count; i++) {
        Value ignored;
        if (text_equal_ignoring_case(text, request->missing[i]))
            return !read_flag_number(request->missing[i], &ignored);
    }
    return false;
}

bool is_missing_number(const Decimal *number, const Request *request) {
    for (size_t i = 0; i < request->missing_count; i++) {
        Value missing;
        if (read_flag_number(request->missing[i], &missing) && decimal_compare(number, &missing.number) == 0)
            return true;
    }
    return false;
}
