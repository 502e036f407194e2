#include "mrtool/input/delimited/non_records.h"
#include "mrtool/input/delimited/scanner.h"
#include "mrtool/input/describe/phases.h"

/* A bound on what a freak line can make the table hold. */
enum { STORED_FIELD_LIMIT = 1 << 16 };

static SampleRow split_record(const Scanner *scanner, size_t record, Arena *arena) {
    SampleRow row = {.text = scanner_record(scanner, record), .width = scanner_width(scanner, record)};
    row.stored = smaller(row.width, STORED_FIELD_LIMIT);
    row.fields = arena_allocate(arena, row.stored * sizeof(Text));
    for (size_t i = 0; i < row.stored; i++) {
        row.fields[i] = text_trimmed(scanner_field(scanner, scanner->firsts.items[record] + i, arena));
        if (row.fields[i].length) row.filled_width = i + 1;
    }
    if (row.stored < row.width) row.filled_width = row.width;
    return row;
}

static void add_records(SampleRows *rows, size_t most, Scanner *scanner, Arena *arena) {
    while (rows->count < most && scanner_advance(scanner, 16 * KIBIBYTE)) {
        for (size_t record = 0; record < scanner->record_count && rows->count < most; record++) {
            if (!filler_reason(scanner_record(scanner, record), scanner->dialect.separator))
                rows->items[rows->count++] = split_record(scanner, record, arena);
        }
    }
}

SampleRows sample_split(Text text, Dialect dialect, Arena *arena) {
    Scanner scanner = {0};
    size_t most = smaller(count_lines(text), SAMPLE_LINES);
    SampleRows rows = {arena_allocate(arena, most * sizeof(SampleRow)), 0};
    scanner_start(&scanner, text, dialect);
    add_records(&rows, most, &scanner, arena);
    if (rows.count == 0) {
        /* The first quote never closes. A layout is still needed, for the reader to report that line. */
        scanner_start(&scanner, scanner.rest, (Dialect){dialect.separator, false});
        add_records(&rows, most, &scanner, arena);
    }
    scanner_free(&scanner);
    return rows;
}

/* Between equal numbers of lines, those with digits are the likelier rows. */
static size_t weight_of(const SampleRow *row) {
    for (size_t at = 0; at < row->text.length; at += 16) {
        unsigned digits = vector_mask(vector_is_digit(vector_load(row->text.bytes + at)));
        if (digits && at + lowest_bit(digits) < row->text.length) return SAMPLE_LINES + 2;
    }
    return SAMPLE_LINES + 1;
}

size_t commonest_width(SampleRows rows, size_t least, size_t *score) {
    size_t best = 0;
    *score = 0;
    /* Each pass counts one width and finds the next. Most samples need one or two. */
    for (size_t width = least, next; width != SIZE_MAX; width = next) {
        size_t weight = 0;
        next = SIZE_MAX;
        for (const SampleRow *row = rows.items; row < ARRAY_END(rows); row++) {
            if (row->width == width) weight += weight_of(row);
            if (row->width > width) next = smaller(next, row->width);
        }
        if (weight && weight >= *score) best = width;
        *score = larger(*score, weight);
    }
    return best;
}
