#include "mrtool/cli/arguments.h"

#include "mrtool/base/nearest.h"
#include "mrtool/output/atomic_file.h"

#include <inttypes.h>
#include <stdio.h>

void refuse_argument(const Option *option, const char *argument, const char *wanted) {
    fail(STATUS_USAGE, "--%s takes %s, not \"%s\"", option->name, wanted, shown(text_of(argument)).string);
}

uint64_t read_count(const Option *option, const char *argument, uint64_t least, uint64_t most) {
    uint64_t count;
    if (text_to_count(text_of(argument), most, &count) && count >= least) return count;
    char wanted[96];
    if (most > UINT32_MAX)
        snprintf(wanted, sizeof wanted, "a whole number from %" PRIu64, least);
    else if (most == PART_LIMIT)
        snprintf(wanted, sizeof wanted, "a whole number from %" PRIu64 " to the limit of 10,000", least);
    else
        snprintf(wanted, sizeof wanted, "a whole number from %" PRIu64 " to %" PRIu64, least, most);
    refuse_argument(option, argument, wanted);
}

unsigned read_choice(const Option *option, const char *argument) {
    Text choices = text_of(option->choices);
    for (unsigned place = 0; choices.bytes; place++) {
        if (text_equal_ignoring_case(text_split(&choices, ' '), text_of(argument))) return place;
    }
    char wanted[96];
    snprintf(wanted, sizeof wanted, "one of \"%s\"", option->choices);
    refuse_argument(option, argument, wanted);
}

size_t read_size(const Option *option, const char *argument) {
    static const char units[] = "kmgt";
    Text digits = {argument, strspn(argument, "0123456789")}, suffix = text_of(text_end(digits));
    const char *unit = suffix.length ? strchr(units, lower_case(suffix.bytes[0])) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (unit) suffix = text_after(suffix, 1);
    bool is_unit = suffix.length == 0 || text_equal_ignoring_case(suffix, TEXT("b")) ||
                   text_equal_ignoring_case(suffix, TEXT("ib"));
    uint64_t count;
    if (!is_unit || !text_to_count(digits, INT64_MAX >> shift, &count) || count << shift < LEAST_MEMORY) {
        refuse_argument(option, argument, "a size such as 64M or 2G, and at least 16M");
    }
    return count << shift;
}

char read_separator(const Option *option, const char *argument) {
    if (strcmp(argument, "tab") == 0 || strcmp(argument, "\\t") == 0) return '\t';
    if (strcmp(argument, "blank") == 0) return SEPARATOR_BLANKS;
    if (strlen(argument) != 1 || is_line_end(*argument) || *argument == '"' || (*argument & 0x80)) {
        refuse_argument(option, argument,
                        "one ASCII character other than a quote or a line end, or the word tab or blank");
    }
    return *argument;
}

/* The items of a comma list, padded and trimmed. */
static Text *split_list(const char *argument, Arena *arena, size_t *count) {
    Text rest = arena_copy(arena, text_of(argument)),
         *items = arena_allocate(arena, (rest.length + 1) * sizeof *items);
    for (*count = 0; rest.bytes;) items[(*count)++] = text_trimmed(text_split(&rest, ','));
    return items;
}

static void check_selector(const Option *option, const char *argument, Text selector, Role role) {
    Text digits = selector;
    uint64_t position;
    text_take(&digits, TEXT("-"));
    if (selector.length == 0 || text_to_count(digits, 0, &position))
        refuse_argument(option, argument, "columns by name, or by position from 1 (or from -1 at the end)");
    if (text_equal(selector, TEXT(":file")) && role != ROLE_KEY && role != ROLE_KEEP)
        refuse_argument(option, argument, "columns of the file (:file is for -k)");
}

/* The texts of COLUMN=A,B run to the argument's end. */
static Text take_selector(Text *rest) {
    Text whole = *rest, selector = text_split(rest, ','),
         sign = text_after(selector, find_operator(selector, 1));
    if (!text_starts_with(sign, TEXT("=")) && !text_starts_with(sign, TEXT("!=")))
        return text_trimmed(selector);
    *rest = (Text){0};
    return text_trimmed(whole);
}

void refuse_separator_as_column(const Option *option, const char *argument) {
    if (strlen(argument) != 1 || !strchr(",;|:\t ", *argument)) return;
    fail(STATUS_USAGE, "-%c chooses a column; to name the separator use -d '%s'", option->letter,
         shown(text_of(argument)).string);
}

void read_selection(const Option *option, const char *argument, Role role, Command *command) {
    Plan *plan = &command->plan;
    const Roles *roles = &command->job->roles;
    Selection *selection = &plan->request.selections[role];
    const char *word = role >= ROLE_VALUE ? "all" : "none";
    bool is_word = strcmp(argument, word) == 0 && (role != ROLE_VALUE || roles->takes_loose_numbers);
    if (selection->is_given && is_word != (selection->selectors.count == 0))
        fail(STATUS_USAGE, "--%s %s cannot be added to other columns", option->name, word);
    selection->is_given = true;
    for (Text rest = arena_copy(&plan->arena, text_of(argument)); rest.bytes && !is_word;) {
        Text selector = take_selector(&rest);
        check_selector(option, argument, selector, role);
        ARRAY_PUSH(selection->selectors, selector);
    }
    if (selection->selectors.count > 1 && role == ROLE_VALUE && !roles->takes_several_values)
        refuse_argument(option, argument, "one column in this job");
}

void read_frames(const Option *option, const char *argument, Plan *plan) {
    size_t count;
    const Text *items = split_list(argument, &plan->arena, &count);
    for (size_t i = 0; i < count; i++) {
        Frame frame;
        if (!frame_read(items[i], &frame))
            refuse_argument(option, argument,
                            "a list of windows, each a number of rows from 1, a span such as 90s, 15m, 6h, "
                            "7d, 2w, 3mo or 1y, or all");
        ARRAY_PUSH(plan->query.frames, frame);
    }
}

static _Noreturn void refuse_aggregate(Text name) {
    static const char *const synonyms[][2] = {
        {"avg", "mean"},     {"average", "mean"},    {"sma", "mean"},         {"std", "stdev"},
        {"stddev", "stdev"}, {"sd", "stdev"},        {"variance", "var"},     {"total", "sum"},
        {"n", "count"},      {"unique", "distinct"}, {"nunique", "distinct"}, {"ewma", "ema"}};
    Nearest nearest = {.typed = name};
    Error error;
    error_set(&error, STATUS_USAGE, "there is no aggregate \"%s\"", shown(name).string);
    for (const Function *const *function = all_functions; *function; function++)
        nearest_offer(&nearest, text_of((*function)->name));
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (text_equal_ignoring_case(name, text_of(synonyms[i][0]))) nearest.word = text_of(synonyms[i][1]);
    }
    if (nearest.word.bytes) error_append(&error, "; did you mean %s?", nearest.word.bytes);
    error_append(&error, "\nThey are");
    for (const Function *const *function = all_functions; *function; function++)
        error_append(&error, " %s,", (*function)->name);
    fail(error.status, "%s and p0 to p100, such as p99.9", error.message);
}

void read_calls(const Option *option, const char *argument, Plan *plan) {
    (void)option;
    size_t count;
    const Text *names = split_list(argument, &plan->arena, &count);
    for (size_t i = 0; i < count; i++) {
        Call call;
        if (!call_read(names[i], &call)) refuse_aggregate(names[i]);
        ARRAY_PUSH(plan->query.calls, call);
    }
}

void read_condition(const Option *option, const char *argument, Plan *plan) {
    Text condition = arena_copy(&plan->arena, text_trimmed(text_of(argument)));
    if (find_operator(condition, 1) == condition.length)
        refuse_argument(option, argument,
                        "a condition such as method=GET,HEAD or path~/api/ or 'status>=500' (quote < and > "
                        "for the shell)");
    if (plan->request.conditions.count == CONDITION_LIMIT)
        fail(STATUS_USAGE, "--where may be given up to the limit of 100 times");
    ARRAY_PUSH(plan->request.conditions, condition);
}

void read_splits(const Option *option, const char *argument, Plan *plan) {
    const Text *items = split_list(argument, &plan->arena, &plan->split_count);
    Value *splits = arena_allocate(&plan->arena, plan->split_count * sizeof *splits);
    if (plan->split_count >= PART_LIMIT)
        refuse_argument(option, argument, "no more splits than make the limit of 10,000 parts");
    for (size_t i = 0; i < plan->split_count; i++) {
        if (read_number(items[i], MARK_POINT, &splits[i]) &&
            read_time(items[i], (TimeNotation){0}, &splits[i])) {
            refuse_argument(option, argument, "a list of numbers, or of times such as 2024-01-31");
        }
        if (i && (splits[i].kind != splits[0].kind || value_compare(&splits[i - 1], &splits[i]) >= 0))
            refuse_argument(option, argument, "values of one kind in ascending order");
    }
    plan->splits = splits;
}
