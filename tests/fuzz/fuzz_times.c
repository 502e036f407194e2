/* A time that is read must survive being printed and read again, spelling and all. */

#include "fuzz.h"

#include "mrtool/value/read_time.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer text = exact_copy(data, size, false);
    for (DateOrder order = ORDER_UNSETTLED; order <= ORDER_YEAR_FIRST; order++) {
        char padded[TIMESTAMP_ROOM + 2 * PADDING] = "", *room = padded + PADDING;
        Value value, again;
        if (read_time(buffer_text(&text), (TimeNotation){.order = (uint8_t)order}, &value) != PARSE_OK)
            continue;
        require(value.timestamp.microseconds > 0);
        require(order == ORDER_YEAR_FIRST || time_kind_of(buffer_text(&text)) == value.kind);
        require(read_time(text_between(room, timestamp_print(room, &value.timestamp)), (TimeNotation){0},
                          &again) == PARSE_OK);
        require(value_compare(&value, &again) == 0 && value_shape(&value) == value_shape(&again));
    }
    buffer_free(&text);
    return 0;
}
