/* How the chosen fields are spelled: their kinds, the decimal mark, the order of dates, the unit
 * of epochs. */

#include "mrtool/input/missing.h"
#include "mrtool/plan/bind/binding.h"

static bool holds_dotted_months(const Binding *binding, ColumnRef column) {
    size_t count = 0;
    for (size_t row = 0; row < binding->table->rows.count; row++) {
        Text text = sampled_text(binding, column, row), year = text;
        uint64_t month, number;
        if (is_missing_text(text, &binding->request->options)) continue;
        if (!text_to_count(text_split(&year, '.'), 12, &month) || month == 0 ||
            !text_to_count(year, 2099, &number) || number < 1900 || year.length != 4)
            return false;
        count++;
    }
    return count > 0;
}

static TimeUnit settle_unit(const Binding *binding, ColumnRef column) {
    size_t counts[UNIT_NANOSECONDS + 1] = {0}, calendar = 0, numbers = 0;
    for (size_t row = 0; row < binding->table->rows.count; row++) {
        Value value;
        Text text = sampled_text(binding, column, row);
        if (!read_with_either_mark(text, &value)) continue;
        numbers++;
        calendar += time_unit_of(value.number) == UNIT_CALENDAR;
        counts[epoch_unit_of(value.number)]++;
    }
    TimeUnit best = UNIT_SECONDS;
    for (TimeUnit unit = UNIT_MILLISECONDS; unit <= UNIT_NANOSECONDS; unit++) {
        if (counts[unit] > counts[best]) best = unit;
    }
    if (calendar && (calendar == numbers || counts[best] == 0)) return UNIT_CALENDAR;
    return counts[best] ? best : UNIT_ANY;
}

void settle_time_field(const Binding *binding, ColumnRef column, Field *field, bool needs_instants) {
    ColumnType type = type_of(binding, column);
    field->is_time = true;
    field->kind = commonest_kind(&type);
    field->has_dotted_months = field->kind == KIND_NUMBER && holds_dotted_months(binding, column);
    if (field->has_dotted_months) field->kind = KIND_DATE;
    if (needs_instants && field->kind == KIND_NUMBER) field->unit = settle_unit(binding, column);
    if (needs_instants && field->kind == KIND_OPEN) field->unit = UNIT_ANY;
}

/* The sample's texts of one field in one row: one, or with loose numbers all. */
static size_t text_count(const Binding *binding, size_t field, size_t row) {
    const Layout *layout = binding->layout;
    return layout->is_loose && field == layout_value_field(layout) ? binding->table->rows.items[row].stored
                                                                   : 1;
}

static Text text_at(const Binding *binding, const ColumnRef *columns, size_t field, size_t row,
                    size_t index) {
    return text_count(binding, field, row) > 1
               ? sample_field(&binding->table->rows.items[row], (int64_t)index)
               : sampled_text(binding, columns[field], row);
}

static void settle_percent(const Binding *binding, const ColumnRef *columns, size_t field) {
    for (size_t row = 0; row < binding->table->rows.count; row++) {
        Text text = text_at(binding, columns, field, row, text_count(binding, field, row) - 1);
        if (!is_spelled_as_number(text) || is_missing_by_flag(text, MARK_POINT, &binding->request->options))
            continue;
        binding->layout->fields[field].has_percent = has_percent_sign(text);
        return;
    }
}

/* Returns whether a later row could still tell more. */
static bool learn_from_row(const Binding *binding, const ColumnRef *columns, size_t row) {
    Layout *layout = binding->layout;
    bool is_open = false;
    for (size_t field = 0; field < layout->field_count; field++) {
        Kind kind = layout->fields[field].kind;
        for (size_t i = 0;
             kind == KIND_NUMBER && layout->mark == MARK_UNSETTLED && i < text_count(binding, field, row);
             i++) {
            layout->mark = mark_shown_by(text_at(binding, columns, field, row, i));
            is_open = true;
        }
        for (size_t i = 0;
             kind == KIND_DATE && !layout->time_notation.order && i < text_count(binding, field, row); i++) {
            layout->time_notation.order = (uint8_t)order_shown_by(text_at(binding, columns, field, row, i));
            is_open = true;
        }
    }
    return is_open;
}

static bool is_network_address(Text field) {
    size_t parts = 0;
    for (uint64_t part; field.bytes; parts++) {
        if (!text_to_count(text_split(&field, '.'), 255, &part)) return false;
    }
    return parts == 4;
}

/* As in -0,11% or 262,26M or 1.234.567. */
static bool shows_decimal_comma(Text field) {
    while (field.length && (is_letter(text_end(field)[-1]) || text_end(field)[-1] == ' ')) field.length--;
    return mark_shown_by(field) == MARK_COMMA && !is_network_address(field);
}

static DecimalMark unsettled_mark(const Table *table) {
    if (table->syntax.dialect.separator == ';') return MARK_IN_DOUBT;
    for (const SampleRow *row = table->rows.items; row < ARRAY_END(table->rows); row++) {
        for (size_t field = 0; field < row->stored; field++) {
            Text text = sample_field(row, (int64_t)field);
            if (starts_like_number(text) && shows_decimal_comma(text)) return MARK_IN_DOUBT;
        }
    }
    return table->syntax.dialect.separator == ',' ? MARK_UNSETTLED_IN_CSV : MARK_UNSETTLED;
}

/* How one order reads the dates of a column that have three numbers and a short year. */
typedef struct {
    size_t fitting, unfitting;
    int64_t spread;
} OrderFit;

static OrderFit try_order(const Binding *binding, ColumnRef column, DateOrder order) {
    uint16_t first_year = binding->layout->time_notation.first_year;
    TimeNotation notation = {.order = (uint8_t)order, .first_year = first_year ? first_year : 1950};
    OrderFit fit = {0};
    int64_t least = INT64_MAX, greatest = 0;
    for (size_t row = 0; row < binding->table->rows.count; row++) {
        Text text = sampled_text(binding, column, row);
        Value value;
        ParseError error = read_time(text, (TimeNotation){.order = ORDER_YEAR_IN_DOUBT}, &value);
        if (error == PARSE_OK && fit.fitting + fit.unfitting == 0) break;
        if (error != PARSE_WHICH_END_IS_YEAR) continue;
        bool fits = read_time(text, notation, &value) == PARSE_OK;
        fit.fitting += fits;
        fit.unfitting += !fits;
        if (fits && value.timestamp.microseconds < least) least = value.timestamp.microseconds;
        if (fits && value.timestamp.microseconds > greatest) greatest = value.timestamp.microseconds;
    }
    fit.spread = fit.fitting && !fit.unfitting ? greatest - least : INT64_MAX;
    return fit;
}

static void consider_year_first(const Binding *binding, ColumnRef column) {
    OrderFit year_first = try_order(binding, column, ORDER_YEAR_FIRST);
    if (year_first.spread == INT64_MAX) return;
    OrderFit day_first = try_order(binding, column, ORDER_DAY_FIRST),
             month_first = try_order(binding, column, ORDER_MONTH_FIRST);
    if (year_first.spread >= day_first.spread || year_first.spread >= month_first.spread) return;
    bool has_rival = day_first.fitting || month_first.fitting || year_first.fitting < 2;
    binding->layout->time_notation.order = has_rival ? ORDER_YEAR_IN_DOUBT : ORDER_YEAR_FIRST;
}

void settle_notation(const Binding *binding, const ColumnRef *columns) {
    const ReadOptions *options = &binding->request->options;
    Layout *layout = binding->layout;
    layout->time_notation = options->time_notation;
    layout->mark = options->decimal_mark == ',' ? MARK_COMMA : MARK_POINT;
    if (!options->decimal_mark && layout->syntax.format->line_passing != PASS_JSON_LINE)
        layout->mark = MARK_UNSETTLED;
    for (size_t row = 0; row < binding->table->rows.count && learn_from_row(binding, columns, row);) row++;
    if (layout->mark == MARK_UNSETTLED) layout->mark = unsettled_mark(binding->table);
    for (size_t field = 0; field < layout->field_count; field++) {
        if (layout->fields[field].kind == KIND_NUMBER) settle_percent(binding, columns, field);
        if (layout->fields[field].kind == KIND_DATE && !options->time_notation.order)
            consider_year_first(binding, columns[field]);
    }
}
