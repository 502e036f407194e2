#include "mrtool/input/line_records.h"

const char *line_records_flag(Cursor *cursor, LineScan scan) {
    Rows *rows = &cursor->rows;
    const char *end = find_either(scan.at, text_end(cursor->text), '\n', '\r');
    cursor->stop_at = memchr(scan.at, '\0', (size_t)(end - scan.at));
    if (cursor->stop_at) {
        cursor->stop = STOP_AT_NUL;
        return NULL;
    }
    for (size_t i = 0; i < cursor->layout->field_count; i++) rows_texts(rows, i)[rows->count] = empty_text();
    ((LineRecords *)cursor->state)->faults[rows->count] = (uint8_t)scan.fault;
    rows_flag(rows, rows->count, ROW_MALFORMED);
    return end;
}

Text take_filled_line(Text *text) {
    Text line = take_line(text);
    while (line.length && line_content(line).length == 0) line = take_line(text);
    return line;
}

bool opens_with_such_lines(Text sample, bool (*test)(Text line)) {
    enum { TESTED_LINES = 20 };
    size_t count = 0, passed = 0;
    for (Text line; count < TESTED_LINES && (line = take_filled_line(&sample)).length; count++) {
        passed += test(line);
        if (passed > count) return true;
    }
    return passed && 2 * passed >= count;
}

size_t line_records_last_record_end(const Syntax *syntax, Text block) {
    (void)syntax;
    return whole_lines_length(block);
}

void line_records_start(Cursor *cursor) { ((LineRecords *)cursor->state)->at = cursor->text.bytes; }

Text line_records_as_typed(const Cursor *cursor, size_t row) {
    return ((const LineRecords *)cursor->state)->lines[cursor->rows.records[row]];
}

SkipReason line_records_skip_reason(const Cursor *cursor, size_t row) {
    Text line = line_content(line_records_as_typed(cursor, row));
    if (line.length == 0) return SKIP_BLANK;
    return line.bytes[0] == cursor->layout->options->comment ? SKIP_COMMENT : SKIP_NONE;
}
