/* What the sample shows of a column, or of the kind of file. */

#include "mrtool/input/delimited/records.h"
#include "mrtool/input/describe/names.h"
#include "mrtool/input/missing.h"
#include "mrtool/plan/bind/binding.h"

bool holds_calendar_digits(const Binding *binding, ColumnRef column) {
    size_t count = 0;
    for (size_t row = 0; row < binding->table->rows.count; row++) {
        Value value;
        if (is_missing_text(sampled_text(binding, column, row), &binding->request->options)) continue;
        if (!read_with_either_mark(sampled_text(binding, column, row), &value) ||
            time_unit_of(value.number) != UNIT_CALENDAR)
            return false;
        Text text = sampled_text(binding, column, row);
        if (!text_starts_with(text, TEXT("19")) && !text_starts_with(text, TEXT("20"))) return false;
        count++;
    }
    return count > 0;
}

bool holds_times(const Binding *binding, ColumnRef column) {
    ColumnType type = type_of(binding, column);
    return prevailing_kind(&type) == KIND_DATE || prevailing_kind(&type) == KIND_CLOCK;
}

bool is_log_with_status(const Binding *binding) {
    static const char *const names[] = {"status", "httpstatus", "statuscode", "code",
                                        "state",  "scstatus",   "状态",       "状态码"};
    SampleRows rows = binding->table->rows;
    Text name = column_at(binding, -1).name;
    size_t count = 0;
    bool may_be_status = name.length == 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) may_be_status |= names_are_alike(name, text_of(names[i]));
    for (size_t i = 0; i < rows.count; i++) count += is_http_status(sample_field(&rows.items[i], -1));
    return may_be_status && 2 * count > rows.count;
}

/* One that loses its empty fields, or is too short to tell. */
bool log_varies_in_width(const Binding *binding) {
    SampleRows rows = binding->table->rows;
    size_t odd_rows = 0;
    for (const SampleRow *row = rows.items; row < ARRAY_END(rows); row++)
        odd_rows +=
            row->filled_width != binding->table->syntax.width && is_http_status(sample_field(row, -1));
    return rows.count < 10 || odd_rows > 1;
}

bool holds_loose_numbers(const Binding *binding) {
    const Table *table = binding->table;
    char separator = table->syntax.dialect.separator;
    if (table->syntax.width == 1) return true;
    bool is_rectangular = table->rows.count > 1;
    for (size_t i = 1; i < table->rows.count; i++)
        is_rectangular &= table->rows.items[i].width == table->rows.items[0].width;
    if (table->names.count || !is_blank(separator) || (separator == '\t' && is_rectangular)) return false;
    return table->rows.count && count_loose_numbers(table->rows.items, &binding->request->options) >= 0;
}
