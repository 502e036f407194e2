#include "mrtool/input/schema.h"

#include "mrtool/input/describe/names.h"

static void take_names(Schema *schema, const Schema *other, Arena *arena) {
    for (size_t i = 0; i < schema_column_count(schema); i++)
        schema->columns[i].name = arena_copy(arena, other->columns[i].name);
    for (size_t i = 0; i < schema->width; i++) schema->names[i] = arena_copy(arena, other->names[i]);
    schema->has_header = other->has_header;
}

void schema_copy(Schema *schema, const Schema *other, Arena *arena) {
    size_t count = schema_column_count(other), size = count * sizeof(SchemaColumn);
    *schema = *other;
    schema->columns = memcpy(arena_allocate(arena, size), other->columns, size);
    for (size_t i = 0; i < count; i++)
        schema->columns[i].selector = arena_copy(arena, other->columns[i].selector);
    schema->names = arena_allocate(arena, other->width * sizeof(Text));
    take_names(schema, other, arena);
}

static bool differ(Text name, Text other) {
    return name.length && other.length && !text_equal(name, other) && !names_are_alike(name, other);
}

static bool pass_the_same_columns(const Schema *one, const Schema *other) {
    if (one->width != other->width || one->passing != other->passing) return false;
    for (size_t i = 0; i < one->width; i++) {
        if (differ(one->names[i], other->names[i])) return false;
    }
    for (size_t i = 0; one->width && i < schema_column_count(one); i++) {
        if (one->columns[i].index != other->columns[i].index) return false;
    }
    return true;
}

static bool check_same_column(const SchemaColumn *column, const SchemaColumn *other, Error *error) {
    bool have_one_name = column->name.length && other->name.length && !differ(column->name, other->name);
    if (column->selector.length && other->selector.length && !text_equal(column->selector, other->selector) &&
        !have_one_name) {
        return error_set(
            error, STATUS_FAILED,
            "it was made from column %s where the input before it was made from column %s (give every "
            "stage the same -k, -t and -v)",
            shown(other->selector).string, shown(column->selector).string);
    }
    if (!(column->is_by_position || other->is_by_position) || !differ(column->name, other->name)) return true;
    return error_set(
        error, STATUS_FAILED,
        "a column chosen by position is \"%s\" here and \"%s\" in the input before it (choose it by name, "
        "or pass over the names with --skip-lines)",
        shown(other->name).string, shown(column->name).string);
}

static bool adopt_kind(SchemaColumn *column, const SchemaColumn *other, Error *error) {
    if (column->kind == KIND_OPEN) column->kind = other->kind;
    if (column->unit == UNIT_ANY) column->unit = other->unit;
    if (other->kind != KIND_OPEN && other->kind != column->kind) {
        return error_set(error, STATUS_FAILED,
                         "a column holds %s where the input before it holds %s, and the two have no order "
                         "(choose other columns with -t or -v)",
                         kind_name(other->kind), kind_name(column->kind));
    }
    if (other->kind == KIND_NUMBER && other->unit != UNIT_ANY && other->unit != column->unit)
        return error_set(error, STATUS_FAILED,
                         "its times count in another unit than those before it (run each by itself)");
    return column->has_percent == other->has_percent ||
           error_set(
               error, STATUS_FAILED,
               "a column holds percentages in only one of it and the input before it (run each by itself)");
}

static bool check_counts(const Schema *schema, const Schema *other, Error *error) {
    static const char *const nouns[ROLE_COUNT] = {"key", "time", "value", "kept"};
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        if (other->counts[role] == schema->counts[role]) continue;
        return error_set(
            error, STATUS_USAGE,
            "it has %zu %s columns, but the input before it has %zu (choose them with -k, -t and -v; "
            "-k :file keys rows by their file)",
            other->counts[role], nouns[role], schema->counts[role]);
    }
    return pass_the_same_columns(schema, other) ||
           error_set(
               error, STATUS_FAILED,
               "its columns differ from those of the input before it, so their rows cannot share one output "
               "(run each by itself)");
}

bool schema_adopt(Schema *schema, const Schema *other, Arena *arena, Error *error) {
    if (!other->columns || (schema->columns && other->is_provisional)) return true;
    if (!schema->columns || schema->is_provisional) {
        schema_copy(schema, other, arena);
        return true;
    }
    if (!check_counts(schema, other, error)) return false;
    for (size_t i = 0; i < schema_column_count(schema); i++) {
        if (!check_same_column(&schema->columns[i], &other->columns[i], error) ||
            !adopt_kind(&schema->columns[i], &other->columns[i], error))
            return false;
    }
    if (other->has_header && !schema->has_header) take_names(schema, other, arena);
    return true;
}

void schema_pack(Buffer *out, const Schema *schema) {
    pack_count(out, schema->lacks_key + 2U * schema->has_header + 4U * schema->passing);
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) pack_count(out, schema->counts[role]);
    for (size_t i = 0; i < schema_column_count(schema); i++) {
        const SchemaColumn *column = &schema->columns[i];
        pack_text(out, column->name);
        pack_text(out, column->selector);
        pack_signed(out, column->index);
        pack_count(out, column->kind);
        pack_count(out, column->has_percent + 2U * column->is_by_position + 4U * column->unit);
    }
    pack_count(out, schema->width);
    for (size_t i = 0; i < schema->width; i++) pack_text(out, schema->names[i]);
}

static void unpack_column(Unpacker *in, SchemaColumn *column) {
    column->name = unpack_text(in);
    column->selector = unpack_text(in);
    column->index = (int32_t)unpack_signed(in);
    column->kind = (Kind)unpack_at_most(in, KIND_OPEN);
    size_t flags = unpack_at_most(in, 4 * UNIT_NANOSECONDS + 3);
    column->has_percent = flags & 1;
    column->is_by_position = flags & 2;
    column->unit = (TimeUnit)(flags / 4);
}

void schema_unpack(Unpacker *in, Schema *schema, Arena *arena) {
    size_t flags = unpack_at_most(in, 4 * PASS_JSON_LINE + 3);
    *schema = (Schema){.lacks_key = flags & 1, .has_header = flags & 2, .passing = (Passing)(flags / 4)};
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++)
        schema->counts[role] = unpack_at_most(in, in->rest.length);
    schema->columns = arena_allocate(arena, schema_column_count(schema) * sizeof(SchemaColumn));
    for (size_t i = 0; i < schema_column_count(schema); i++) unpack_column(in, &schema->columns[i]);
    schema->width = unpack_at_most(in, in->rest.length);
    schema->names = arena_allocate(arena, schema->width * sizeof(Text));
    for (size_t i = 0; i < schema->width; i++) schema->names[i] = unpack_text(in);
}
