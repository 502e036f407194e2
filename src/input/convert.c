#include "mrtool/input/convert.h"

#include "mrtool/input/missing.h"

static inline ParseError read_as_number(const Layout *layout, Text field, Value *value) {
    return read_plain_number(field, plain_mark(layout->mark), value)
               ? PARSE_OK
               : read_number(field, layout->mark, value);
}

static inline ParseError read_as_kind(const Layout *layout, Kind kind, Text field, Value *value) {
    if (kind == KIND_NUMBER) return read_as_number(layout, field, value);
    ParseError error = read_time(field, layout->date_order, value);
    if (kind == KIND_OPEN) return error == PARSE_SPELLING ? read_as_number(layout, field, value) : error;
    return error == PARSE_OK && value->kind != kind ? PARSE_SPELLING : error;
}

void convert_field(const Picker *picker, Kind kind, Text field, Value *value) {
    field = text_trimmed(field);
    ParseError error = field.length ? read_as_kind(picker->layout, kind, field, value) : PARSE_SPELLING;
    if (LIKELY(!error)) return;
    value->kind = is_missing_text(field, picker->request) ? KIND_MISSING : KIND_INVALID;
    value->error = error;
}

static bool is_time_column(const Picker *picker, size_t index) {
    return index < schema_first(&picker->layout->schema, ROLE_VALUE);
}

/* What --missing and a span of time make of a value that was read. */
static void apply_flags(const Picker *picker, bool is_time, Text field, Value *value) {
    const Request *request = picker->request;
    Timestamp ignored;
    if (value->kind == KIND_NUMBER ? !is_time && is_missing_number(&value->number, request)
                                   : is_missing_text(text_trimmed(field), request)) {
        value->kind = KIND_MISSING;
    } else if (value->kind == KIND_NUMBER && is_time && request->needs_instants &&
               !timestamp_from_number(value->number, &ignored)) {
        *value = (Value){.kind = KIND_INVALID, .error = PARSE_NOT_AN_INSTANT};
    }
}

static void convert_row(Picker *picker, Kind kind, size_t row, Text field, Value *value) {
    convert_field(picker, kind, field, value);
    if (!value_is_present(value)) rows_judge(&picker->rows, row, ROW_DOUBTFUL);
}

HOT_FUNCTION void convert_column(Picker *picker, size_t index, Column *column) {
    const Text *fields = picker->rows.fields + index * BATCH_ROWS;
    Value *values = picker->rows.values + index * BATCH_ROWS;
    const size_t count = picker->rows.count;
    const Layout *layout = picker->layout;
    const char mark = plain_mark(layout->mark);
    size_t row = 0;
    for (; row < count && column->kind == KIND_OPEN; row++) {
        convert_row(picker, KIND_OPEN, row, fields[row], &values[row]);
        if (value_is_present(&values[row])) column->kind = (Kind)values[row].kind;
    }
    const Kind kind = column->kind;
    for (; row < count; row++) {
        Value *value = &values[row];
        Text field = fields[row];
        /* A field with blanks around it, or a number in a rarer spelling, takes the second try. */
        bool is_read = kind == KIND_NUMBER
                           ? read_plain_number(field, mark, value) || read_printed_double(field, mark, value)
                           : read_time(field, layout->date_order, value) == PARSE_OK && value->kind == kind;
        if (UNLIKELY(!is_read)) convert_row(picker, kind, row, field, value);
    }
    bool is_time = is_time_column(picker, index);
    if (!picker->request->missing_count &&
        !(is_time && picker->request->needs_instants && column->kind == KIND_NUMBER))
        return;
    for (row = 0; row < count; row++) {
        if (value_is_present(&values[row])) apply_flags(picker, is_time, fields[row], &values[row]);
        if (!value_is_present(&values[row])) rows_judge(&picker->rows, row, ROW_DOUBTFUL);
    }
}
