#include "mrtool/engine/passing.h"

/* Returns false if the field is not a number or missing, and so is still to be written. */
static bool write_if_typed(const Scope *scope, Role role, Item item, size_t field, RowWriter *out) {
    const SchemaColumn *columns = schema_columns(scope->schema, role);
    OrderReader reader = order_reader(item);
    for (size_t i = 0; i < scope->schema->counts[role]; i++) {
        bool is_this_field = columns[i].index == (int64_t)field;
        if (item.order == ORDER_OF_MISSING) {
            if (is_this_field) row_absent(out);
            return is_this_field;
        }
        Spelling any_date = spelling_of(PARTS_DAY, true, 0, ZONE_NONE);
        Value value;
        order_read(&reader, scope->query->is_reversed, columns[i].kind == KIND_NUMBER ? 0 : any_date, &value);
        if (!is_this_field || value.kind != KIND_NUMBER) continue;
        row_value(out, &value);
        return true;
    }
    return false;
}

void pass_row(const Scope *scope, Role role, Item item, Text fields, RowWriter *out) {
    if (out->kind != TO_JSONL) {
        row_texts(out, fields);
        return;
    }
    for (size_t field = 0; fields.bytes; field++) {
        Text text = text_split(&fields, '\0');
        if (!write_if_typed(scope, role, item, field, out)) row_text(out, text);
    }
}
