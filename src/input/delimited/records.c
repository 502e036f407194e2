#include "mrtool/input/delimited/records.h"

#include "mrtool/input/delimited/non_records.h"

Text delimited_bare_field(const Scanner *scanner, size_t field) {
    Text text = marked_text(scanner->window.bytes, scanner->marks.items + field);
    while (text.length && is_space(text_end(text)[-1])) text.length--;
    text = text_trimmed(text);
    bool is_quoted =
        scanner->has_quotes && text.length >= 2 && text.bytes[0] == '"' && text_end(text)[-1] == '"';
    return is_quoted ? (Text){text.bytes + 1, text.length - 2} : text;
}

bool delimited_ends_in_status(const Cursor *cursor, size_t record, size_t width) {
    const Scanner *scanner = &((const Delimited *)cursor->state)->scanner;
    return cursor->layout->width_rule == WIDTH_FREE_BEFORE_STATUS &&
           is_http_status(delimited_bare_field(scanner, scanner->firsts.items[record] + width - 1));
}

size_t delimited_width(const Cursor *cursor, size_t record) {
    const Syntax *syntax = &cursor->layout->syntax;
    const Scanner *scanner = &((const Delimited *)cursor->state)->scanner;
    size_t width = scanner_width(scanner, record), filled = width;
    if (width == syntax->width && !syntax->has_spare_columns) return width;
    while (filled > 1 &&
           delimited_bare_field(scanner, scanner->firsts.items[record] + filled - 1).length == 0)
        filled--;
    return delimited_ends_in_status(cursor, record, filled) ? filled
                                                            : larger(filled, smaller(width, syntax->width));
}

bool delimited_is_comment(const Cursor *cursor, size_t record, Text line) {
    const Syntax *syntax = &cursor->layout->syntax;
    return may_start_filler(line.bytes[0]) &&
           line_is_comment(syntax, line, delimited_width(cursor, record) == syntax->width);
}

DelimitedFault delimited_comment_fault(const Syntax *syntax, Text line) {
    Text fields = fields_named_by(line);
    if (fields.bytes && syntax->fields_comment.bytes && !text_equal(fields, syntax->fields_comment))
        return FAULT_NEW_FIELDS;
    return first_line_length(line) < line.length ? FAULT_QUOTE_IN_COMMENT : FAULT_WIDTH;
}

/* One field with no digit, and nothing but filler after it. */
static bool is_footer(const Cursor *cursor, size_t record, Text line) {
    const Delimited *state = cursor->state;
    if (!cursor->layout->syntax.may_have_footer || !cursor->is_file_end ||
        scanner_width(&state->scanner, record) > 1)
        return false;
    for (size_t i = 0; i < line.length; i++) {
        if (is_digit(line.bytes[i])) return false;
    }
    for (Text rest = text_between(text_end(line), text_end(state->text)); (line = take_line(&rest)).length;) {
        if (!filler_reason(line, state->scanner.dialect.separator)) return false;
    }
    return true;
}

SkipReason delimited_skip_reason(const Cursor *cursor, size_t record) {
    const Syntax *syntax = &cursor->layout->syntax;
    Text line = scanner_record(&((const Delimited *)cursor->state)->scanner, record);
    SkipReason filler = filler_reason(line, syntax->dialect.separator);
    if (filler) return filler;
    for (size_t i = 0; i < syntax->passed_count; i++) {
        if (text_equal(line_content(line), syntax->passed_lines[i])) return SKIP_HEADER;
    }
    if (delimited_is_comment(cursor, record, line))
        return delimited_comment_fault(syntax, line) ? SKIP_NONE : SKIP_COMMENT;
    if (syntax->has_rules && line_counts_rows(syntax, line)) return SKIP_FRAME;
    return is_footer(cursor, record, line) ? SKIP_FOOTER : SKIP_NONE;
}
