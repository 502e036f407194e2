/* What is said when the columns cannot be told. */

#include "mrtool/base/nearest.h"
#include "mrtool/plan/bind/binding.h"

#include "mrtool/output/escape.h"

static bool list_columns(Binding *binding) {
    const Table *table = binding->table;
    Error *error = binding->error;
    error_append(error, "\nIts columns are:");
    for (size_t column = 0; column < table->syntax.width; column++) {
        if (strlen(error->message) + 2 * sizeof(Shown) > sizeof error->message) {
            error_append(error, "\n  and %zu more", table->syntax.width - column);
            break;
        }
        Text name = first_in_column(table->names, (int64_t)column);
        error_append(error, "\n  %2zu  %s%s\"%s\"", column + 1, shown(name).string, name.length ? ": " : "",
                     shown(first_in_column(table->rows, (int64_t)column)).string);
    }
    return false;
}

bool refuse_unknown_column(Binding *binding, Text name, const char *flag) {
    const Table *table = binding->table;
    Nearest nearest = {.typed = name};
    for (size_t column = 0; column < table->syntax.width; column++)
        nearest_offer(&nearest, first_in_column(table->names, (int64_t)column));
    binding->lacks_column = true;
    error_set(binding->error, STATUS_USAGE, "there is no column \"%s\" for %s", shown(name).string, flag);
    if (nearest.word.bytes)
        error_append(binding->error, "; did you mean \"%s\"?", shown(nearest.word).string);
    if (!selector_position(name) && !table->names.count)
        error_append(binding->error,
                     ", and no line that lines up with the rows names them (give a position)");
    return list_columns(binding);
}

bool refuse_ambiguous_name(Binding *binding, Text name, NameMatch match, const char *flag) {
    error_set(binding->error, STATUS_USAGE, "the name \"%s\" fits columns %zu and %zu; give %s a position",
              shown(name).string, match.indexes[0] + 1, match.indexes[1] + 1, flag);
    return list_columns(binding);
}

/* How well a free column suits a role that is open; 0 if not at all. */
static unsigned fitness(const Binding *binding, Role role, ColumnRef column) {
    ColumnType type = type_of(binding, column);
    bool is_time = holds_times(binding, column) || holds_calendar_digits(binding, column);
    if (role == ROLE_TIME) return is_time ? 2 : is_numeric(&type);
    if (role == ROLE_KEY)
        return prevailing_kind(&type) == KIND_TEXT ? 2
                                                   : binding->request->roles->needs[ROLE_KEY] == NEED_ALWAYS;
    return is_numeric(&type) ? 2 : binding->request->reads != READS_NUMBERS;
}

/* Keys and times tend to come first, and values last. */
static void propose(Binding *binding, Role role) {
    Choice best = {.origin = BY_TYPE};
    unsigned most = 0;
    for (size_t place = 0; place < binding->table->syntax.width; place++) {
        ColumnRef column = column_at(binding, (int)place + 1);
        unsigned score = binding->is_taken[place] ? 0 : fitness(binding, role, column);
        if (score > most || (score == most && role == ROLE_VALUE)) best.left = column;
        most = (unsigned)larger(most, score);
    }
    if (most) choose(binding, role, best);
}

static void append_role(const Binding *binding, Role role, Buffer *command) {
    const Choices *choices = &binding->choices[role];
    Buffer list = {0};
    for (const Choice *choice = choices->items; choice < ARRAY_END(*choices); choice++) {
        Text name = choice->left.name;
        bool is_usable = name.length && name.length < 40 && !text_holds(name, ',') &&
                         !selector_position(name) && find_name(binding, name, true, false).count == 1 &&
                         text_equal(text_of(shown(name).string), name);
        if (list.length) buffer_append_byte(&list, ',');
        if (is_usable)
            buffer_append(&list, name);
        else
            buffer_print(&list, "%zu", place_of(binding, choice->left) + 1);
    }
    buffer_print(command, " -%c", "ktv"[role]);
    append_shell_word(command,
                      list.length ? buffer_text(&list) : text_of(role == ROLE_VALUE ? "COLUMN" : "none"));
    buffer_free(&list);
}

bool suggest_command(Binding *binding) {
    const Request *request = binding->request;
    static const Role order[] = {ROLE_TIME, ROLE_VALUE, ROLE_KEY};
    for (const Role *role = order; role < order + COUNT_OF(order); role++) {
        size_t wanted = *role == ROLE_VALUE && request->roles->value_names[1] ? 2 : 1;
        for (size_t i = binding->is_settled[*role] ? wanted : binding->choices[*role].count; i < wanted; i++)
            propose(binding, *role);
    }
    Buffer command = {0};
    buffer_print(&command, "mrtool %s", request->words[0]);
    for (Role role = ROLE_KEY; role < ROLE_KEEP; role++) {
        if (!request->selections[role].is_given && request->roles->needs[role] >= NEED_IF_FOUND)
            append_role(binding, role, &command);
    }
    for (size_t i = 1; i < request->word_count; i++) append_shell_word(&command, text_of(request->words[i]));
    buffer_print(&command, "%s", "");
    error_append(binding->error, ". Choose the columns, for example:\n  %s",
                 shown_name(command.bytes).string);
    buffer_free(&command);
    return list_columns(binding);
}

bool ask_for_open_roles(Binding *binding) {
    static const char *const roles[] = {"the key (-k)", "the time (-t)", "the value (-v)"};
    size_t open = 0, named = 0;
    for (Role role = ROLE_KEY; role < ROLE_KEEP; role++) open += !binding->is_settled[role];
    error_set(binding->error, STATUS_USAGE, "cannot tell which column is ");
    for (Role role = ROLE_KEY; role < ROLE_KEEP; role++) {
        if (binding->is_settled[role]) continue;
        named++;
        error_append(binding->error, "%s%s",
                     named == 1      ? ""
                     : named == open ? " and which "
                                     : ", which ",
                     roles[role]);
    }
    return suggest_command(binding);
}
