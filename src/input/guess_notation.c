#include "mrtool/input/guess.h"
#include "mrtool/input/missing.h"

/* Walks the fields that one column of the schema has in a row: one, or with loose numbers all. */
typedef struct {
    int64_t next, end;
} FieldRange;

static FieldRange fields_of(const Layout *layout, const Column *column, const SampleLine *row) {
    bool is_loose = layout->is_loose && column == schema_columns(&layout->schema, ROLE_VALUE);
    return is_loose ? (FieldRange){0, (int64_t)row->stored}
                    : (FieldRange){column->index, (int64_t)column->index + 1};
}

static Kind kind_of(Text field) {
    if (field.length == 0) return KIND_INVALID;
    Kind kind = time_kind_of(field);
    return kind == KIND_INVALID && is_spelled_as_number(field) ? KIND_NUMBER : kind;
}

static Kind commonest_kind(const Sample *sample, const Layout *layout, const Column *column) {
    size_t counts[KIND_INVALID + 1] = {0};
    for (size_t i = 0; i < sample->rows.count; i++) {
        const SampleLine *row = &sample->rows.items[i];
        for (FieldRange range = fields_of(layout, column, row); range.next < range.end; range.next++) {
            Text field = sample_field(row, range.next);
            if (!sample->request->missing_count || !is_missing_text(field, sample->request))
                counts[kind_of(field)]++;
        }
        /* A majority of all the rows cannot be overturned. */
        if (!layout->is_loose && 2 * larger(counts[KIND_NUMBER], counts[KIND_DATE]) > sample->rows.count)
            break;
    }
    Kind best = counts[KIND_DATE] >= counts[KIND_CLOCK] ? KIND_DATE : KIND_CLOCK;
    if (counts[KIND_NUMBER] > counts[best]) best = KIND_NUMBER;
    return counts[best] ? best : KIND_OPEN;
}

static void settle_kinds(const Sample *sample, Layout *layout) {
    const Schema *schema = &layout->schema;
    Reads reads = sample->request->roles->reads;
    for (size_t i = schema_first(schema, ROLE_TIME); i < schema_column_count(schema); i++) {
        Column *column = &schema->columns[i];
        if (i < schema_first(schema, ROLE_VALUE) || reads == READS_NUMBERS_OR_TIMES)
            column->kind = commonest_kind(sample, layout, column);
        else
            column->kind = reads == READS_NUMBERS ? KIND_NUMBER : KIND_TEXT;
    }
}

static void learn_from_row(Layout *layout, const SampleLine *row) {
    const Schema *schema = &layout->schema;
    for (const Column *column = schema->columns; column < schema->columns + schema_column_count(schema);
         column++) {
        for (FieldRange range = fields_of(layout, column, row); range.next < range.end; range.next++) {
            Text field = sample_field(row, range.next);
            if (column->kind == KIND_NUMBER && layout->mark == MARK_UNSETTLED)
                layout->mark = mark_shown_by(field);
            if (column->kind == KIND_DATE && layout->date_order == ORDER_UNSETTLED)
                layout->date_order = order_shown_by(field);
        }
    }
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
    while (field.length &&
           (is_letter(text_end(field)[-1]) || text_end(field)[-1] == '%' || text_end(field)[-1] == ' '))
        field.length--;
    return mark_shown_by(field) == MARK_COMMA && !is_network_address(field);
}

static bool any_field_shows_decimal_comma(const Sample *sample) {
    for (size_t i = 0; i < sample->rows.count; i++) {
        const SampleLine *row = &sample->rows.items[i];
        for (size_t field = 0; field < row->stored; field++) {
            Text text = sample_field(row, (int64_t)field);
            if (starts_like_number(text) && shows_decimal_comma(text)) return true;
        }
    }
    return false;
}

static DecimalMark unsettled_mark(const Sample *sample, char separator) {
    if (separator == ';' || any_field_shows_decimal_comma(sample)) return MARK_IN_DOUBT;
    return separator == ',' ? MARK_UNSETTLED_IN_CSV : MARK_UNSETTLED;
}

void guess_notation(const Sample *sample, Layout *layout) {
    const Request *request = sample->request;
    settle_kinds(sample, layout);
    layout->date_order = request->date_order;
    layout->mark = MARK_UNSETTLED;
    if (request->decimal_mark) layout->mark = request->decimal_mark == ',' ? MARK_COMMA : MARK_POINT;
    for (size_t i = 0; i < sample->rows.count; i++) learn_from_row(layout, &sample->rows.items[i]);
    if (layout->mark == MARK_UNSETTLED) layout->mark = unsettled_mark(sample, layout->dialect.separator);
}
