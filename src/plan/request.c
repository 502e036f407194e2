#include "mrtool/plan/request.h"

#include "mrtool/input/describe/names.h"

const char *const date_names[] = {"date", "trade_date", "日期", NULL};
const char *const stamp_names[] = {"datetime", "timestamp", NULL};
const char *const clock_names[] = {"time", "hour", "时间", "小时", NULL};

int selector_position(Text selector) {
    bool from_end = text_take(&selector, TEXT("-"));
    uint64_t position;
    if (!text_to_count(selector, INT32_MAX - 1, &position)) return 0;
    return from_end ? -(int)position : (int)position;
}

bool selector_could_be(Text selector, const SchemaColumn *column) {
    int position = selector_position(selector);
    if (column->selector.length == 0 || text_equal(selector, column->selector) ||
        names_are_alike(selector, column->name))
        return true;
    return position > 0 && position - 1 == column->index;
}

size_t find_operator(Text selector, size_t from) {
    for (; from < selector.length; from++) {
        Text rest = text_after(selector, from);
        text_take(&rest, TEXT("!"));
        if (rest.length && strchr(rest.bytes > selector.bytes + from ? "=~" : "=~<>", rest.bytes[0])) break;
    }
    return smaller(from, selector.length);
}

static void add_name(Texts *names, Text name) {
    if (name.length && !selector_position(name) && name.bytes[0] != ':') ARRAY_PUSH(*names, name);
}

/* A term's column comes before its operator and its bucket. */
static void add_names_in(Texts *names, const Texts *selectors) {
    for (size_t i = 0; i < selectors->count; i++) {
        Text selector = selectors->items[i], column = {selector.bytes, find_operator(selector, 1)};
        column = text_trimmed(text_split(&column, ':'));
        if (column.length && selector_position(column)) continue;
        add_name(names, selector);
        if (column.length < selector.length) add_name(names, column);
    }
}

void request_add_flagged_names(Request *request) {
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++)
        add_names_in(&request->options.flagged_names, &request->selections[role].selectors);
    add_names_in(&request->options.flagged_names, &request->conditions);
}

void request_add_usual_names(Request *request, const Roles *roles) {
    Texts *usual = &request->options.usual_names;
    const char *const *lists[] = {roles->key_names, roles->value_names[0], roles->value_names[1],
                                  date_names,       stamp_names,           clock_names};
    for (size_t i = 0, count = usual->count ? 3 : COUNT_OF(lists); i < count; i++) {
        for (const char *const *name = lists[i]; name && *name; name++) ARRAY_PUSH(*usual, text_of(*name));
    }
}

static size_t assumed_count(const Request *request, Role role) {
    const Selection *selection = &request->selections[role];
    if (selection->is_given || role == ROLE_KEEP)
        return larger(selection->selectors.count, role == ROLE_VALUE);
    if (request->roles->needs[role] < NEED_IF_FOUND) return 0;
    return role == ROLE_VALUE && request->roles->value_names[1] ? 2 : 1;
}

void request_assume_schema(const Request *request, Schema *schema, Arena *arena) {
    *schema = (Schema){.is_provisional = true};
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) schema->counts[role] = assumed_count(request, role);
    schema->columns = arena_allocate_zeroed(arena, schema_column_count(schema), sizeof(SchemaColumn));
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        const Texts *selectors = &request->selections[role].selectors;
        for (size_t i = 0; i < selectors->count; i++) {
            if (!selector_position(selectors->items[i]) && !text_equal(selectors->items[i], TEXT(":file")))
                schema_columns(schema, role)[i].name = selectors->items[i];
        }
    }
    if (!request->roles->passes_rows) return;
    schema->passing = request->roles->takes_loose_numbers ? PASS_BARE : PASS_FIELDS;
    schema->width = schema_column_count(schema);
    schema->names = arena_allocate_zeroed(arena, schema->width, sizeof(Text));
}

void request_free(Request *request) {
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) ARRAY_FREE(request->selections[role].selectors);
    ARRAY_FREE(request->conditions);
    ARRAY_FREE(request->options.missing);
    ARRAY_FREE(request->options.usual_names);
    ARRAY_FREE(request->options.flagged_names);
}
