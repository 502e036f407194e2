/* A role takes its flag; else a free column with one of its usual names; else its classic position. */

#include "mrtool/input/guess.h"
#include "mrtool/input/names.h"
#include "mrtool/input/traits.h"

/* The index of an attribute that is asked for though the sample does not show it. */
enum { UNSEEN_ATTRIBUTE = INT32_MAX };

static const char *const role_names[] = {"key", "time", "value"};

typedef struct {
    Column *columns;
    size_t count;
    bool is_settled;
} Choice;

typedef struct {
    const Sample *sample;
    const Request *request;
    Layout *layout;
    Error *error;
    Choice choices[ROLE_COUNT];
    bool *taken; /* for each column */
    bool lacks_key;
} Chooser;

static size_t absolute_index(const Layout *layout, int32_t index) {
    return index < 0 ? layout->width - (size_t) - (int64_t)index : (size_t)index;
}

static void choose(Chooser *chooser, Role role, int32_t index, Text name) {
    Choice *choice = &chooser->choices[role];
    if (index != COLUMN_OF_FILE_NAME && index != UNSEEN_ATTRIBUTE) {
        size_t column = absolute_index(chooser->layout, index);
        chooser->taken[column] = true;
        if (name.length == 0) name = column_name(&chooser->sample->header, (int64_t)column);
    }
    choice->columns[choice->count++] = (Column){index, KIND_TEXT, arena_copy(&chooser->layout->arena, name)};
    choice->is_settled = true;
}

static void choose_position(Chooser *chooser, Role role, int position) {
    choose(chooser, role, position - (position > 0), TEXT(""));
}

static bool refuse(Chooser *chooser) {
    list_columns(chooser->sample, chooser->layout->width, chooser->error);
    return false;
}

static bool choose_match(Chooser *chooser, Role role, Text name, NameMatch match) {
    if (match.count == 1) {
        choose(chooser, role, (int32_t)match.indexes[0], match.name);
        return true;
    }
    error_set(chooser->error, STATUS_USAGE, "the name \"%s\" fits columns %zu and %zu; give -%c a position",
              shown(name).string, match.indexes[0] + 1, match.indexes[1] + 1, role_names[role][0]);
    return refuse(chooser);
}

static bool choose_selector(Chooser *chooser, Role role, const Selector *selector) {
    const Layout *layout = chooser->layout;
    size_t distance = (size_t)(selector->position < 0 ? -selector->position : selector->position);
    NameMatch match = find_name(&chooser->sample->header, layout->width, selector->text, NULL);
    if (selector_is_file(selector)) {
        choose(chooser, role, COLUMN_OF_FILE_NAME, TEXT(""));
    } else if (distance && distance <= layout->width) {
        choose_position(chooser, role, selector->position);
    } else if (match.count) {
        return choose_match(chooser, role, selector->text, match);
    } else if (layout->format == FROM_XML && !distance) {
        choose(chooser, role, UNSEEN_ATTRIBUTE, selector->text);
    } else {
        error_set(chooser->error, STATUS_USAGE, "there is no column \"%s\" for -%c%s",
                  shown(selector->text).string, role_names[role][0],
                  distance || layout->header_lines
                      ? ""
                      : ", and no header was found (--header says that the first line is one)");
        return refuse(chooser);
    }
    return true;
}

static bool choose_by_flags(Chooser *chooser) {
    const Request *request = chooser->request;
    chooser->choices[ROLE_KEY].is_settled = request->roles->key < NEED_IF_FOUND;
    chooser->choices[ROLE_TIME].is_settled = request->roles->time < NEED_IF_FOUND;
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        const Selection *selection = &request->selections[role];
        chooser->choices[role].is_settled |= selection->is_given;
        for (size_t i = 0; i < selection->count; i++) {
            if (!choose_selector(chooser, role, &selection->items[i])) return false;
        }
    }
    return true;
}

/* Chooses the free column with the first of `names` that the header has, and says whether there was one. */
static bool choose_usual(Chooser *chooser, Role role, const char *const *names) {
    for (; names && *names && !chooser->error->status; names++) {
        NameMatch match =
            find_name(&chooser->sample->header, chooser->layout->width, text_of(*names), chooser->taken);
        if (match.count) return choose_match(chooser, role, text_of(*names), match);
    }
    return false;
}

static void choose_usual_values(Chooser *chooser) {
    const Roles *roles = chooser->request->roles;
    bool may_assume = chooser->layout->format == FROM_XML && !roles->takes_loose_numbers, has_all = true;
    for (size_t i = 0; i < request_value_count(chooser->request); i++) {
        if (choose_usual(chooser, ROLE_VALUE, roles->value_names[i])) continue;
        if (may_assume)
            choose(chooser, ROLE_VALUE, UNSEEN_ATTRIBUTE, text_of(roles->value_names[i][0]));
        else
            has_all = false;
    }
    chooser->choices[ROLE_VALUE].is_settled = has_all;
}

static bool choose_by_names(Chooser *chooser) {
    const Choice *choices = chooser->choices;
    if (!choices[ROLE_TIME].is_settled &&
        (choose_usual(chooser, ROLE_TIME, date_names) || !choose_usual(chooser, ROLE_TIME, stamp_names))) {
        choose_usual(chooser, ROLE_TIME, clock_names);
    }
    if (!choices[ROLE_VALUE].is_settled) choose_usual_values(chooser);
    if (!choices[ROLE_KEY].is_settled) choose_usual(chooser, ROLE_KEY, chooser->request->roles->key_names);
    return !chooser->error->status;
}

static bool is_classic_column(const Layout *layout, const Column *column, const int positions[2]) {
    for (size_t i = 0; i < 2 && positions[i]; i++) {
        if (absolute_index(layout, column->index) ==
            absolute_index(layout, positions[i] - (positions[i] > 0)))
            return true;
    }
    return column->index == COLUMN_OF_FILE_NAME;
}

static bool fits_classic(const Chooser *chooser, const Classic *classic) {
    const Layout *layout = chooser->layout;
    if (classic->is_log ? layout->width < classic->width || !most_rows_end_in_status(chooser->sample)
                        : layout->width != classic->width)
        return false;
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        const Choice *choice = &chooser->choices[role];
        for (size_t i = 0; i < choice->count; i++) {
            if (!is_classic_column(layout, &choice->columns[i], classic->positions[role])) return false;
        }
    }
    return true;
}

/* A first column of dates or of row numbers would make each row a key of its own. */
static bool vet_classic_key(Chooser *chooser) {
    Choice *key = &chooser->choices[ROLE_KEY], *time = &chooser->choices[ROLE_TIME];
    int32_t index = key->columns[0].index;
    if (column_holds_dates(chooser->sample, index)) {
        error_set(chooser->error, STATUS_FAILED,
                  "column %d would be the key, but it holds dates; choose the columns with -k%s and -v",
                  index + 1, time->count ? ", -t" : "");
        return refuse(chooser);
    }
    if (chooser->request->roles->key == NEED_IF_FOUND && time->count &&
        column_numbers_rows(chooser->sample, index, time->columns[0].index)) {
        *key = (Choice){.columns = key->columns};
    }
    return true;
}

static bool choose_by_classic(Chooser *chooser, const Classic *classic) {
    bool takes_key = !chooser->choices[ROLE_KEY].is_settled && classic->positions[ROLE_KEY][0];
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        Choice *choice = &chooser->choices[role];
        if (choice->is_settled) continue;
        *choice = (Choice){.columns = choice->columns, .is_settled = role == ROLE_TIME};
        for (size_t i = 0; i < 2 && classic->positions[role][i]; i++)
            choose_position(chooser, role, classic->positions[role][i]);
    }
    Layout *layout = chooser->layout;
    bool counts_from_end = chooser->choices[ROLE_VALUE].columns[0].index < 0;
    if (classic->is_log && counts_from_end && !layout->width_rule &&
        log_varies_in_width(chooser->sample, layout->width)) {
        layout->width_rule = WIDTH_FREE_BEFORE_STATUS;
    }
    return !takes_key || vet_classic_key(chooser);
}

static bool choose_by_position(Chooser *chooser) {
    if (chooser->layout->format == FROM_XML) return true;
    for (const Classic *classic = chooser->request->roles->classics; classic && classic->width; classic++) {
        if (fits_classic(chooser, classic)) return choose_by_classic(chooser, classic);
    }
    return true;
}

static void choose_only_numeric_column(Chooser *chooser) {
    size_t count = 0, found = 0;
    for (size_t column = 0; column < chooser->layout->width && count < 2; column++) {
        if (chooser->taken[column] || !column_holds_numbers(chooser->sample, (int64_t)column)) continue;
        found = column;
        count++;
    }
    if (count == 1) choose(chooser, ROLE_VALUE, (int32_t)found, TEXT(""));
}

static void choose_loose_numbers(Chooser *chooser) {
    Layout *layout = chooser->layout;
    const Selection *values = &chooser->request->selections[ROLE_VALUE];
    if (values->is_given ? values->count > 0
                         : chooser->choices[ROLE_KEY].count || !sample_is_loose(chooser->sample, layout))
        return;
    layout->is_loose = true;
    if (!values->is_given && layout->dialect.separator == '\t' && !layout->header_lines)
        layout->dialect.separator = SEPARATOR_BLANKS;
    Text name = layout->width == 1 ? column_name(&chooser->sample->header, 0) : TEXT("");
    chooser->choices[ROLE_VALUE].columns[0] = (Column){0, KIND_TEXT, arena_copy(&layout->arena, name)};
    chooser->choices[ROLE_VALUE].count = chooser->choices[ROLE_VALUE].is_settled = true;
}

static bool close_open_role(Chooser *chooser, Role role) {
    const Roles *roles = chooser->request->roles;
    const char *const *usual[] = {roles->key_names, date_names, roles->value_names[0]}, *const *names =
                                                                                            usual[role];
    if (role == ROLE_KEY && roles->key == NEED_IF_FOUND) {
        chooser->lacks_key = true;
        return true;
    }
    if (chooser->layout->format == FROM_XML && names) {
        choose(chooser, role, UNSEEN_ATTRIBUTE, text_of(names[0]));
        return true;
    }
    error_set(chooser->error, STATUS_USAGE, "cannot tell which column is the %s; choose it with -%c (--%s)%s",
              role_names[role], role_names[role][0], role_names[role],
              role == ROLE_TIME ? ", or keep the input's order with -t none" : "");
    return refuse(chooser);
}

static bool choose_all(Chooser *chooser) {
    const Choice *choices = chooser->choices;
    bool takes_loose_numbers = chooser->request->roles->takes_loose_numbers;
    if (!choose_by_flags(chooser)) return false;
    if (takes_loose_numbers) choose_loose_numbers(chooser);
    if (!choose_by_names(chooser) || !choose_by_position(chooser)) return false;
    if (takes_loose_numbers && !choices[ROLE_VALUE].is_settled) choose_only_numeric_column(chooser);
    for (Role role = ROLE_COUNT; role-- > ROLE_KEY;) {
        if (!choices[role].is_settled && !close_open_role(chooser, role)) return false;
    }
    return true;
}

static void gather_schema(const Chooser *chooser) {
    Schema *schema = &chooser->layout->schema;
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) schema->counts[role] = chooser->choices[role].count;
    schema->columns = arena_allocate(&chooser->layout->arena, schema_column_count(schema) * sizeof(Column));
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        memcpy(schema_columns(schema, role), chooser->choices[role].columns,
               schema->counts[role] * sizeof(Column));
    }
    schema->lacks_key = chooser->lacks_key;
}

bool guess_columns(const Sample *sample, Layout *layout, Error *error) {
    Arena scratch = {0};
    Chooser chooser = {.sample = sample,
                       .request = sample->request,
                       .layout = layout,
                       .error = error,
                       .taken = arena_allocate_zeroed(&scratch, layout->width, sizeof(bool))};
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        chooser.choices[role].columns =
            arena_allocate_zeroed(&scratch, sample->request->selections[role].count + 2, sizeof(Column));
    }
    bool is_chosen = choose_all(&chooser);
    if (is_chosen) gather_schema(&chooser);
    arena_free(&scratch);
    return is_chosen;
}
