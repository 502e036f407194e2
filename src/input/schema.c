#include "mrtool/input/schema.h"

static size_t assumed_count(const Request *request, Role role) {
    if (role == ROLE_VALUE) return request_value_count(request);
    if (request->selections[role].is_given) return request->selections[role].count;
    return (role == ROLE_KEY ? request->roles->key : request->roles->time) >= NEED_IF_FOUND;
}

void schema_assume(Schema *schema, const Request *request, Arena *arena) {
    *schema = (Schema){.is_provisional = true, .is_bare = request->roles->takes_loose_numbers};
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) schema->counts[role] = assumed_count(request, role);
    schema->columns = arena_allocate_zeroed(arena, schema_column_count(schema), sizeof(Column));
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        const Selection *selection = &request->selections[role];
        for (size_t i = 0; i < selection->count; i++) {
            const Selector *selector = &selection->items[i];
            if (!selector->position && !selector_is_file(selector))
                schema_columns(schema, role)[i].name = selector->text;
        }
    }
    schema->width = request->roles->passes_rows ? schema_column_count(schema) : 0;
    schema->names = arena_allocate_zeroed(arena, schema->width, sizeof(Text));
}

static void take_names(Schema *schema, const Schema *other, Arena *arena) {
    for (size_t i = 0; i < schema_column_count(schema); i++)
        schema->columns[i].name = arena_copy(arena, other->columns[i].name);
    for (size_t i = 0; i < schema->width; i++) schema->names[i] = arena_copy(arena, other->names[i]);
    schema->has_header = other->has_header;
}

static void copy_schema(Schema *schema, const Schema *other, Arena *arena) {
    size_t size = schema_column_count(other) * sizeof(Column);
    *schema = *other;
    schema->columns = memcpy(arena_allocate(arena, size), other->columns, size);
    schema->names = arena_allocate(arena, other->width * sizeof(Text));
    take_names(schema, other, arena);
}

static bool pass_the_same_columns(const Schema *one, const Schema *other) {
    if (one->width != other->width) return false;
    for (size_t i = 0; i < one->width; i++) {
        Text name = one->names[i], other_name = other->names[i];
        if (name.length && other_name.length && !text_equal_ignoring_case(name, other_name)) return false;
    }
    for (size_t i = 0; one->width && i < schema_column_count(one); i++) {
        if (one->columns[i].index != other->columns[i].index) return false;
    }
    return true;
}

static bool adopt_kinds(Schema *schema, const Schema *other, Error *error) {
    for (size_t i = 0; i < schema_column_count(schema); i++) {
        Kind *kind = &schema->columns[i].kind, found = other->columns[i].kind;
        if (*kind == KIND_OPEN) *kind = found;
        if (found == KIND_OPEN || found == *kind) continue;
        return error_set(error, STATUS_FAILED,
                         "a column holds %s where the input before it holds %s, and the two have no order "
                         "(choose other columns with -t or -v)",
                         kind_name(found), kind_name(*kind));
    }
    return true;
}

bool schema_adopt(Schema *schema, const Schema *other, Arena *arena, Error *error) {
    if (!other->columns || (schema->columns && other->is_provisional)) return true;
    if (!schema->columns || schema->is_provisional) {
        copy_schema(schema, other, arena);
        return true;
    }
    if (memcmp(schema->counts, other->counts, sizeof schema->counts) != 0) {
        return error_set(error, STATUS_USAGE,
                         "it has %zu key and %zu time columns, but the input before it has %zu and %zu "
                         "(choose them with -k and -t; -k :file keys rows by their file)",
                         other->counts[ROLE_KEY], other->counts[ROLE_TIME], schema->counts[ROLE_KEY],
                         schema->counts[ROLE_TIME]);
    }
    if (!pass_the_same_columns(schema, other)) {
        return error_set(error, STATUS_FAILED,
                         "its columns differ from those of the input before it, so their rows cannot share "
                         "one output (run each by itself)");
    }
    if (other->has_header && !schema->has_header) take_names(schema, other, arena);
    return adopt_kinds(schema, other, error);
}

void schema_pack(Buffer *out, const Schema *schema) {
    pack_count(out, schema->lacks_key + 2U * schema->has_header + 4U * schema->is_bare);
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) pack_count(out, schema->counts[role]);
    for (size_t i = 0; i < schema_column_count(schema); i++) {
        pack_signed(out, schema->columns[i].index);
        pack_count(out, schema->columns[i].kind);
        pack_text(out, schema->columns[i].name);
    }
    pack_count(out, schema->width);
    for (size_t i = 0; i < schema->width; i++) pack_text(out, schema->names[i]);
}

void schema_unpack(Unpacker *in, Schema *schema, Arena *arena) {
    size_t flags = unpack_at_most(in, 7);
    *schema = (Schema){.lacks_key = flags & 1, .has_header = flags & 2, .is_bare = flags & 4};
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++)
        schema->counts[role] = unpack_at_most(in, in->rest.length);
    schema->columns = arena_allocate(arena, schema_column_count(schema) * sizeof(Column));
    for (size_t i = 0; i < schema_column_count(schema); i++) {
        schema->columns[i].index = (int32_t)unpack_signed(in);
        schema->columns[i].kind = (Kind)unpack_at_most(in, KIND_OPEN);
        schema->columns[i].name = unpack_text(in);
    }
    schema->width = unpack_at_most(in, in->rest.length);
    schema->names = arena_allocate(arena, schema->width * sizeof(Text));
    for (size_t i = 0; i < schema->width; i++) schema->names[i] = unpack_text(in);
}
