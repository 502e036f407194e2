/* A selector is a column, COLUMN:UNIT, or a condition on one of those. A header that spells it
 * exactly wins. */

#include "mrtool/base/system.h"
#include "mrtool/input/describe/names.h"
#include "mrtool/plan/bind/binding.h"

typedef enum { FOUND, NOT_FOUND, REFUSED } Search;

/* How far a name may be from those of the sample. */
typedef enum { EXACTLY, ALIKE, UNSEEN } Leeway;

typedef struct {
    Binding *binding;
    const char *flag;
    Leeway leeway;
} Lookup;

/* Last columns that are always empty do not count towards the width, unless a flag asks for them. */
static bool has_position(Binding *binding, int position) {
    Syntax *syntax = &binding->layout->syntax;
    size_t distance = (size_t)abs(position);
    if (distance <= syntax->width) return true;
    if (position < 0 || !syntax->has_spare_columns || !binding->table->rows.count ||
        distance > binding->table->rows.items[0].width)
        return false;
    syntax->width = distance;
    return true;
}

static Search find_column(const Lookup *lookup, Text name, ColumnRef *column) {
    Binding *binding = lookup->binding;
    const Format *format = binding->table->syntax.format;
    int position = selector_position(name);
    *column = text_equal(name, TEXT(":file")) ? (ColumnRef){FIELD_OF_FILE_NAME, empty_text()}
                                              : column_at(binding, position);
    if (column->index == FIELD_OF_FILE_NAME || (position && has_position(binding, position))) return FOUND;
    NameMatch match = find_name(binding, name, true, false);
    if (match.count == 0 && lookup->leeway >= ALIKE) match = find_name(binding, name, false, false);
    if (match.count > 1) return refuse_ambiguous_name(binding, name, match, lookup->flag) ? FOUND : REFUSED;
    *column =
        match.count ? (ColumnRef){(int32_t)match.indexes[0], match.name} : (ColumnRef){FIELD_BY_NAME, name};
    bool may_come_later = lookup->leeway == UNSEEN && format->field_noun && !position && name.length;
    return match.count || may_come_later || (format->extra_names && text_is_among(name, format->extra_names))
               ? FOUND
               : NOT_FOUND;
}

static Search find_operand(const Lookup *lookup, Text text, ColumnRef *column, Operand *operand) {
    text = text_trimmed(text);
    *operand = (Operand){0};
    Search search = find_column(&(Lookup){lookup->binding, lookup->flag, EXACTLY}, text, column);
    const char *colon = find_last_byte(text.bytes, ':', text.length);
    if (search != NOT_FOUND) return search;
    operand->has_bucket =
        colon && colon > text.bytes && bucket_read(text_between(colon + 1, text_end(text)), &operand->bucket);
    return find_column(lookup, operand->has_bucket ? text_between(text.bytes, colon) : text, column);
}

static void list_texts(Binding *binding, Term *term, Text list) {
    Text *texts = arena_allocate(&binding->layout->arena, (list.length + 1) * sizeof *texts);
    term->texts = texts;
    if (term->test == TEST_CONTAINS) texts[term->text_count++] = list;
    while (term->test == TEST_IS_AMONG && list.bytes)
        texts[term->text_count++] = text_trimmed(text_split(&list, ','));
}

/* Cuts the operator off `rest`. */
static void read_operator(Term *term, Text *rest) {
    term->is_negated = text_take(rest, TEXT("!"));
    char sign = rest->bytes[0];
    *rest = text_after(*rest, 1);
    bool is_doubled = sign != '~' && !term->is_negated && text_take(rest, TEXT("="));
    term->test = sign == '~' ? TEST_CONTAINS : TEST_IS_AMONG;
    if (sign == '<' && !is_doubled && text_take(rest, TEXT(">"))) term->is_negated = true;
    if (sign == '=' || sign == '~' || term->is_negated) return;
    term->test = TEST_COMPARE;
    term->outcomes = (sign == '<' ? WHEN_LESS : WHEN_GREATER) | (is_doubled ? WHEN_EQUAL : 0U);
}

static Search find_right_side(const Lookup *lookup, Text text, Choice *choice) {
    Term *term = &choice->term;
    if (term->test != TEST_COMPARE) {
        list_texts(lookup->binding, term, text);
        return FOUND;
    }
    text = text_trimmed(text);
    ParseError error = read_time(text, lookup->binding->request->options.time_notation, &term->constant);
    if (error == PARSE_SPELLING) error = read_number(text, MARK_POINT, &term->constant);
    if (error == PARSE_OK) return FOUND;
    term->has_right = true;
    Search search =
        find_operand(&(Lookup){lookup->binding, lookup->flag, ALIKE}, text, &choice->right, &term->right);
    if (search == NOT_FOUND && !starts_like_number(text))
        search = find_operand(lookup, text, &choice->right, &term->right);
    if (search != NOT_FOUND || (lookup->leeway < UNSEEN && lookup->binding->table->syntax.format->field_noun))
        return search;
    error_set(lookup->binding->error, STATUS_USAGE,
              "%s %s compares with \"%s\", which is no column, no number and no time such as 2024-01-31",
              lookup->flag, shown(choice->selector).string, shown(text).string);
    return REFUSED;
}

/* A column's name may hold an operator, so each is tried in turn. */
static Search find_condition(const Lookup *lookup, Choice *choice) {
    Text selector = choice->selector;
    for (size_t at = find_operator(selector, 1); at < selector.length; at = find_operator(selector, at + 1)) {
        Text rest = text_after(selector, at);
        choice->term = (Term){0};
        Search search = find_operand(lookup, (Text){selector.bytes, at}, &choice->left, &choice->term.left);
        read_operator(&choice->term, &rest);
        if (search == FOUND) search = find_right_side(lookup, rest, choice);
        if (search != NOT_FOUND) return search;
    }
    choice->term = (Term){0};
    return NOT_FOUND;
}

static bool refuse_selector(Binding *binding, Text selector, const char *flag) {
    Text name = text_trimmed((Text){selector.bytes, find_operator(selector, 1)});
    const char *colon = find_last_byte(name.bytes, ':', name.length);
    ColumnRef ignored;
    if (colon &&
        find_column(&(Lookup){binding, flag, ALIKE}, text_between(name.bytes, colon), &ignored) == FOUND) {
        return error_set(
            binding->error, STATUS_USAGE,
            "\"%s\" is no bucket; use year, quarter, month, week, day, hour, minute, second, or a span that "
            "divides a day, such as 5m or 6h",
            shown(text_between(colon + 1, text_end(name))).string);
    }
    TimeBucket bucket;
    if (colon && bucket_read(text_between(colon + 1, text_end(name)), &bucket))
        name = text_between(name.bytes, colon);
    return refuse_unknown_column(binding, name, flag);
}

static bool bind_selector(Binding *binding, const char *flag, bool is_condition, Choice *choice) {
    Search search = NOT_FOUND;
    for (Lookup lookup = {binding, flag, EXACTLY}; search == NOT_FOUND && lookup.leeway <= UNSEEN;
         lookup.leeway++) {
        if (!is_condition && lookup.leeway == EXACTLY)
            search = find_operand(&lookup, choice->selector, &choice->left, &choice->term.left);
        if (search == NOT_FOUND) search = find_condition(&lookup, choice);
        if (search == NOT_FOUND && !is_condition)
            search = find_operand(&lookup, choice->selector, &choice->left, &choice->term.left);
    }
    return search == NOT_FOUND ? refuse_selector(binding, choice->selector, flag) : search == FOUND;
}

/* In a list of columns, = takes all that follows it for its texts. */
static bool check_list_is_meant(Binding *binding, const Choice *choice, const char *flag) {
    for (size_t i = 1; i < choice->term.text_count; i++) {
        Text text = choice->term.texts[i];
        if (!find_name(binding, (Text){text.bytes, find_operator(text, 1)}, false, false).count) continue;
        return error_set(binding->error, STATUS_USAGE,
                         "in %s %s, \"%s\" could be a column or a text to look for; give a column its own %s",
                         flag, shown(choice->selector).string, shown(text).string, flag);
    }
    return true;
}

bool bind_flags(Binding *binding) {
    static const char *const flags[ROLE_COUNT] = {"-k", "-t", "-v", "--keep"};
    const Request *request = binding->request;
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        const Selection *selection = &request->selections[role];
        binding->is_settled[role] =
            selection->is_given || role == ROLE_KEEP || request->roles->needs[role] < NEED_IF_FOUND;
        for (size_t i = 0; i < selection->selectors.count; i++) {
            Choice choice = {.selector = selection->selectors.items[i]};
            if (!bind_selector(binding, flags[role], false, &choice) ||
                !check_list_is_meant(binding, &choice, flags[role]))
                return false;
            choose(binding, role, choice);
        }
    }
    for (size_t i = 0; i < request->conditions.count; i++) {
        Choice choice = {.selector = request->conditions.items[i]};
        if (!bind_selector(binding, "--where", true, &choice)) return false;
        ARRAY_PUSH(binding->filters, choice);
    }
    return true;
}
