#include "mrtool/input/complaint.h"

void complain_of_row(const Picker *picker, size_t row, Text as_typed, Error *error) {
    const Layout *layout = picker->layout;
    error_set(error, STATUS_FAILED, "\"%s\" ", shown(line_content(as_typed)).string);
    switch (picker->rows.verdicts[row]) {
    case ROW_OFF_WIDTH: {
        size_t width = delimited_width(picker, picker->rows.records[row]);
        error_append(error, "has %zu field%s where most rows have %zu", width, width == 1 ? "" : "s",
                     layout->width);
        if (layout->width_rule == WIDTH_FREE_BEFORE_STATUS)
            error_append(error, ", and is no log line that ends in a status");
        else if (width >= layout->least_width)
            error_append(error, "; --ragged allows that");
        break;
    }
    case ROW_STRAY_QUOTE:
        error_append(error, "has text after a closing quote; --no-quotes reads quotes as text");
        break;
    case ROW_BROKEN_TAG: error_append(error, "is cut off, or is not a well-formed XML tag"); break;
    default:
        error_append(error, "runs over several lines, so its file cannot be split at line ends (give one "
                            "task the whole file)");
    }
}

static void name_column(const Picker *picker, const Column *column, Error *error) {
    if (picker->layout->format == FROM_XML) {
        error_set(error, STATUS_FAILED, "attribute %s: ", shown(column->name).string);
        return;
    }
    error_set(error, STATUS_FAILED, "column %d", column->index + (column->index >= 0));
    if (column->name.length) error_append(error, " (%s)", shown(column->name).string);
    error_append(error, ": ");
}

static const char *spelling_hint(const Layout *layout, Kind kind, Text field) {
    if (kind != KIND_NUMBER || !is_spelled_as_number(field)) return "";
    return layout->mark == MARK_COMMA ? " with this file's decimal comma; --decimal . changes the mark"
                                      : " with this file's decimal point; --decimal , changes the mark";
}

static const char *date_hint(const Layout *layout, Text field) {
    if (order_shown_by(field) == ORDER_UNSETTLED) return "";
    return layout->date_order == ORDER_DAY_FIRST ? " with the day first; --date-order mdy changes that"
                                                 : " with the month first; --date-order dmy changes that";
}

static const char *flaw_words(ParseError error) {
    switch (error) {
    case PARSE_TOO_MANY_DIGITS: return "has more than the limit of 38 significant digits";
    case PARSE_OUT_OF_RANGE: return "is outside the limits of 1e-400 to 1e400";
    case PARSE_TOO_FINE: return "has more than the limit of nine digits of a second";
    case PARSE_NOT_AN_INSTANT:
        return "is not YYYYMMDD[hh[mm[ss]]] or epoch seconds or milliseconds, as a span of time needs";
    case PARSE_WHICH_MARK:
        return "could have a decimal point or a decimal comma; say which with --decimal . or --decimal ,";
    default:
        return "could have the day or the month first; say which with --date-order dmy or --date-order mdy";
    }
}

/* A loose number's column is its place on its line. */
static int32_t loose_index(const Picker *picker, size_t row) {
    const Scanner *scanner = &picker->scanner;
    uint32_t record = picker->rows.records[row];
    return scanner_width(scanner, record) == 1 ? 0
                                               : (int32_t)(picker->ends[row] - scanner->firsts.items[record]);
}

void complain_of_field(const Picker *picker, size_t row, size_t index, Kind kind, Error *error) {
    const Layout *layout = picker->layout;
    Column column = layout->schema.columns[index];
    Text field = text_trimmed(picker->rows.fields[index * BATCH_ROWS + row]);
    ParseError cause = picker->rows.values[index * BATCH_ROWS + row].error;
    if (layout->is_loose) column.index = loose_index(picker, row);
    name_column(picker, &column, error);
    error_append(error, "\"%s\" ", shown(field).string);
    if (cause == PARSE_SPELLING)
        error_append(error, "is not %s%s", kind_name(kind), spelling_hint(layout, kind, field));
    else if (cause == PARSE_NO_SUCH_TIME)
        error_append(error, "is no time in the calendar of years 1 to 9999%s", date_hint(layout, field));
    else
        error_append(error, "%s", flaw_words(cause));
}
