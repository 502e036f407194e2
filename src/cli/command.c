#include "mrtool/cli/command.h"

#include "mrtool/base/nearest.h"
#include "mrtool/cli/arguments.h"
#include "mrtool/jobs/jobs.h"

#include <getopt.h>

/* getopt_long() returns this plus the option's place in the table, unless it has a letter. */
enum { FIRST_LONG_CODE = 256, OPERAND_CODE = 1 };

static int code_of(const Option *option) {
    return option->letter ? option->letter : FIRST_LONG_CODE + (int)(option - options);
}

static const Option *option_with_code(int code) {
    for (const Option *option = options; option->name; option++) {
        if (code_of(option) == code) return option;
    }
    return NULL;
}

static _Noreturn void refuse_job(const char *name) {
    Arena arena = {0};
    Nearest nearest = {.typed = arena_copy(&arena, text_of(name))};
    Call call;
    if (call_read(nearest.typed, &call)) {
        const char *job = call.function->finish ? "summary" : "sma";
        fail(STATUS_USAGE, "%s is an aggregate and no job; try: mrtool %s -a %s%s FILE", name, job, name,
             call.function->finish ? " -v COLUMN" : "");
    }
    for (const Job *const *job = all_jobs; *job; job++) {
        nearest_offer(&nearest, text_of((*job)->name));
        if ((*job)->alias) nearest_offer(&nearest, text_of((*job)->alias));
    }
    if (nearest.word.bytes)
        fail(STATUS_USAGE, "there is no job \"%s\"; did you mean %s?", shown(nearest.typed).string,
             nearest.word.bytes);
    fail(STATUS_USAGE, "there is no job \"%s\"; the job comes first, and mrtool --help lists them",
         shown(nearest.typed).string);
}

static _Noreturn void refuse_unknown_option(const Job *job, const char *typed) {
    Text rest = text_of(typed), flag = text_split(&rest, '=');
    Nearest nearest = {.typed = text_after(flag, strspn(typed, "-"))};
    Error ambiguity = {0};
    size_t completions = 0;
    for (const Option *option = options; option->name; option++) {
        if (job && !job_has_option(job, option)) continue;
        nearest_offer(&nearest, text_of(option->name));
        if (typed[1] == '-' && text_starts_with(text_of(option->name), nearest.typed))
            error_append(&ambiguity, "%s--%s", completions++ ? " or " : "", option->name);
    }
    if (completions > 1) fail(STATUS_USAGE, "%s could be %s", shown(flag).string, ambiguity.message);
    if (nearest.word.bytes)
        fail(STATUS_USAGE, "there is no option %s; did you mean --%s?", shown(flag).string,
             nearest.word.bytes);
    fail(STATUS_USAGE, "there is no option %s; mrtool %s --help lists them", shown(flag).string,
         job ? job->name : "JOB");
}

static _Noreturn void refuse_option(const Job *job, int code, const char *typed) {
    const Option *option = option_with_code(optopt);
    if (option && code == ':')
        fail(STATUS_USAGE, "--%s needs an argument, %s: %s", option->name, option->argument, option->help);
    if (option) fail(STATUS_USAGE, "--%s takes no argument", option->name);
    refuse_unknown_option(job, typed);
}

static void apply(Command *command, const Option *option, const char *argument) {
    const Job *job = command->job;
    if (argument && option->letter == 't') refuse_separator_as_column(option, argument);
    if (job && !job_has_option(job, option)) {
        fail(STATUS_USAGE, "%s has no option --%s%s", job->name, option->name,
             option->letter == 'k' ? " (-v chooses the column to sort by)" : "");
    }
    bool needs_job = strcmp(option->name, "help") != 0 && strcmp(option->name, "version") != 0 &&
                     strcmp(option->name, "completions") != 0;
    if (!job && needs_job)
        fail(STATUS_USAGE, "the job comes before its options, as in: mrtool sma -w 3 FILE");
    option_apply(option, command, argument);
    buffer_print(&command->arguments, "--%s%s%s%c", option->name, argument ? "=" : "",
                 argument ? argument : "", '\0');
}

/* The leading - has operands returned in their place, whatever POSIXLY_CORRECT says. */
static void describe_options(Buffer *letters, struct option **long_options, Arena *arena) {
    size_t count = 0;
    while (options[count].name) count++;
    *long_options = arena_allocate_zeroed(arena, count + 1, sizeof **long_options);
    buffer_print(letters, "-:");
    for (size_t i = 0; i < count; i++) {
        (*long_options)[i] =
            (struct option){options[i].name, options[i].argument ? required_argument : no_argument, NULL,
                            code_of(&options[i])};
        if (options[i].letter)
            buffer_print(letters, "%c%s", options[i].letter, options[i].argument ? ":" : "");
    }
}

static void read_options(Command *command, int count, char *const *arguments) {
    Plan *plan = &command->plan;
    Buffer letters = {0};
    struct option *long_options;
    describe_options(&letters, &long_options, &plan->arena);
    optind = 0; /* starts getopt afresh */
    for (int code, at = 1; (code = getopt_long(count, arguments, letters.bytes, long_options, NULL)) != -1;
         at = optind) {
        if (code == OPERAND_CODE)
            ARRAY_PUSH(plan->inputs, optarg);
        else if (code == '?' || code == ':')
            refuse_option(command->job, code, arguments[at]);
        else
            apply(command, option_with_code(code), optarg);
    }
    for (int i = optind; i < count; i++) ARRAY_PUSH(plan->inputs, arguments[i]);
    buffer_print(&command->arguments, "--%c", '\0');
    for (size_t i = 0; i < plan->inputs.count; i++)
        buffer_print(&command->arguments, "%s%c", plan->inputs.items[i], '\0');
    buffer_free(&letters);
}

void command_read(Command *command, int count, char *const *arguments) {
    *command = (Command){.plan.query.precision = PRECISION_DEFAULT};
    bool asks_for_help = count > 1 && strcmp(arguments[1], "help") == 0;
    if (asks_for_help) command->action = ACTION_HELP;
    int job_at = 1 + asks_for_help;
    bool names_job = count > job_at && arguments[job_at][0] != '-';
    if (names_job && !(command->job = find_job(arguments[job_at]))) refuse_job(arguments[job_at]);
    int skipped = asks_for_help + names_job;
    read_options(command, count - skipped, arguments + skipped);
    command->plan.request.words = arguments + skipped;
    command->plan.request.word_count = (size_t)(count - skipped);
    if (command->wants_arguments) command->action = ACTION_ARGUMENTS;
    if (command->action > ACTION_EXPLAIN) return;
    if (!command->job)
        fail(STATUS_USAGE, "name a job, as in: mrtool sma -w 3 FILE (mrtool --help lists them)");
    command_complete(command);
}

void command_free(Command *command) {
    plan_free(&command->plan);
    buffer_free(&command->arguments);
}
