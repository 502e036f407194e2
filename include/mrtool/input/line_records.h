/* What the formats with one record on each line share. Their state starts with a LineRecords, and their
 * scanners need no bounds, because a line end stops them. */
#ifndef MRTOOL_INPUT_LINE_RECORDS_H
#define MRTOOL_INPUT_LINE_RECORDS_H

#include "mrtool/base/vector.h"
#include "mrtool/input/format.h"

typedef struct {
    const char *at;
    Text lines[BATCH_ROWS];
    uint8_t faults[BATCH_ROWS]; /* the format's own codes */
} LineRecords;

/* What a scanner made of a line. With no fault, it stopped at the line's end. */
typedef struct {
    const char *at;
    unsigned fault;
} LineScan;

/* Scans the line at `at`, and if it is good sets the texts of the layout's fields, which lie `capacity`
 * apart. */
typedef LineScan LinePicker(Cursor *cursor, const char *at, Text *texts);

/* Flags the latest row, and returns where its line ends; or NULL if the reading stops there. */
const char *line_records_flag(Cursor *cursor, LineScan scan);

HOT_INLINE bool line_records_next(Cursor *cursor, LinePicker *pick) {
    LineRecords *records = cursor->state;
    Rows *rows = &cursor->rows;
    const char *at = records->at, *end = text_end(cursor->text);
    const char comment = cursor->layout->options->comment;
    size_t row = 0;
    for (; at < end && row < rows->capacity; row++) {
        bool is_comment = comment && *at == comment;
        LineScan scan = UNLIKELY(is_comment) ? (LineScan){at, 1} : pick(cursor, at, rows->texts + row);
        if (UNLIKELY(scan.fault)) {
            rows->count = row;
            scan.at = line_records_flag(cursor, scan);
            if (!scan.at) break;
        }
        scan.at += 1 + (scan.at[0] == '\r' && scan.at + 1 < end && scan.at[1] == '\n');
        records->lines[row] = text_between(at, scan.at);
        rows->records[row] = (uint32_t)row;
        at = scan.at;
    }
    records->at = cursor->stop ? end : at;
    cursor->line_count += rows->count = row;
    return row > 0;
}

HOT_INLINE const char *skip_digits(const char *at) {
    for (;; at += 16) {
        unsigned others = 0xFFFF ^ vector_mask(vector_is_digit(vector_load(at)));
        if (LIKELY(others)) return at + lowest_bit(others);
    }
}

/* Where a line's content starts: files that were joined may have a byte order mark on any line. */
HOT_INLINE const char *after_byte_order_mark(const char *at) {
    return UNLIKELY(memcmp(at, BYTE_ORDER_MARK, 3) == 0) ? at + 3 : at;
}

static inline unsigned line_records_fault(const Cursor *cursor, size_t row) {
    return ((const LineRecords *)cursor->state)->faults[cursor->rows.records[row]];
}

/* Cuts off the next whole line that is not blank, or returns one of length 0. */
Text take_filled_line(Text *text);

/* Whether the sample's first line passes the test, or else most of its first few: the first may be torn. */
bool opens_with_such_lines(Text sample, bool (*test)(Text line));

/* These serve as the Format's functions of the same names. */
size_t line_records_last_record_end(const Syntax *syntax, Text block);
void line_records_start(Cursor *cursor);
Text line_records_as_typed(const Cursor *cursor, size_t row);
SkipReason line_records_skip_reason(const Cursor *cursor, size_t row);

#endif
