#include "mrtool/input/read/diagnostics.h"

static void name_field(const Cursor *cursor, size_t row, size_t index, Error *error) {
    const Layout *layout = cursor->layout;
    const Format *format = layout->syntax.format;
    Field field = layout->fields[index];
    if (format->field_noun || field.index == FIELD_BY_NAME) {
        error_set(error, STATUS_FAILED, "%s %s: ", format->field_noun ? format->field_noun : "column",
                  shown(field.name).string);
        return;
    }
    if (layout->is_loose && index == layout_value_field(layout))
        field.index = (int32_t)format->loose_position(cursor, row);
    error_set(error, STATUS_FAILED, "column %d", field.index + (field.index >= 0));
    if (field.name.length) error_append(error, " (%s)", shown(field.name).string);
    error_append(error, ": ");
}

static const char *spelling_hint(const Layout *layout, Kind kind, Text text) {
    if ((kind == KIND_DATE || kind == KIND_OPEN) && is_date_in_order(text, ORDER_YEAR_FIRST))
        return "; if its year is first, use --date-order ymd";
    if (kind != KIND_NUMBER || !is_spelled_as_number(text)) return "";
    return layout->mark == MARK_COMMA ? " with this file's decimal comma; --decimal . changes the mark"
                                      : " with this file's decimal point; --decimal , changes the mark";
}

static const char *order_hint(const Layout *layout, Text text) {
    if (order_shown_by(text) == ORDER_UNSETTLED) return "";
    if (layout->time_notation.order == ORDER_YEAR_FIRST)
        return " with the year first; --date-order changes that";
    return layout->time_notation.order == ORDER_DAY_FIRST
               ? " with the day first; --date-order mdy changes that"
               : " with the month first; --date-order dmy changes that";
}

/* A spreadsheet counts days from 1900, so those from 1954 to 2119 have five digits and start with 2 to 7. */
static const char *instant_words(const Field *field, Text text) {
    uint64_t days;
    Text whole = text_between(text.bytes, find_either(text.bytes, text_end(text), '.', ','));
    if (text_to_count(whole, 79999, &days) && days >= 20000)
        return "looks like a spreadsheet's serial date; format the column as dates and export it again";
    if (field->unit == UNIT_CALENDAR)
        return "is no valid YYYYMMDD[hh[mm[ss]]], as the column's other times are";
    return field->unit > UNIT_CALENDAR
               ? "does not count in the same unit since 1970 as the column's other times"
               : "is not YYYYMMDD[hh[mm[ss]]] or a time since 1970, as a span or a bucket needs";
}

static const char *words_for(ParseError cause, const Field *field, Text text) {
    switch (cause) {
    case PARSE_TOO_MANY_DIGITS: return "has more than the limit of 38 significant digits";
    case PARSE_OUT_OF_RANGE: return "is outside the limits of 1e-400 to 1e400";
    case PARSE_TOO_FINE: return "has more than the limit of nine digits of a second";
    case PARSE_NOT_AN_INSTANT: return instant_words(field, text);
    case PARSE_PERCENT:
        return field->has_percent ? "lacks the percent sign that the column's first number has"
                                  : "has a percent sign, which the column's first number lacks";
    case PARSE_WHICH_MARK:
        return "could have a decimal point or a decimal comma; say which with --decimal . or --decimal ,";
    case PARSE_WHICH_END_IS_YEAR:
        return "could have the year first or last; say which with --date-order ymd, --date-order dmy or "
               "--date-order mdy";
    case PARSE_WHICH_CENTURY:
        return "could be in the 1900s or the 2000s; give the first of the hundred years that two digits "
               "stand for, as with --first-year 1950 or --first-year 1969";
    default:
        return "could have the day or the month first; say which with --date-order dmy or --date-order mdy";
    }
}

void diagnose_field(const Cursor *cursor, size_t row, size_t field, Kind kind, Error *error) {
    const Layout *layout = cursor->layout;
    Text text = rows_texts(&cursor->rows, field)[row];
    ParseError cause = rows_values(&cursor->rows, field)[row].error;
    name_field(cursor, row, field, error);
    error_append(error, "\"%s\" ", shown(text).string);
    if (cause == PARSE_SPELLING)
        error_append(error, "is not %s%s", kind_name(kind), spelling_hint(layout, kind, text));
    else if (cause == PARSE_NO_SUCH_TIME)
        error_append(error, "is no time in the calendar of years 1 to 9999%s", order_hint(layout, text));
    else
        error_append(error, "%s", words_for(cause, &layout->fields[field], text));
}
