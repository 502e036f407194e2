#include "mrtool/engine/sort/passing.h"

/* Returns false if the field is not a number or missing, and so is still to be written. */
static bool write_if_typed(const Schema *schema, Role role, bool is_reversed, SortEntry entry, size_t field,
                           RowWriter *out) {
    const SchemaColumn *columns = schema_columns(schema, role);
    OrderReader reader = order_reader(entry);
    for (size_t i = 0; i < schema->counts[role]; i++) {
        bool is_this_field = columns[i].index == (int64_t)field;
        if (entry.prefix == ORDER_OF_MISSING) {
            if (is_this_field) row_absent(out);
            return is_this_field;
        }
        Spelling any_date = spelling_of(PARTS_DAY, true, 0, ZONE_NONE);
        Value value;
        order_read(&reader, is_reversed, columns[i].kind == KIND_NUMBER ? 0 : any_date, &value);
        if (!is_this_field || value.kind != KIND_NUMBER) continue;
        row_number(out, value.number);
        return true;
    }
    return false;
}

void pass_row(const Schema *schema, Role role, bool is_reversed, SortEntry entry, Text row, const Cell *added,
              RowWriter *out) {
    if (schema->passing >= PASS_LOG_LINE) {
        row_of_log_line(out, row, schema->passing == PASS_JSON_LINE, added ? *added : (Cell){0});
        return;
    }
    if (out->kind != TO_JSONL) row_texts(out, row);
    for (size_t field = 0; out->kind == TO_JSONL && row.bytes; field++) {
        Text text = text_split(&row, '\0');
        if (!write_if_typed(schema, role, is_reversed, entry, field, out)) row_text(out, text);
    }
    bool is_rectangular = out->form->has_header || out->kind == TO_JSONL || out->kind == TO_CSV;
    if (added && (added->type != CELL_ABSENT || is_rectangular)) row_cell(out, *added);
    row_end(out);
}
