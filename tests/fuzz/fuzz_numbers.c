/* A number that is read must survive being printed and read again, and agree with the quick reader. */

#include "fuzz.h"

#include "mrtool/value/order.h"
#include "mrtool/value/read_number.h"

static void check_number(const Value *value) {
    char room[PADDING + NUMBER_ROOM] = "", remainder[REMAINDER_SIZE], *printed = room + PADDING;
    Value again;
    require(read_number(text_between(printed, value_print(printed, value)), MARK_POINT, &again) == PARSE_OK &&
            value_compare(value, &again) == 0);
    require(value_order(value) == value_order(&again));
    value_remainder(value, false, remainder);
    value_from_order(value_order(value), remainder, false, 0, &again);
    require(value_compare(value, &again) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer text = exact_copy(data, size, false);
    for (DecimalMark mark = MARK_POINT; mark <= MARK_IN_DOUBT && !text_holds(buffer_text(&text), '\0');
         mark++) {
        Value value, quick;
        ParseError error = read_number(buffer_text(&text), mark, &value);
        if (read_plain_number(buffer_text(&text), plain_mark(mark), &quick))
            require(!error && value_compare(&value, &quick) == 0);
        if (read_printed_double(buffer_text(&text), plain_mark(mark), &quick))
            require(!error && value_compare(&value, &quick) == 0);
        if (error) continue;
        require(is_spelled_as_number(buffer_text(&text)) && starts_like_number(buffer_text(&text)));
        check_number(&value);
    }
    buffer_free(&text);
    return 0;
}
