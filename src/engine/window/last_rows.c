#include "mrtool/engine/window/last_rows.h"

void last_rows_start(LastRows *last, uint64_t limit, const OutputFormat *format) {
    *last = (LastRows){.limit = limit};
    row_writer_start(&last->draft, format);
    buffer_room(&last->lines, 0);
}

void last_rows_free(LastRows *last) {
    row_writer_free(&last->draft);
    buffer_free(&last->lines);
}

static Text take_oldest(LastRows *last) {
    Unpacker in = {text_after(buffer_text(&last->lines), last->start), false};
    Text line = unpack_text(&in);
    last->start = last->lines.length - in.rest.length;
    last->count--;
    return line;
}

void last_rows_take(LastRows *last) {
    pack_text(&last->lines, buffer_text(&last->draft.bytes));
    row_writer_empty(&last->draft);
    if (++last->count > last->limit) take_oldest(last);
    if (last->start <= last->lines.length / 2) return;
    buffer_drop_front(&last->lines, last->start);
    last->start = 0;
}

void last_rows_write(LastRows *last, RowWriter *out) {
    while (last->count) row_formatted(out, take_oldest(last));
    last->lines.length = last->start = 0;
}
