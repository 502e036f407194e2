/* A role with no flag takes a free column with one of its usual names; else the only free column of its type;
 * else its classic position, if the sample bears that out. */

#include "mrtool/plan/bind/binding.h"

static size_t usual_value_count(const Roles *roles) { return roles->value_names[1] ? 2 : 1; }

/* Chooses the free column with the first of `names` that the header has, and says whether there was one. */
static bool choose_usual(Binding *binding, Role role, const char *const *names) {
    for (; names && *names && !binding->error->status; names++) {
        NameMatch match = find_name(binding, text_of(*names), true, true);
        if (match.count == 0) match = find_name(binding, text_of(*names), false, true);
        if (match.count > 1)
            return refuse_ambiguous_name(binding, text_of(*names), match,
                                         (const char *[]){"-k", "-t", "-v"}[role]);
        if (match.count == 0) continue;
        choose(binding, role, (Choice){.left = {(int32_t)match.indexes[0], match.name}, .origin = BY_NAME});
        return true;
    }
    return false;
}

static bool choose_by_names(Binding *binding) {
    const Roles *roles = binding->request->roles;
    const bool *is_settled = binding->is_settled;
    if (binding->table->syntax.format->line_passing == PASS_LOG_LINE && roles->log_key) {
        if (!is_settled[ROLE_KEY])
            choose_usual(binding, ROLE_KEY, (const char *const[]){roles->log_key, NULL});
        if (!is_settled[ROLE_VALUE])
            choose_usual(binding, ROLE_VALUE, (const char *const[]){roles->log_value, NULL});
    }
    if (!is_settled[ROLE_TIME] &&
        (choose_usual(binding, ROLE_TIME, date_names) || !choose_usual(binding, ROLE_TIME, stamp_names)))
        choose_usual(binding, ROLE_TIME, clock_names);
    if (!is_settled[ROLE_VALUE]) {
        for (size_t i = 0; i < usual_value_count(roles); i++)
            choose_usual(binding, ROLE_VALUE, roles->value_names[i]);
        binding->is_settled[ROLE_VALUE] = binding->choices[ROLE_VALUE].count == usual_value_count(roles);
    }
    if (!is_settled[ROLE_KEY]) choose_usual(binding, ROLE_KEY, roles->key_names);
    return !binding->error->status;
}

typedef bool ColumnTest(const Binding *binding, ColumnRef column);

static bool holds_kind(const Binding *binding, ColumnRef column, Kind kind) {
    ColumnType type = type_of(binding, column);
    return prevailing_kind(&type) == kind;
}

static bool holds_dates(const Binding *binding, ColumnRef column) {
    return holds_kind(binding, column, KIND_DATE);
}
static bool holds_clock_times(const Binding *binding, ColumnRef column) {
    return holds_kind(binding, column, KIND_CLOCK);
}

static bool could_be_value(const Binding *binding, ColumnRef column) {
    ColumnType type = type_of(binding, column);
    return is_numeric(&type) && !(binding->table->has_row_labels && column.index == 0);
}

static bool could_be_extreme(const Binding *binding, ColumnRef column) {
    return could_be_value(binding, column) || holds_dates(binding, column) ||
           holds_clock_times(binding, column);
}

/* Chooses the free column that passes the test if there is just one, and returns how many there are, up
 * to 2. */
static size_t choose_only(Binding *binding, Role role, ColumnTest *passes) {
    size_t count = 0;
    Choice choice = {.origin = BY_TYPE};
    for (size_t place = 0; place < binding->table->syntax.width && count < 2; place++) {
        ColumnRef column = column_at(binding, (int)place + 1);
        if (binding->is_taken[place] || !passes(binding, column)) continue;
        choice.left = column;
        count++;
    }
    if (count == 1) choose(binding, role, choice);
    return count;
}

static void choose_by_types(Binding *binding) {
    const Request *request = binding->request;
    if (!binding->is_settled[ROLE_TIME] && binding->table->syntax.width > 1) {
        size_t dates = choose_only(binding, ROLE_TIME, holds_dates);
        if (dates == 0) dates = choose_only(binding, ROLE_TIME, holds_calendar_digits);
        if (dates < 2) choose_only(binding, ROLE_TIME, holds_clock_times);
    }
    if (binding->is_settled[ROLE_VALUE] || request->reads < READS_NUMBERS_OR_TIMES ||
        usual_value_count(request->roles) > 1)
        return;
    /* Rows are sorted by their only number even beside a date, but which of the two has extremes is open. */
    bool prefers_numbers = request->reads == READS_NUMBERS || request->roles->takes_loose_numbers;
    if ((!prefers_numbers || choose_only(binding, ROLE_VALUE, could_be_value) == 0) &&
        request->reads != READS_NUMBERS)
        choose_only(binding, ROLE_VALUE, could_be_extreme);
}

static bool is_in_position(const Binding *binding, const Choice *choice, const int positions[2]) {
    for (size_t i = 0; i < 2 && positions[i]; i++) {
        if (place_of(binding, choice->left) == place_of(binding, column_at(binding, positions[i])))
            return true;
    }
    return choice->left.index == FIELD_OF_FILE_NAME;
}

static bool has_classic_width(const Binding *binding, const DefaultPositions *classic) {
    size_t width = binding->table->syntax.width;
    return classic->is_log ? width >= classic->width && is_log_with_status(binding) : width == classic->width;
}

static bool agrees_so_far(const Binding *binding, const DefaultPositions *classic) {
    for (Role role = ROLE_KEY; role < ROLE_KEEP; role++) {
        const Choices *choices = &binding->choices[role];
        for (size_t i = 0; i < choices->count; i++) {
            if (!is_in_position(binding, &choices->items[i], classic->positions[role])) return false;
        }
    }
    return true;
}

static void take_positions(Binding *binding, const DefaultPositions *classic) {
    if (classic->is_log && !binding->is_settled[ROLE_VALUE] && !binding->layout->width_rule &&
        log_varies_in_width(binding))
        binding->layout->width_rule = WIDTH_FREE_BEFORE_STATUS;
    for (Role role = ROLE_KEY; role < ROLE_KEEP; role++) {
        const Choices *choices = &binding->choices[role];
        bool is_partial =
            classic->positions[role][1] && choices->count == 1 && choices->items[0].origin == BY_TYPE;
        if (binding->is_settled[role] && !is_partial) continue;
        forget_choices(binding, role);
        binding->is_settled[role] = role == ROLE_TIME;
        for (size_t i = 0; i < 2 && classic->positions[role][i]; i++)
            choose(binding, role,
                   (Choice){.left = column_at(binding, classic->positions[role][i]), .origin = BY_POSITION});
    }
}

static const DefaultPositions *find_classic(const Binding *binding) {
    if (binding->table->syntax.format != &delimited_format) return NULL;
    const DefaultPositions *classic = binding->request->roles->positions;
    while (classic && classic->width && !has_classic_width(binding, classic)) classic++;
    return classic && classic->width ? classic : NULL;
}

static void choose_loose_numbers(Binding *binding) {
    Layout *layout = binding->layout;
    bool is_asked_for = selects_all(binding->request, ROLE_VALUE);
    if (!is_asked_for && (binding->is_settled[ROLE_VALUE] || binding->choices[ROLE_KEY].count ||
                          !holds_loose_numbers(binding)))
        return;
    layout->is_loose = true;
    if (!is_asked_for && layout->syntax.dialect.separator == '\t' && !binding->table->names.count &&
        layout->syntax.width > 1)
        layout->syntax.dialect.separator = SEPARATOR_BLANKS;
    ColumnRef column = column_at(binding, 1);
    if (layout->syntax.width > 1) column.name = empty_text();
    choose(binding, ROLE_VALUE, (Choice){.left = column, .origin = BY_TYPE});
}

/* An attribute may first come after the sample, so in XML a role that is still open takes its first usual
 * name. */
static void assume_usual_attributes(Binding *binding) {
    const Roles *roles = binding->request->roles;
    const char *const *lists[ROLE_KEEP][2] = {
        {roles->key_names}, {date_names}, {roles->value_names[0], roles->value_names[1]}};
    for (Role role = ROLE_KEY; role < ROLE_KEEP; role++) {
        if (binding->is_settled[role] || roles->needs[role] != NEED_ALWAYS || binding->choices[role].count)
            continue;
        for (size_t i = 0; i < 2 && lists[role][i]; i++)
            choose(binding, role,
                   (Choice){.left = {FIELD_BY_NAME, text_of(lists[role][i][0])}, .origin = BY_NAME});
    }
}

static void keep_all_others(Binding *binding) {
    for (size_t place = 0; place < binding->table->syntax.width; place++) {
        Choice choice = {.left = column_at(binding, (int)place + 1), .origin = BY_NAME};
        bool is_printed = false;
        for (Role role = ROLE_KEY; role <= ROLE_TIME; role++) {
            for (const Choice *other = binding->choices[role].items;
                 other < binding->choices[role].items + binding->choices[role].count; other++)
                is_printed |= is_plain(other) && place_of(binding, other->left) == place;
        }
        if (!is_printed) choose(binding, ROLE_KEEP, choice);
    }
}

bool guess_roles(Binding *binding) {
    const Request *request = binding->request;
    const Format *format = binding->table->syntax.format;
    if (selects_all(request, ROLE_VALUE) && !format->loose_position)
        return error_set(binding->error, STATUS_USAGE, "-v all is for text in columns; here, name the value");
    if (request->roles->takes_loose_numbers && format->loose_position) choose_loose_numbers(binding);
    if (!choose_by_names(binding)) return false;
    choose_by_types(binding);
    const DefaultPositions *classic = find_classic(binding);
    if (classic && agrees_so_far(binding, classic)) take_positions(binding, classic);
    if (!vet_positions(binding)) return false;
    if (format->has_markup) assume_usual_attributes(binding);
    binding->layout->schema.lacks_key =
        !binding->is_settled[ROLE_KEY] && request->roles->needs[ROLE_KEY] == NEED_IF_FOUND;
    binding->is_settled[ROLE_KEY] |= binding->layout->schema.lacks_key;
    if (!binding->is_settled[ROLE_KEY] || !binding->is_settled[ROLE_TIME] ||
        !binding->is_settled[ROLE_VALUE]) {
        ask_for_open_roles(binding);
        /* The file has the shape that the job knows, so it is the data that raise the question. */
        if (classic) binding->error->status = STATUS_FAILED;
        return false;
    }
    if (selects_all(request, ROLE_KEEP)) keep_all_others(binding);
    return request->roles->needs[ROLE_KEY] != NEED_IF_FOUND || vet_series(binding);
}
