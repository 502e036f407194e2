#include "mrtool/input/read/convert.h"

#include "mrtool/input/missing.h"

static TimeNotation time_notation_of(const Layout *layout, const Field *field) {
    TimeNotation notation = layout->time_notation;
    notation.has_dotted_months = field->has_dotted_months;
    return notation;
}

static ParseError read_as_number(const Layout *layout, const Field *field, Text text, Value *value) {
    Text digits = {text.bytes, text.length - (text_end(text)[-1] == '%')};
    ParseError error = read_plain_number(digits, plain_mark(layout->mark), value)
                           ? PARSE_OK
                           : read_number(text, layout->mark, value);
    return !error && has_percent_sign(text) != field->has_percent ? PARSE_PERCENT : error;
}

static ParseError read_as_kind(const Layout *layout, const Field *field, Text text, Value *value) {
    if (field->kind == KIND_NUMBER) return read_as_number(layout, field, text, value);
    ParseError error = read_time(text, time_notation_of(layout, field), value);
    if (field->kind == KIND_OPEN)
        return error == PARSE_SPELLING ? read_as_number(layout, field, text, value) : error;
    return error == PARSE_OK && value->kind != field->kind ? PARSE_SPELLING : error;
}

void convert_text(const Layout *layout, const Field *field, Text text, Value *value) {
    text = text_trimmed(text);
    value->kind = KIND_MISSING;
    if (is_usual_missing_text(text)) return;
    ParseError error = read_as_kind(layout, field, text, value);
    if (LIKELY(!error)) return;
    value->kind = is_missing_text(text, layout->options) ? KIND_MISSING : KIND_INVALID;
    value->error = error;
}

/* For a field with blanks around it, or in a rarer spelling. */
static void convert_slowly(Cursor *cursor, const Field *field, size_t row, Text *text, Value *value) {
    *text = text_trimmed(*text);
    value->kind = KIND_MISSING;
    if (cursor->rows.statuses[row] & ROW_LEFT_OUT) return;
    convert_text(cursor->layout, field, *text, value);
    if (!value_is_present(value)) rows_flag(&cursor->rows, row, ROW_UNCONVERTED);
}

/* A batch that starts with a number as programs print them is likely to hold more. The loop for plain ones
 * makes no call, so that its constants stay in registers. */
HOT_FUNCTION static void convert_numbers(Cursor *cursor, const Field *field, size_t row, Text *texts,
                                         Value *values) {
    const char mark = plain_mark(cursor->layout->mark);
    const size_t count = field->has_percent ? 0 : cursor->rows.count;
    uint16_t others[BATCH_ROWS];
    size_t other_count = 0;
    if (row < count && !read_plain_number(texts[row], mark, &values[row]) &&
        read_printed_double(texts[row], mark, &values[row])) {
        for (size_t i = 0; i < count - row; i++) others[i] = (uint16_t)(row + i);
        other_count = count - row;
        row = count;
    }
    for (; row < count; row++) {
        if (UNLIKELY(!read_plain_number(texts[row], mark, &values[row])))
            others[other_count++] = (uint16_t)row;
    }
    for (const uint16_t *other = others; other < others + other_count; other++) {
        if (UNLIKELY(!read_printed_double(texts[*other], mark, &values[*other])))
            convert_slowly(cursor, field, *other, &texts[*other], &values[*other]);
    }
    for (; row < cursor->rows.count; row++) convert_slowly(cursor, field, row, &texts[row], &values[row]);
}

static void convert_times(Cursor *cursor, const Field *field, size_t row, Text *texts, Value *values) {
    const TimeNotation notation = time_notation_of(cursor->layout, field);
    const size_t count = cursor->rows.count;
    for (ParseError ignored; row < count; row++) {
        row += read_times(texts + row, count - row, notation, field->kind, values + row, &ignored);
        if (row < count) convert_slowly(cursor, field, row, &texts[row], &values[row]);
    }
}

/* What --missing and the need for instants make of the values that were read. */
static void apply_flags(Cursor *cursor, const Field *field, const Text *texts, Value *values) {
    const ReadOptions *options = cursor->layout->options;
    for (size_t row = 0; row < cursor->rows.count; row++) {
        Value *value = &values[row];
        Timestamp ignored;
        if (!value_is_present(value)) continue;
        if (options->missing.count &&
            (value->kind == KIND_NUMBER ? !field->is_time && is_missing_number(&value->number, options)
                                        : is_missing_text(texts[row], options)))
            value->kind = KIND_MISSING;
        else if (value->kind == KIND_NUMBER && field->unit &&
                 !timestamp_from_number(value->number, field->unit, &ignored))
            *value = (Value){.kind = KIND_INVALID, .error = PARSE_NOT_AN_INSTANT};
        if (!value_is_present(value)) rows_flag(&cursor->rows, row, ROW_UNCONVERTED);
    }
}

static void trim_texts(Text *texts, size_t count) {
    for (size_t row = 0; row < count; row++) {
        Text text = texts[row];
        if (UNLIKELY((unsigned char)text.bytes[0] <= ' ' || (unsigned char)text_end(text)[-1] <= ' '))
            texts[row] = text_trimmed(text);
    }
}

static void find_missing_texts(Cursor *cursor, const Field *field, const Text *texts, Value *values) {
    const Layout *layout = cursor->layout;
    const bool has_flags = layout->options->missing.count > 0,
               takes_any = field->missing_texts == MISSING_ANY;
    for (size_t row = 0; row < cursor->rows.count; row++) {
        bool is_missing = (takes_any && is_usual_missing_text(texts[row])) ||
                          (has_flags && is_missing_by_flag(texts[row], layout->mark, layout->options));
        values[row].kind = is_missing ? KIND_MISSING : KIND_TEXT;
        if (is_missing) rows_flag(&cursor->rows, row, ROW_UNCONVERTED);
    }
}

void convert_field(Cursor *cursor, size_t index, Field *field) {
    Text *texts = rows_texts(&cursor->rows, index);
    Value *values = rows_values(&cursor->rows, index);
    size_t row = 0;
    for (size_t i = 0; field->index == FIELD_OF_FILE_NAME && i < cursor->rows.count; i++)
        texts[i] = cursor->layout->file_key;
    if (field->kind == KIND_TEXT) {
        trim_texts(texts, cursor->rows.count);
        if (field->missing_texts) find_missing_texts(cursor, field, texts, values);
        return;
    }
    if (field->twin) {
        memcpy(texts, rows_texts(&cursor->rows, field->twin - 1), cursor->rows.count * sizeof *texts);
        memcpy(values, rows_values(&cursor->rows, field->twin - 1), cursor->rows.count * sizeof *values);
        return;
    }
    for (; row < cursor->rows.count && field->kind == KIND_OPEN; row++) {
        convert_slowly(cursor, field, row, &texts[row], &values[row]);
        if (value_is_present(&values[row])) field->kind = (Kind)values[row].kind;
    }
    (field->kind == KIND_NUMBER ? convert_numbers : convert_times)(cursor, field, row, texts, values);
    if (cursor->layout->options->missing.count || (field->unit && field->kind == KIND_NUMBER))
        apply_flags(cursor, field, texts, values);
}
