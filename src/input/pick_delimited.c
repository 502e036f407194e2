#include "mrtool/input/convert.h"
#include "mrtool/input/rows.h"
#include "mrtool/input/traits.h"

/* The text and its index stay in the first-level cache. */
enum { WINDOW_SIZE = 16 * 1024 };

void delimited_start(Picker *picker, Text text) {
    scanner_start(&picker->scanner, text, picker->layout->dialect);
    picker->next_record = 0;
}

static bool advance_window(Picker *picker) {
    Scanner *scanner = &picker->scanner;
    picker->next_record = picker->next_field = picker->next_stray = 0;
    if (!scanner_advance(scanner, WINDOW_SIZE)) {
        picker->stop = scanner->stop;
        picker->stop_at = scanner->rest.bytes;
        return false;
    }
    picker->line_count += scanner->line_count;
    return true;
}

/* Only its emptiness or a status is asked about, so quotes can simply be shaved off. */
static Text bare_field(const Scanner *scanner, size_t field) {
    Text text = marked_text(scanner->window.bytes, scanner->marks.items + field);
    while (text.length && is_space(text_end(text)[-1])) text.length--;
    text = text_trimmed(text);
    bool is_quoted =
        scanner->has_quotes && text.length >= 2 && text.bytes[0] == '"' && text_end(text)[-1] == '"';
    return is_quoted ? (Text){text.bytes + 1, text.length - 2} : text;
}

static size_t filled_width(const Scanner *scanner, size_t record) {
    size_t first = scanner->firsts.items[record], width = scanner_width(scanner, record);
    while (width > 1 && bare_field(scanner, first + width - 1).length == 0) width--;
    return width;
}

static bool ends_in_status(const Picker *picker, size_t record, size_t width) {
    const Scanner *scanner = &picker->scanner;
    return picker->layout->width_rule == WIDTH_FREE_BEFORE_STATUS &&
           is_http_status(bare_field(scanner, scanner->firsts.items[record] + width - 1));
}

size_t delimited_width(const Picker *picker, size_t record) {
    const Layout *layout = picker->layout;
    size_t width = scanner_width(&picker->scanner, record);
    if (width == layout->width && !layout->has_spare_columns) return width;
    size_t filled = filled_width(&picker->scanner, record);
    return ends_in_status(picker, record, filled) ? filled : larger(filled, smaller(width, layout->width));
}

static void check_width(Picker *picker, size_t row) {
    const Layout *layout = picker->layout;
    size_t record = picker->rows.records[row], width = delimited_width(picker, record);
    bool is_allowed =
        width == layout->width || layout->width_rule == WIDTH_FREE || ends_in_status(picker, record, width);
    picker->ends[row] = picker->scanner.firsts.items[record] + (uint32_t)width;
    if (!is_allowed || width < layout->least_width) rows_judge(&picker->rows, row, ROW_OFF_WIDTH);
}

HOT_FUNCTION static void take_records(Picker *picker) {
    Rows *rows = &picker->rows;
    const uint32_t *firsts = picker->scanner.firsts.items + picker->next_record;
    const uint32_t first_record = (uint32_t)picker->next_record;
    const uint32_t usual = picker->layout->has_spare_columns ? 0 : (uint32_t)picker->layout->width;
    const size_t count = rows->count = smaller(BATCH_ROWS, picker->scanner.record_count - first_record);
    uint32_t differences = 0;
    for (uint32_t row = 0; row < count; row++) {
        rows->records[row] = first_record + row;
        picker->ends[row] = firsts[row + 1];
        differences |= (firsts[row + 1] - firsts[row]) ^ usual;
    }
    for (size_t row = 0; differences && row < count; row++) {
        if (firsts[row + 1] - firsts[row] != usual) check_width(picker, row);
    }
    picker->next_record += count;
}

static bool is_key_field(const Layout *layout, size_t index) {
    for (size_t i = 0; i < layout->schema.counts[ROLE_KEY]; i++) {
        if (layout->schema.columns[i].index == (int64_t)index) return true;
    }
    return false;
}

/* A bad line is skipped whole, and its numbers may fall in two batches, so it is vetted beforehand. */
static size_t first_flawed_field(Picker *picker, size_t first, size_t end) {
    const Column *column = schema_columns(&picker->layout->schema, ROLE_VALUE);
    for (size_t field = first; field < end; field++) {
        Value value;
        convert_field(picker, column->kind, scanner_field(&picker->scanner, field, &picker->rows.arena),
                      &value);
        if (value.kind == KIND_INVALID && !is_key_field(picker->layout, field - first)) return field;
    }
    return end;
}

static void add_loose_row(Picker *picker, size_t field) {
    Rows *rows = &picker->rows;
    rows->records[rows->count] = (uint32_t)picker->next_record;
    picker->ends[rows->count++] = (uint32_t)field;
}

static void take_loose_fields(Picker *picker) {
    const Layout *layout = picker->layout;
    const uint32_t *firsts = picker->scanner.firsts.items;
    bool has_keys = layout->schema.counts[ROLE_KEY] > 0;
    for (picker->rows.count = 0;
         picker->rows.count < BATCH_ROWS && picker->next_record < picker->scanner.record_count;) {
        size_t first = firsts[picker->next_record], end = firsts[picker->next_record + 1],
               field = picker->next_field++;
        size_t flawed =
            field == first && picker->request->skips_bad_rows ? first_flawed_field(picker, first, end) : end;
        if (flawed < end || end - first < layout->least_width) {
            if (flawed == end) rows_judge(&picker->rows, picker->rows.count, ROW_OFF_WIDTH);
            add_loose_row(picker, smaller(flawed, end - 1));
            picker->next_field = end;
        } else if (!has_keys || !is_key_field(layout, field - first)) {
            add_loose_row(picker, field);
        }
        picker->next_record += picker->next_field == end;
    }
}

static void check_quotes(Picker *picker) {
    const Scanner *scanner = &picker->scanner;
    bool refuses_breaks = picker->request->layout_from && scanner->line_count > scanner->record_count;
    for (size_t row = 0;
         row < picker->rows.count && (refuses_breaks || picker->next_stray < scanner->strays.count); row++) {
        Text record = scanner_record(scanner, picker->rows.records[row]);
        const int32_t *strays = scanner->strays.items;
        if (refuses_breaks && first_line_length(record) < record.length)
            rows_judge(&picker->rows, row, ROW_SPANS_LINES);
        for (; picker->next_stray < scanner->strays.count &&
               scanner->window.bytes + strays[picker->next_stray] < text_end(record);
             picker->next_stray++) {
            if (!picker->layout->is_loose) rows_judge(&picker->rows, row, ROW_STRAY_QUOTE);
        }
    }
}

/* Where a column's field lies in each row. A row too short for it gets one of its other fields. */
static void locate(const Picker *picker, int32_t index, uint32_t *places) {
    const uint32_t *firsts = picker->scanner.firsts.items, *records = picker->rows.records;
    const size_t count = picker->rows.count;
    for (size_t row = 0; row < count; row++) {
        int64_t first = firsts[records[row]],
                end = picker->layout->is_loose ? firsts[records[row] + 1] : picker->ends[row];
        int64_t field = index + (index < 0 ? end : first);
        places[row] = (uint32_t)(field >= first && field < end ? field : first);
    }
}

HOT_FUNCTION static void copy_fields(Picker *picker, const uint32_t *places, int32_t offset, Text *fields) {
    const Scanner *scanner = &picker->scanner;
    const size_t count = picker->rows.count;
    if (scanner->is_plain) {
        const char *window = scanner->window.bytes;
        const int32_t *marks = scanner->marks.items;
        for (size_t row = 0; row < count; row++)
            fields[row] = marked_text(window, marks + ((int64_t)places[row] + offset));
        return;
    }
    const Scanner unaliased = *scanner;
    for (size_t row = 0; row < count; row++)
        fields[row] = scanner_field(&unaliased, (size_t)((int64_t)places[row] + offset), &picker->rows.arena);
}

static void pick_column(Picker *picker, const Column *column, bool is_by_record, Text *fields) {
    uint32_t places[BATCH_ROWS];
    if (!is_by_record && column->kind != KIND_TEXT) {
        copy_fields(picker, picker->ends, 0, fields);
    } else if (is_by_record && !picker->rows.needs_sifting) {
        copy_fields(picker,
                    column->index < 0 ? picker->ends : picker->scanner.firsts.items + picker->rows.records[0],
                    column->index, fields);
    } else {
        locate(picker, column->index, places);
        copy_fields(picker, places, 0, fields);
    }
}

bool delimited_next(Picker *picker) {
    const Scanner *scanner = &picker->scanner;
    const Layout *layout = picker->layout;
    if (picker->next_record == scanner->record_count && !advance_window(picker)) return false;
    bool has_one_field_a_line =
        layout->width == 1 && scanner->firsts.items[scanner->record_count] == scanner->record_count;
    bool is_by_record = !layout->is_loose || (has_one_field_a_line && !layout->schema.counts[ROLE_KEY]);
    if (is_by_record)
        take_records(picker);
    else
        take_loose_fields(picker);
    if (scanner->has_quotes) check_quotes(picker);
    for (size_t i = 0; i < schema_column_count(&layout->schema); i++) {
        const Column *column = &layout->schema.columns[i];
        if (column->index != COLUMN_OF_FILE_NAME)
            pick_column(picker, column, is_by_record, picker->rows.fields + i * BATCH_ROWS);
    }
    return true;
}

/* With no quotes to undo or blanks to drop, the separators just become NULs. */
static Text copy_unquoted_row(const Scanner *scanner, Text line, Arena *arena) {
    line.length -= 1 + (size_t)(line.length > 1 && text_end(line)[-2] == '\r');
    char *row = arena_allocate(arena, line.length + 16);
    for (size_t at = 0; at < line.length; at += 16) {
        Vector bytes = vector_load(line.bytes + at);
        vector_store(row + at, bytes & ~vector_equal(bytes, scanner->dialect.separator));
    }
    return (Text){row, line.length};
}

Text delimited_whole_row(Picker *picker, size_t record) {
    const Scanner *scanner = &picker->scanner;
    Arena *arena = &picker->rows.arena;
    size_t first = scanner->firsts.items[record], width = delimited_width(picker, record);
    size_t lacking = picker->layout->width - smaller(width, picker->layout->width);
    Text line = scanner_record(scanner, record);
    if (!scanner->has_quotes && scanner->dialect.separator != SEPARATOR_BLANKS && !lacking &&
        width == scanner_width(scanner, record) && line.bytes[0] != BYTE_ORDER_MARK[0])
        return copy_unquoted_row(scanner, line, arena);
    char *row = arena_allocate(arena, line.length + lacking + 32), *out = row;
    for (size_t i = 0; i < width; i++) {
        Text field = scanner_field(scanner, first + i, arena);
        out = copy_padded(out, scanner->dialect.separator == SEPARATOR_BLANKS ? text_trimmed(field) : field);
        *out++ = '\0';
    }
    if (lacking) memset(out, '\0', lacking);
    return text_between(row, out + lacking - 1);
}
