/* From the choices to the layout: a field for each operand, of the kind that its use needs. */

#include "mrtool/plan/bind/binding.h"

typedef struct {
    Binding *binding;
    Layout *layout;
    ColumnRef *columns; /* one for each field */
} Builder;

static Field *add_field(Builder *builder, ColumnRef column, Operand *operand) {
    Layout *layout = builder->layout;
    operand->field = layout->field_count++;
    builder->columns[operand->field] = column;
    if (column.index < 0 && column.index != FIELD_OF_FILE_NAME && layout->width_rule == WIDTH_FIXED)
        column.index = (int32_t)place_of(builder->binding, column);
    if (column.index != FIELD_OF_FILE_NAME && column.index != FIELD_BY_NAME)
        layout->least_width =
            larger(layout->least_width, (size_t)(column.index < 0 ? -column.index : column.index + 1));
    layout->fields[operand->field] =
        (Field){.name = arena_copy(&layout->arena, column.name), .index = column.index, .kind = KIND_TEXT};
    return &layout->fields[operand->field];
}

/* Whether the sample shows dates, and none with a time of day. */
static bool lacks_clock(const Binding *binding, ColumnRef column, const Field *field) {
    size_t days = 0;
    for (size_t row = 0; row < binding->table->rows.count; row++) {
        Text text = sampled_text(binding, column, row);
        Value value;
        bool is_read = field->kind == KIND_NUMBER
                           ? read_plain_number(text, '.', &value) &&
                                 timestamp_from_number(value.number, field->unit, &value.timestamp)
                           : read_time(text, (TimeNotation){ORDER_DAY_FIRST, field->has_dotted_months, 1950},
                                       &value) == PARSE_OK;
        if (text_holds(text, ':') || (is_read && spelling_parts(value.timestamp.spelling) > PARTS_DAY))
            return false;
        days += is_read || (field->kind == KIND_DATE && time_kind_of(text) == KIND_DATE);
    }
    return days > 0;
}

static bool settle_bucket(Builder *builder, const Choice *choice, const Operand *operand) {
    Field *field = &builder->layout->fields[operand->field];
    ColumnRef column = builder->columns[operand->field];
    settle_time_field(builder->binding, column, field, true);
    if (field->kind == KIND_OPEN) field->kind = KIND_DATE;
    bool is_fine = bucket_is_under_a_day(operand->bucket);
    if (is_fine ? !lacks_clock(builder->binding, column, field) : field->kind != KIND_CLOCK) return true;
    return error_set(builder->binding->error, STATUS_USAGE, "%s needs %s", shown(choice->selector).string,
                     is_fine ? "a time of day, and the column holds only dates (month or day would do)"
                             : "dates, and the column holds only clock times");
}

static Kind kind_of_operand(const Layout *layout, const Operand *operand) {
    const Field *field = &layout->fields[operand->field];
    return field->kind == KIND_NUMBER && field->unit ? KIND_DATE : field->kind;
}

/* Beside a date, 2024 and 20240131 stand for the start of that year and that day. */
static void make_date_of_constant(Value *constant) {
    Decimal number = constant->number;
    if (number.exponent == 0 && number.coefficient >= 1000 && number.coefficient <= 9999)
        number.coefficient = number.coefficient * 10000 + 101;
    if (timestamp_from_number(number, UNIT_ANY, &constant->timestamp)) constant->kind = KIND_DATE;
}

/* Makes a side that the sample shows nothing of, or numbers beside dates, fit the other side. */
static void fit_operand(Builder *builder, const Operand *operand, Kind other) {
    Field *field = &builder->layout->fields[operand->field];
    if (field->kind == KIND_OPEN) field->kind = other == KIND_OPEN ? KIND_NUMBER : other;
    if (field->kind == KIND_NUMBER && other == KIND_DATE && !field->unit)
        settle_time_field(builder->binding, builder->columns[operand->field], field, true);
    if (field->kind == KIND_OPEN) field->kind = KIND_NUMBER;
}

static bool settle_comparison(Builder *builder, const Choice *choice, Term *term) {
    Layout *layout = builder->layout;
    for (const Operand *side = &term->left; side;
         side = side == &term->left && term->has_right ? &term->right : NULL) {
        ColumnType type = type_of(builder->binding, builder->columns[side->field]);
        if (!side->has_bucket) layout->fields[side->field].kind = commonest_kind(&type);
    }
    if (!term->has_right && term->constant.kind == KIND_NUMBER &&
        kind_of_operand(layout, &term->left) == KIND_DATE)
        make_date_of_constant(&term->constant);
    fit_operand(builder, &term->left,
                term->has_right ? kind_of_operand(layout, &term->right) : term->constant.kind);
    Kind left = kind_of_operand(layout, &term->left);
    if (term->has_right) fit_operand(builder, &term->right, left);
    Kind right = term->has_right ? kind_of_operand(layout, &term->right) : term->constant.kind;
    return left == right || error_set(builder->binding->error, STATUS_USAGE,
                                      "%s compares %s with %s, and the two have no order",
                                      shown(choice->selector).string, kind_name(left), kind_name(right));
}

static bool make_term(Builder *builder, const Choice *choice, Term *term) {
    *term = choice->term;
    add_field(builder, choice->left, &term->left);
    if (term->has_right) add_field(builder, choice->right, &term->right);
    return (!term->left.has_bucket || settle_bucket(builder, choice, &term->left)) &&
           (!term->has_right || !term->right.has_bucket || settle_bucket(builder, choice, &term->right)) &&
           (term->test != TEST_COMPARE || settle_comparison(builder, choice, term));
}

static Kind commonest_loose_kind(const Binding *binding) {
    ColumnType all = {0};
    for (size_t column = 0; column < binding->table->syntax.width; column++) {
        for (Kind kind = KIND_NUMBER; kind <= KIND_CLOCK; kind++)
            all.counts[kind] += binding->table->types[column].counts[kind];
    }
    return commonest_kind(&all);
}

static void settle_value_field(const Binding *binding, ColumnRef column, Field *field) {
    ColumnType type = type_of(binding, column);
    Reads reads = binding->request->reads;
    if (reads == READS_NUMBERS_OR_TIMES)
        field->kind = binding->layout->is_loose ? commonest_loose_kind(binding) : commonest_kind(&type);
    if (reads == READS_NUMBERS) field->kind = KIND_NUMBER;
    if (reads <= READS_TEXT) field->missing_texts = reads == READS_TEXT ? MISSING_ANY : MISSING_BY_FLAG;
}

static bool add_column(Builder *builder, Role role, const Choice *choice, size_t index) {
    const Request *request = builder->binding->request;
    Layout *layout = builder->layout;
    Term *term = &layout->terms[index];
    if (!make_term(builder, choice, term)) return false;
    Field *field = &layout->fields[term->left.field];
    field->is_required = role <= ROLE_TIME && term->test == TEST_NONE;
    bool is_first_time = index == schema_first(&layout->schema, ROLE_TIME);
    if (is_plain(choice) && role == ROLE_TIME)
        settle_time_field(builder->binding, choice->left, field, request->needs_instants && is_first_time);
    if (is_plain(choice) && role == ROLE_VALUE) settle_value_field(builder->binding, choice->left, field);
    SchemaColumn *column = &layout->schema.columns[index];
    *column = (SchemaColumn){.name = field->name,
                             .selector = choice->selector,
                             .index = field->index,
                             .kind = field->kind,
                             .unit = field->unit,
                             .is_by_position =
                                 choice->origin == BY_POSITION || selector_position(choice->selector)};
    if (is_plain(choice)) return true;
    *column =
        (SchemaColumn){.name = choice->selector,
                       .selector = choice->selector,
                       .index = FIELD_BY_NAME,
                       .kind = term->test == TEST_NONE ? kind_of_operand(layout, &term->left) : KIND_NUMBER};
    if (role == ROLE_KEY) column->kind = KIND_TEXT;
    return role != ROLE_VALUE || request->reads != READS_NUMBERS || column->kind == KIND_NUMBER ||
           error_set(builder->binding->error, STATUS_USAGE, "the value must be a number, and %s is a time",
                     shown(choice->selector).string);
}

static bool check_span_times(const Builder *builder) {
    const Request *request = builder->binding->request;
    const Layout *layout = builder->layout;
    const SchemaColumn *times = schema_columns(&layout->schema, ROLE_TIME);
    size_t count = layout->schema.counts[ROLE_TIME];
    if (!request->needs_instants ||
        (count == 2 && times[0].kind != KIND_CLOCK && times[1].kind == KIND_CLOCK))
        return true;
    if (count != 1 && !layout->schema.is_provisional) {
        return error_set(builder->binding->error, STATUS_USAGE,
                         "a window that is a span of time needs one time column, or a date and a clock time; "
                         "choose with -t");
    }
    if (count != 1 || !request->span_under_a_day.length) return true;
    size_t field = layout->terms[schema_first(&layout->schema, ROLE_TIME)].left.field;
    if (!lacks_clock(builder->binding, builder->columns[field], &layout->fields[field])) return true;
    Text span = request->span_under_a_day;
    bool is_minutes = text_end(span)[-1] == 'm';
    return error_set(builder->binding->error, STATUS_USAGE,
                     "-w %s is under a day, and the times have no clock; %s%.*s%s", shown(span).string,
                     is_minutes ? "for months write " : "write days as in 7d",
                     is_minutes ? (int)span.length : 0, span.bytes, is_minutes ? "o" : "");
}

/* A record with no fields of its own passes through as those of the job. */
static void name_passing_fields(const Builder *builder) {
    const Binding *binding = builder->binding;
    Layout *layout = builder->layout;
    Schema *schema = &layout->schema;
    const Format *format = layout->syntax.format;
    schema->passing =
        binding->request->passes_lines && format->line_passing ? format->line_passing : PASS_FIELDS;
    if (schema->passing != PASS_FIELDS) return;
    size_t count = schema_column_count(schema);
    schema->width = format->all_fields ? (layout->is_loose ? 1 : layout->syntax.width) : 0;
    schema->names = arena_allocate(&layout->arena, larger(schema->width, count) * sizeof(Text));
    for (size_t i = 0; i < schema->width; i++)
        schema->names[i] = arena_copy(&layout->arena, first_in_column(binding->table->names, (int64_t)i));
    for (SchemaColumn *column = schema->columns; column < schema->columns + count; column++) {
        if (!format->all_fields && column->index != FIELD_OF_FILE_NAME)
            column->index = (int32_t)schema->width++;
        if (column->index >= 0 && (size_t)column->index < schema->width)
            schema->names[column->index] = column->name;
    }
    if (binding->request->roles->takes_loose_numbers && schema->width == 1 &&
        layout->width_rule == WIDTH_FIXED && is_plain(binding->choices[ROLE_VALUE].items))
        schema->passing = PASS_BARE;
}

/* Filler and copies of the header are otherwise noticed only when a number or a time fails to convert. */
static bool must_inspect_every_line(const Builder *builder) {
    const Layout *layout = builder->layout;
    SampleRows names = builder->binding->table->names;
    for (size_t i = 0; i < layout->field_count && !layout->filter_count; i++) {
        bool shows_header = layout->fields[i].kind != KIND_TEXT && names.count == layout->syntax.passed_count;
        for (size_t line = 0; shows_header && line < names.count; line++)
            shows_header = !is_value_kind(
                kind_of_field(sample_field(&names.items[line], builder->columns[i].index), layout->options));
        if (shows_header || (layout->fields[i].kind != KIND_TEXT && !layout->syntax.passed_count))
            return false;
    }
    return true;
}

static bool are_converted_alike(const Field *one, const Field *other) {
    return one->index == other->index && text_equal(one->name, other->name) && one->kind == other->kind &&
           one->unit == other->unit && one->is_time == other->is_time &&
           one->has_percent == other->has_percent && one->has_dotted_months == other->has_dotted_months;
}

/* A column that a condition, a key or a time reads is often read again. */
static void find_twins(Layout *layout) {
    enum { SEARCHED_FIELDS = 16 };
    for (size_t later = 1; later < layout->field_count && !layout->is_loose; later++) {
        Field *field = &layout->fields[later];
        for (size_t i = 0; is_value_kind(field->kind) && i < smaller(later, SEARCHED_FIELDS); i++) {
            if (are_converted_alike(field, &layout->fields[i])) field->twin = i + 1;
        }
    }
}

static void finish_layout(const Builder *builder) {
    const Request *request = builder->binding->request;
    Layout *layout = builder->layout;
    Schema *schema = &layout->schema;
    settle_notation(builder->binding, builder->columns);
    find_twins(layout);
    for (size_t i = 0; i < schema_column_count(schema); i++) {
        if (layout->terms[i].test == TEST_NONE)
            schema->columns[i].has_percent = layout->fields[layout->terms[i].left.field].has_percent;
    }
    /* In a log the status follows the last value, and the key comes before the first. */
    if (layout->width_rule == WIDTH_FREE_BEFORE_STATUS) layout->least_width += 2;
    schema->has_header = builder->binding->table->has_header || builder->layout->syntax.format->line_passing;
    if (request->roles->passes_rows) name_passing_fields(builder);
    layout->keeps_missing = request->roles->keeps_missing;
    layout->inspects_every_line = must_inspect_every_line(builder);
}

bool make_fields(Binding *binding) {
    Layout *layout = binding->layout;
    Schema *schema = &layout->schema;
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) schema->counts[role] = binding->choices[role].count;
    size_t count = schema_column_count(schema), most_fields = 2 * (count + binding->filters.count);
    Builder builder = {binding, layout, allocate(most_fields * sizeof(ColumnRef))};
    layout->fields = arena_allocate(&layout->arena, most_fields * sizeof(Field));
    layout->filters = arena_allocate(&layout->arena, binding->filters.count * sizeof(Term));
    layout->terms = arena_allocate(&layout->arena, count * sizeof(Term));
    schema->columns = arena_allocate(&layout->arena, count * sizeof(SchemaColumn));
    bool is_made = true;
    for (; is_made && layout->filter_count < binding->filters.count; layout->filter_count++)
        is_made = make_term(&builder, &binding->filters.items[layout->filter_count],
                            &layout->filters[layout->filter_count]);
    layout->filter_field_count = layout->field_count;
    for (size_t role = ROLE_KEY, index = 0; role < ROLE_COUNT; role++) {
        for (size_t i = 0; is_made && i < schema->counts[role]; i++)
            is_made = add_column(&builder, (Role)role, &binding->choices[role].items[i], index++);
    }
    is_made = is_made && check_span_times(&builder);
    if (is_made) finish_layout(&builder);
    free(builder.columns);
    return is_made;
}
