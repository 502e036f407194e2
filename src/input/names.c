#include "mrtool/input/names.h"

const char *const date_names[] = {"date", "trade_date", "日期", NULL};
const char *const stamp_names[] = {"datetime", "timestamp", NULL};
const char *const clock_names[] = {"time", "hour", "时间", "小时", NULL};

/* NUL after the last. */
static char next_significant(Text *name) {
    while (name->length) {
        char byte = name->bytes[0];
        *name = text_after(*name, 1);
        if (is_letter(byte) || is_digit(byte) || (byte & 0x80)) return lower_case(byte);
    }
    return '\0';
}

bool names_are_alike(Text one, Text other) {
    for (bool is_first = true;; is_first = false) {
        char byte = next_significant(&one);
        if (byte != next_significant(&other)) return false;
        if (byte == '\0') return !is_first;
    }
}

static bool is_among(Text name, const char *const *names) {
    for (; names && *names; names++) {
        if (names_are_alike(name, text_of(*names))) return true;
    }
    return false;
}

bool is_usual_name(Text name, const Request *request) {
    for (const Roles *const *roles = request->all_roles; *roles; roles++) {
        if (is_among(name, (*roles)->key_names) || is_among(name, (*roles)->value_names[0]) ||
            is_among(name, (*roles)->value_names[1]))
            return true;
    }
    return is_among(name, date_names) || is_among(name, stamp_names) || is_among(name, clock_names);
}

bool is_name_given_by_flag(Text name, const Request *request) {
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        const Selection *selection = &request->selections[role];
        for (const Selector *selector = selection->items;
             selection->count && selector < selection->items + selection->count; selector++) {
            if (selector->position || selector_is_file(selector)) continue;
            if (text_equal(name, selector->text) || names_are_alike(name, selector->text)) return true;
        }
    }
    return false;
}

static NameMatch find_with(bool (*matches)(Text, Text), const SampleLines *header, size_t width, Text name,
                           const bool *taken) {
    NameMatch match = {0};
    for (size_t column = 0; column < width && match.count < 2; column++) {
        for (size_t line = 0; line < header->count && !(taken && taken[column]); line++) {
            Text found = sample_field(&header->items[line], (int64_t)column);
            if (!matches(found, name)) continue;
            if (match.count == 0) match.name = found;
            match.indexes[match.count++] = column;
            break;
        }
    }
    return match;
}

NameMatch find_name(const SampleLines *header, size_t width, Text name, const bool *taken) {
    NameMatch exact = find_with(text_equal, header, width, name, taken);
    return exact.count ? exact : find_with(names_are_alike, header, width, name, taken);
}

Text column_name(const SampleLines *header, int64_t index) {
    for (size_t line = 0; line < header->count; line++) {
        Text name = sample_field(&header->items[line], index);
        if (name.length) return name;
    }
    return TEXT("");
}

void list_columns(const Sample *sample, size_t width, Error *error) {
    error_append(error, ". Its columns are:");
    for (size_t column = 0; column < width; column++) {
        if (strlen(error->message) + 2 * sizeof(Shown) > sizeof error->message) {
            error_append(error, "\n  and %zu more", width - column);
            return;
        }
        Text name = column_name(&sample->header, (int64_t)column),
             example = column_name(&sample->rows, (int64_t)column);
        error_append(error, "\n  %2zu  %s%s\"%s\"", column + 1, shown(name).string, name.length ? ": " : "",
                     shown(example).string);
    }
}
