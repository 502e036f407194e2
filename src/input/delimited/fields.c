#include "mrtool/input/delimited/fields.h"

#include "mrtool/input/delimited/non_records.h"
#include "mrtool/input/delimited/records.h"
#include "mrtool/input/read/convert.h"

/* The text and its index stay in the first-level cache. */
enum { WINDOW_SIZE = 16 * 1024 };

void delimited_start(Cursor *cursor) {
    Delimited *state = cursor->state;
    const Syntax *syntax = &cursor->layout->syntax;
    arena_reset(&state->unframed);
    state->text = syntax->has_frame ? remove_frame(cursor->text, &state->unframed) : cursor->text;
    scanner_start(&state->scanner, state->text, syntax->dialect);
    for (size_t byte = 0; byte < COUNT_OF(state->is_unusual_start); byte++)
        state->is_unusual_start[byte] = may_start_filler((char)byte);
    state->is_unusual_start[(unsigned char)syntax->comment_marks[0]] = true;
    for (size_t i = 0; i < syntax->passed_count; i++)
        state->is_unusual_start[(unsigned char)syntax->passed_lines[i].bytes[0]] = true;
    state->next_record = 0;
}

static bool advance_window(Cursor *cursor) {
    Delimited *state = cursor->state;
    Scanner *scanner = &state->scanner;
    state->next_record = state->next_field = state->next_stray = 0;
    if (!scanner_advance(scanner, WINDOW_SIZE)) {
        cursor->stop = scanner->stop;
        cursor->stop_at = cursor->text.bytes + (scanner->rest.bytes - state->text.bytes);
        return false;
    }
    cursor->line_count += scanner->line_count;
    cursor->continuation_lines += scanner->line_count - scanner->record_count;
    state->has_marks = false;
    for (const char *mark = cursor->layout->syntax.comment_marks; *mark; mark++)
        state->has_marks |= text_holds(scanner->window, *mark);
    return true;
}

static void flag_fault(Cursor *cursor, size_t row, DelimitedFault fault) {
    Delimited *state = cursor->state;
    if (!(cursor->rows.statuses[row] & ROW_MALFORMED) || state->faults[row] < fault)
        state->faults[row] = (uint8_t)fault;
    rows_flag(&cursor->rows, row, ROW_MALFORMED);
}

static void check_width(Cursor *cursor, size_t row) {
    const Layout *layout = cursor->layout;
    Delimited *state = cursor->state;
    size_t record = cursor->rows.records[row], width = delimited_width(cursor, record);
    bool is_allowed = width == layout->syntax.width || layout->width_rule == WIDTH_FREE ||
                      delimited_ends_in_status(cursor, record, width);
    state->ends[row] = state->scanner.firsts.items[record] + (uint32_t)width;
    if (width != layout->syntax.width) rows_flag(&cursor->rows, row, ROW_UNUSUAL);
    if (!is_allowed || width < layout->least_width) flag_fault(cursor, row, FAULT_WIDTH);
}

HOT_FUNCTION static void take_records(Cursor *cursor) {
    Delimited *state = cursor->state;
    Rows *rows = &cursor->rows;
    const Syntax *syntax = &cursor->layout->syntax;
    const uint32_t *firsts = state->scanner.firsts.items + state->next_record;
    const uint32_t first_record = (uint32_t)state->next_record;
    const uint32_t usual = syntax->has_spare_columns ? 0 : (uint32_t)syntax->width;
    const size_t count = rows->count = smaller(rows->capacity, state->scanner.record_count - first_record);
    uint32_t differences = 0;
    for (uint32_t row = 0; row < count; row++) {
        rows->records[row] = first_record + row;
        state->ends[row] = firsts[row + 1];
        differences |= (firsts[row + 1] - firsts[row]) ^ usual;
    }
    for (size_t row = 0; differences && row < count; row++) {
        if (firsts[row + 1] - firsts[row] != usual) check_width(cursor, row);
    }
    state->next_record += count;
}

/* A key or a condition that has the field makes it no loose number. */
static bool is_loose_number(const Cursor *cursor, size_t position, size_t field) {
    const Layout *layout = cursor->layout;
    for (size_t i = layout->filter_field_count; i < layout_value_field(layout); i++) {
        if (layout->fields[i].index == (int64_t)position) return false;
    }
    const Scanner *scanner = &((const Delimited *)cursor->state)->scanner;
    return scanner->dialect.separator == SEPARATOR_BLANKS || delimited_bare_field(scanner, field).length > 0;
}

/* A line that is bad or passed over is one row, since its numbers might fall in two batches. This is the
 * field that stands for it then; else `end`. */
static size_t field_for_whole_line(Cursor *cursor, size_t first, size_t end) {
    const Layout *layout = cursor->layout;
    Delimited *state = cursor->state;
    bool has_number = false;
    if (end - first < layout->least_width) flag_fault(cursor, cursor->rows.count, FAULT_WIDTH);
    if (end - first < layout->least_width || delimited_skip_reason(cursor, state->next_record)) return first;
    for (size_t field = first; field < end && (!has_number || layout->options->skips_bad_rows); field++) {
        if (!is_loose_number(cursor, field - first, field)) continue;
        has_number = true;
        Value value;
        convert_text(layout, &layout->fields[layout_value_field(layout)],
                     scanner_field(&state->scanner, field, &cursor->rows.arena), &value);
        if (value.kind == KIND_INVALID) return field;
    }
    return has_number ? end : end - 1;
}

static void add_loose_row(Cursor *cursor, size_t field) {
    Delimited *state = cursor->state;
    cursor->rows.records[cursor->rows.count] = (uint32_t)state->next_record;
    state->ends[cursor->rows.count++] = (uint32_t)field;
    cursor->extra_rows++;
}

static void take_loose_fields(Cursor *cursor) {
    Delimited *state = cursor->state;
    Rows *rows = &cursor->rows;
    const uint32_t *firsts = state->scanner.firsts.items;
    for (rows->count = 0; rows->count < rows->capacity && state->next_record < state->scanner.record_count;) {
        size_t first = firsts[state->next_record], end = firsts[state->next_record + 1],
               field = state->next_field++;
        size_t only = field == first ? field_for_whole_line(cursor, first, end) : end;
        cursor->extra_rows -= field == first;
        if (only < end) {
            rows_flag(rows, rows->count, ROW_UNUSUAL);
            add_loose_row(cursor, only);
            state->next_field = end;
        } else if (is_loose_number(cursor, field - first, field)) {
            add_loose_row(cursor, field);
        }
        state->next_record += state->next_field == end;
    }
}

static void check_quotes(Cursor *cursor) {
    Delimited *state = cursor->state;
    const Scanner *scanner = &state->scanner;
    bool has_breaks = scanner->line_count > scanner->record_count;
    for (size_t row = 0;
         row < cursor->rows.count && (has_breaks || state->next_stray < scanner->strays.count); row++) {
        Text record = scanner_record(scanner, cursor->rows.records[row]);
        const int32_t *strays = scanner->strays.items;
        if (has_breaks && cursor->layout->options->layout_from && first_line_length(record) < record.length)
            flag_fault(cursor, row, FAULT_SPANS_LINES);
        if (has_breaks && delimited_is_comment(cursor, cursor->rows.records[row], record) &&
            first_line_length(record) < record.length)
            flag_fault(cursor, row, FAULT_QUOTE_IN_COMMENT);
        for (; state->next_stray < scanner->strays.count &&
               scanner->window.bytes + strays[state->next_stray] < text_end(record);
             state->next_stray++) {
            if (!cursor->layout->is_loose) flag_fault(cursor, row, FAULT_STRAY_QUOTE);
        }
    }
}

/* Most lines to pass over show by failing to convert. This finds the others, by their start or
 * their length. */
static void flag_unusual_lines(Cursor *cursor) {
    const Delimited *state = cursor->state;
    const Syntax *syntax = &cursor->layout->syntax;
    const Scanner unaliased = state->scanner;
    for (size_t row = 0, count = cursor->rows.count, first = cursor->rows.records[0]; row < count; row++) {
        Text line = scanner_record(&unaliased, first + row);
        if (LIKELY(!state->is_unusual_start[(unsigned char)line.bytes[0]])) continue;
        bool is_unusual = may_start_filler(line.bytes[0]) || line.bytes[0] == syntax->comment_marks[0];
        for (size_t i = 0; i < syntax->passed_count; i++) {
            Text passed = syntax->passed_lines[i];
            is_unusual |=
                line.length > passed.length && padded_texts_equal((Text){line.bytes, passed.length}, passed);
        }
        if (!is_unusual) continue;
        rows_flag(&cursor->rows, row, ROW_UNUSUAL);
        if (line.bytes[0] == '#' && delimited_comment_fault(syntax, line) == FAULT_NEW_FIELDS)
            flag_fault(cursor, row, FAULT_NEW_FIELDS);
    }
}

/* Where a field lies in each row. A row too short for it gets one of its other fields. */
static void locate(const Cursor *cursor, int32_t index, uint32_t *places) {
    const Delimited *state = cursor->state;
    const uint32_t *firsts = state->scanner.firsts.items, *records = cursor->rows.records;
    const size_t count = cursor->rows.count;
    for (size_t row = 0; row < count; row++) {
        int64_t first = firsts[records[row]],
                end = cursor->layout->is_loose ? firsts[records[row] + 1] : state->ends[row];
        int64_t field = index + (index < 0 ? end : first);
        places[row] = (uint32_t)(field >= first && field < end ? field : first);
    }
}

HOT_FUNCTION static void copy_fields(Cursor *cursor, const uint32_t *places, int32_t offset, Text *texts) {
    const Scanner *scanner = &((const Delimited *)cursor->state)->scanner;
    const size_t count = cursor->rows.count;
    if (scanner->is_plain) {
        const char *window = scanner->window.bytes;
        const int32_t *marks = scanner->marks.items;
        for (size_t row = 0; row < count; row++)
            texts[row] = marked_text(window, marks + ((int64_t)places[row] + offset));
        return;
    }
    const Scanner unaliased = *scanner;
    for (size_t row = 0; row < count; row++)
        texts[row] = scanner_field(&unaliased, (size_t)((int64_t)places[row] + offset), &cursor->rows.arena);
}

static void pick_field(Cursor *cursor, size_t field, bool is_by_record) {
    const Delimited *state = cursor->state;
    int32_t index = cursor->layout->fields[field].index;
    Text *texts = rows_texts(&cursor->rows, field);
    uint32_t places[BATCH_ROWS];
    if (!is_by_record && field == layout_value_field(cursor->layout)) {
        copy_fields(cursor, state->ends, 0, texts);
    } else if (is_by_record && !cursor->rows.has_statuses) {
        copy_fields(cursor, index < 0 ? state->ends : state->scanner.firsts.items + cursor->rows.records[0],
                    index, texts);
    } else {
        locate(cursor, index, places);
        copy_fields(cursor, places, 0, texts);
    }
}

bool delimited_next(Cursor *cursor) {
    const Delimited *state = cursor->state;
    const Scanner *scanner = &state->scanner;
    const Layout *layout = cursor->layout;
    if (state->next_record == scanner->record_count && !advance_window(cursor)) return false;
    bool has_one_field_a_line =
        layout->syntax.width == 1 && scanner->firsts.items[scanner->record_count] == scanner->record_count;
    bool is_by_record = !layout->is_loose || (has_one_field_a_line && !layout->schema.counts[ROLE_KEY]);
    (is_by_record ? take_records : take_loose_fields)(cursor);
    if (scanner->has_quotes) check_quotes(cursor);
    for (size_t field = 0; field < layout->field_count; field++) {
        if (layout->fields[field].index != FIELD_OF_FILE_NAME) pick_field(cursor, field, is_by_record);
    }
    if (is_by_record && (state->has_marks || layout->inspects_every_line)) flag_unusual_lines(cursor);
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

Text delimited_all_fields(Cursor *cursor, size_t row) {
    const Scanner *scanner = &((const Delimited *)cursor->state)->scanner;
    const Syntax *syntax = &cursor->layout->syntax;
    Arena *arena = &cursor->rows.arena;
    size_t record = cursor->rows.records[row], first = scanner->firsts.items[record],
           width = delimited_width(cursor, record);
    size_t lacking = syntax->width - smaller(width, syntax->width);
    bool is_padded = scanner->dialect.separator == SEPARATOR_BLANKS || syntax->has_frame;
    Text line = scanner_record(scanner, record);
    if (!scanner->has_quotes && !is_padded && !lacking && width == scanner_width(scanner, record) &&
        line.bytes[0] != BYTE_ORDER_MARK[0])
        return copy_unquoted_row(scanner, line, arena);
    char *fields = arena_allocate(arena, line.length + lacking + 32), *out = fields;
    for (size_t i = 0; i < width; i++) {
        Text field = scanner_field(scanner, first + i, arena);
        out = copy_padded(out, is_padded ? text_trimmed(field) : field);
        *out++ = '\0';
    }
    if (lacking) memset(out, '\0', lacking);
    return text_between(fields, out + lacking - 1);
}
