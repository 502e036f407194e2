/* Guesses that the sample does not bear out become questions. */

#include "mrtool/input/describe/names.h"
#include "mrtool/input/missing.h"
#include "mrtool/plan/bind/binding.h"

/* The places of a role's columns, after `count` others. */
static size_t list_places(const Binding *binding, Role role, int64_t *places, size_t count) {
    enum { PLACE_LIMIT = 8 };
    const Choices *choices = &binding->choices[role];
    for (size_t i = 0; i < smaller(choices->count, PLACE_LIMIT); i++) {
        size_t place = place_of(binding, choices->items[i].left);
        if (place != SIZE_MAX) places[count++] = (int64_t)place;
    }
    return count;
}

enum { PLACES_ROOM = 17 };

static bool role_repeats(const Binding *binding, Role role) {
    int64_t places[PLACES_ROOM];
    size_t count = list_places(binding, role, places, 0);
    SampleRows rows = binding->table->rows, first = {rows.items, rows.count / 8}; /* which mostly show it */
    return count_distinct(first, places, count) < first.count ||
           count_distinct(rows, places, count) < rows.count;
}

static bool runs_one_way(const Binding *binding, ColumnRef column) {
    SampleRows rows = binding->table->rows;
    int64_t places[PLACES_ROOM];
    size_t key_count = list_places(binding, ROLE_KEY, places, 0);
    struct {
        uint64_t key;
        Decimal last;
    } *series = allocate(rows.count * sizeof *series);
    unsigned ways = 0;
    for (size_t row = 0, count = 0; row < rows.count && ways != 3; row++) {
        Value value;
        if (!read_with_either_mark(sampled_text(binding, column, row), &value)) continue;
        uint64_t key = hash_of_fields(&rows.items[row], places, key_count);
        size_t at = count;
        while (at > 0 && series[at - 1].key != key) at--;
        int order = at ? decimal_compare(&value.number, &series[at - 1].last) : 0;
        ways |= (order < 0) + 2U * (order > 0);
        at = at ? at - 1 : count++;
        series[at].key = key;
        series[at].last = value.number;
    }
    free(series);
    return ways != 3;
}

static bool holds_whole_numbers(const Binding *binding, ColumnRef column) {
    for (size_t row = 0; row < binding->table->rows.count; row++) {
        Value value;
        if (read_with_either_mark(sampled_text(binding, column, row), &value) && value.number.exponent < 0)
            return false;
    }
    return true;
}

/* A column that the sample leaves empty, or in which nothing reads, is left for the reader to judge. */
static bool could_be_time(const Binding *binding, ColumnRef column) {
    ColumnType type = type_of(binding, column);
    if (commonest_kind(&type) != KIND_NUMBER)
        return type.texts <= type.counts[KIND_DATE] + type.counts[KIND_CLOCK] + type.near_numbers;
    if (!is_numeric(&type)) return false;
    return (!binding->table->names.count && holds_whole_numbers(binding, column)) ||
           holds_calendar_digits(binding, column) || runs_one_way(binding, column);
}

static const Choice *first_by(const Binding *binding, Role role, Origin origin) {
    const Choices *choices = &binding->choices[role];
    return choices->count && choices->items[0].origin == origin ? &choices->items[0] : NULL;
}

static bool merely_numbers_rows(const Binding *binding, ColumnRef key) {
    const Table *table = binding->table;
    if (binding->request->roles->needs[ROLE_KEY] != NEED_IF_FOUND || !binding->choices[ROLE_TIME].count)
        return false;
    if (table->has_row_labels && key.index == 0) return !role_repeats(binding, ROLE_KEY);
    return table->rows.count >= 3 && column_counts_rows(table->rows, key.index) &&
           !role_repeats(binding, ROLE_TIME);
}

static bool is_plain_number(const Binding *binding, ColumnRef column) {
    ColumnType type = type_of(binding, column);
    return prevailing_kind(&type) == KIND_NUMBER && !holds_calendar_digits(binding, column);
}

/* Why the key is in doubt, or NULL. */
static const char *doubt_of_key(const Binding *binding, ColumnRef key) {
    const Choices *times = &binding->choices[ROLE_TIME];
    if (holds_times(binding, key) || (times->count && holds_calendar_digits(binding, key)))
        return "it holds times";
    if (!times->count || !is_plain_number(binding, key) || !is_plain_number(binding, times->items[0].left))
        return NULL;
    return binding->table->names.count || !role_repeats(binding, ROLE_KEY)
               ? "it could as well be a time or a value"
               : NULL;
}

static bool ask_about(Binding *binding, Role role, ColumnRef column, const char *doubt) {
    error_set(binding->error, STATUS_FAILED, "by its position column %zu would be the %s, but %s",
              place_of(binding, column) + 1, (const char *[]){"key", "time", "value"}[role], doubt);
    for (Role other = ROLE_KEY; other < ROLE_KEEP; other++) {
        if (first_by(binding, other, BY_POSITION) && (other == role || other == ROLE_TIME))
            forget_choices(binding, other);
    }
    if (role == ROLE_TIME && !binding->table->syntax.format->field_noun)
        binding->is_settled[ROLE_TIME] = true;
    return suggest_command(binding);
}

bool vet_positions(Binding *binding) {
    const Choice *key = first_by(binding, ROLE_KEY, BY_POSITION),
                 *time = first_by(binding, ROLE_TIME, BY_POSITION);
    if (key && merely_numbers_rows(binding, key->left)) {
        forget_choices(binding, ROLE_KEY);
        key = NULL;
    }
    const char *doubt = key ? doubt_of_key(binding, key->left) : NULL;
    if (doubt) return ask_about(binding, ROLE_KEY, key->left, doubt);
    if (time && !could_be_time(binding, time->left))
        return ask_about(binding, ROLE_TIME, time->left,
                         "it holds no dates, and no numbers that run one way");
    const Choice *value = first_by(binding, ROLE_VALUE, BY_POSITION);
    if (value && binding->table->has_row_labels && value->left.index == 0)
        return ask_about(binding, ROLE_VALUE, value->left, "it only labels the rows");
    return true;
}

static bool is_named_like_id(Text name) {
    static const char *const endings[] = {"id",       "sensor", "station", "device", "host",
                                          "hostname", "site",   "node",    "meter"};
    static const char *const words[] = {"valid",  "invalid", "paid",  "unpaid", "bid", "grid",
                                        "liquid", "solid",   "covid", "hybrid", NULL};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        Text ending = text_of(endings[i]);
        if (name.length < ending.length) continue;
        if (text_equal_ignoring_case(text_after(name, name.length - ending.length), ending))
            return !text_is_among(name, words);
        if (i > 0 && text_equal_ignoring_case((Text){name.bytes, ending.length}, ending)) return true;
    }
    return false;
}

/* A column named like an id counts even if it holds numbers. */
static bool is_free_text(const Binding *binding, ColumnRef column) {
    ColumnType type = type_of(binding, column);
    return !binding->is_taken[column.index] &&
           (prevailing_kind(&type) == KIND_TEXT || is_named_like_id(column.name));
}

static bool ask_for_key(Binding *binding, ColumnRef column, const char *evidence) {
    error_set(binding->error, STATUS_FAILED,
              "column %d%s%s%s %s, so the file may hold a series for each of its values (-k %s says that it "
              "does not)",
              column.index + 1, column.name.length ? " (" : "", shown(column.name).string,
              column.name.length ? ")" : "", evidence,
              binding->choices[ROLE_KEY].count ? "with the key alone" : "none");
    choose(binding, ROLE_KEY, (Choice){.left = column, .origin = BY_TYPE});
    return suggest_command(binding);
}

static bool vet_lack_of_key(Binding *binding) {
    SampleRows rows = binding->table->rows;
    for (int64_t place = 0; place < (int64_t)binding->table->syntax.width; place++) {
        ColumnRef column = column_at(binding, (int)place + 1);
        if ((place > 0 && !is_named_like_id(column.name)) || !is_free_text(binding, column)) continue;
        size_t distinct = count_distinct(rows, &place, 1);
        if (distinct > 1 && distinct < rows.count) return ask_for_key(binding, column, "repeats");
    }
    return true;
}

static bool vet_guessed_key(Binding *binding) {
    const Table *table = binding->table;
    int64_t places[PLACES_ROOM] = {0};
    size_t count = list_places(binding, ROLE_TIME, places, list_places(binding, ROLE_KEY, places, 0)),
           pairs = 0;
    for (int64_t place = 0; place < (int64_t)table->syntax.width && pairs < table->rows.count; place++) {
        ColumnRef column = column_at(binding, (int)place + 1);
        ColumnType type = type_of(binding, column);
        if (binding->is_taken[place] || prevailing_kind(&type) != KIND_TEXT) continue;
        if (pairs == 0) pairs = count_distinct(table->rows, places, count);
        places[count] = place;
        if (count_distinct(table->rows, places, count + 1) > pairs)
            return ask_for_key(binding, column, "tells apart rows that share their key and time");
    }
    if (!table->is_whole || binding->request->options.is_split || table->rows.count < 3 ||
        role_repeats(binding, ROLE_KEY) || role_repeats(binding, ROLE_TIME))
        return true;
    error_set(binding->error, STATUS_FAILED,
              "column %zu would be the key, but then each row would be a series of its own (-k %zu says that "
              "it is)",
              (size_t)places[0] + 1, (size_t)places[0] + 1);
    forget_choices(binding, ROLE_KEY);
    binding->is_settled[ROLE_KEY] = true;
    return suggest_command(binding);
}

bool vet_series(Binding *binding) {
    if (binding->request->selections[ROLE_KEY].is_given) return true;
    if (binding->choices[ROLE_KEY].count == 0) return vet_lack_of_key(binding);
    return binding->choices[ROLE_TIME].count == 0 || vet_guessed_key(binding);
}
