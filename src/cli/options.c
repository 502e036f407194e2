#include "mrtool/cli/options.h"

#include "mrtool/cli/arguments.h"
#include "mrtool/input/format.h"
#include "mrtool/input/stream.h"
#include "mrtool/output/atomic_file.h"

#define SETTER(name) static void name(Command *command, const Option *option, const char *argument)

SETTER(set_key) { read_selection(option, argument, ROLE_KEY, command); }
SETTER(set_time) { read_selection(option, argument, ROLE_TIME, command); }
SETTER(set_value) { read_selection(option, argument, ROLE_VALUE, command); }
SETTER(set_kept) { read_selection(option, argument, ROLE_KEEP, command); }
SETTER(add_frames) { read_frames(option, argument, &command->plan); }
SETTER(add_calls) { read_calls(option, argument, &command->plan); }
SETTER(add_condition) { read_condition(option, argument, &command->plan); }
SETTER(set_last) { command->plan.query.last = read_count(option, argument, 1, INT64_MAX); }
SETTER(set_top) { command->plan.query.top = read_count(option, argument, 1, INT64_MAX); }
SETTER(set_splits) { read_splits(option, argument, &command->plan); }
SETTER(set_precision) {
    command->plan.query.precision = (int)read_count(option, argument, 0, PRECISION_LIMIT);
}
SETTER(set_separator) { command->plan.request.options.separator = read_separator(option, argument); }
SETTER(set_skipped_lines) {
    command->plan.request.options.skipped_lines = read_count(option, argument, 0, INT64_MAX);
}
SETTER(set_decimal_mark) {
    command->plan.request.options.decimal_mark = read_choice(option, argument) ? ',' : '.';
}
SETTER(set_date_order) {
    command->plan.request.options.time_notation.order =
        (uint8_t)(ORDER_DAY_FIRST + read_choice(option, argument));
}
SETTER(set_first_year) {
    command->plan.request.options.time_notation.first_year = (uint16_t)read_count(option, argument, 1, 9900);
}
SETTER(set_parts) { command->parts = read_count(option, argument, 1, PART_LIMIT); }
SETTER(set_threads) { command->threads = read_count(option, argument, 1, 4096); }
SETTER(set_memory) { command->memory = read_size(option, argument); }
SETTER(set_stage) { command->plan.query.stage = STAGE_MAP + read_choice(option, argument); }

SETTER(set_form) {
    command->plan.output_kind = (OutputKind)read_choice(option, argument);
    command->has_form = true;
}

SETTER(set_shard) {
    command->shard = read_count(option, argument, 0, INT64_MAX);
    command->has_shard = true;
}

SETTER(set_encoding) {
    if (!encoding_is_known(argument)) refuse_argument(option, argument, "an encoding that `iconv -l` lists");
    command->plan.request.options.encoding = argument;
}

SETTER(set_format) {
    read_choice(option, argument);
    for (const Format *const *format = all_formats; *format; format++) {
        if (text_equal_ignoring_case(text_of(argument), text_of((*format)->name)))
            command->plan.request.options.format = *format;
    }
}

SETTER(set_comment) {
    bool is_none = strcmp(argument, "none") == 0;
    if (!is_none && (strlen(argument) != 1 || *argument <= ' ' || *argument > '~'))
        refuse_argument(option, argument, "one ASCII character, or the word none");
    command->plan.request.options.comment = (char)(is_none ? COMMENT_NONE : *argument);
}

SETTER(set_skipped_last) {
    command->plan.request.options.skipped_last = read_count(option, argument, 0, 10000);
    command->plan.request.options.has_skipped_last = true;
}

SETTER(add_missing) {
    (void)option;
    ARRAY_PUSH(command->plan.request.options.missing,
               arena_copy(&command->plan.arena, text_trimmed(text_of(argument))));
}

/* Without an argument, the number of lines is in the option's `offset`. */
SETTER(set_header) {
    ReadOptions *reading = &command->plan.request.options;
    reading->header_lines = argument ? read_count(option, argument, 1, 100) : option->offset;
    reading->has_no_header = reading->header_lines == 0;
}

/* The action is in the option's `offset`. */
SETTER(set_action) {
    command->action = (Action)option->offset;
    if (argument) read_choice(option, argument);
    command->shell = argument;
}

#define FIELD(path) .offset = offsetof(Command, path)

// clang-format off
const Option options[] = {
    {"window", "LIST", "rows (5,20), spans of time (15m,7d,3mo) or all; default 5",
     .letter = 'w', .jobs = TAKES_WINDOWS, .apply = add_frames},
    {"aggregate", "LIST", "such as mean, sum, min, max, stdev, median, p95",
     .letter = 'a', .jobs = TAKES_AGGREGATES, .apply = add_calls,
     .choices = "count sum mean min max var stdev pvar pstdev median p90 p95 p99 distinct first last wma ema"},
    {"key", "COLUMNS", "the key, by name or position; also :file, or none",
     .letter = 'k', .jobs = FOR_KEYS, .apply = set_key},
    {"time", "COLUMNS", "the time, by name or position; none keeps the input's order",
     .letter = 't', .jobs = FOR_TIMES, .apply = set_time},
    {"value", "COLUMNS", "the value, by name or position (-1 is the last)",
     .letter = 'v', .apply = set_value},
    {"where", "TEST", "keep only rows such as method=GET,HEAD or 'status>=500'",
     .apply = add_condition},
    {"center", NULL, "centre each window on its row",
     .jobs = TAKES_WINDOWS, FIELD(plan.query.is_centered)},
    {"full", NULL, "leave out windows that are not yet full",
     .jobs = TAKES_WINDOWS, FIELD(plan.query.wants_full_frames)},
    {"keep", "COLUMNS", "also print these columns as typed; or all",
     .jobs = TAKES_WINDOWS, .apply = set_kept},
    {"changed", NULL, "print only the rows with a change",
     .jobs = TAKES_CHANGED, FIELD(plan.query.drops_rows_without_results)},
    {"last", "N", "print only the last N rows of each key",
     .jobs = TAKES_LAST, .apply = set_last},
    {"plot", "FILE", "also draw the values and their aggregates, as SVG",
     .jobs = TAKES_WINDOWS, FIELD(plan.plot_file)},
    {"top", "N", "print only the first N rows",
     .jobs = TAKES_RANGES, .apply = set_top},
    {"reverse", NULL, "descend",
     .letter = 'r', .jobs = TAKES_RANGES, FIELD(plan.query.is_reversed)},
    {"unique", NULL, "keep only the first of equal values",
     .letter = 'u', .jobs = TAKES_RANGES, FIELD(plan.query.is_unique)},
    {"precision", "N", "print means and the like with exactly N decimals",
     .letter = 'p', .jobs = TAKES_PRECISION, .apply = set_precision},
    {"output", "FILE", "write FILE, whole or not at all",
     .letter = 'o', FIELD(plan.output_file)},
    {"to", "FORM", "write tsv (the default), csv, jsonl, table or kv",
     .choices = "tsv csv jsonl table kv", .apply = set_form},

    {"delimiter", "CHAR", "the separator: a character, tab or blank",
     .letter = 'd', .group = GROUP_READING, .choices = "tab blank", .apply = set_separator},
    {"header", NULL, "the first line names the columns",
     .group = GROUP_READING, .apply = set_header, .offset = 1},
    {"header-lines", "N", "the first N lines do",
     .group = GROUP_READING, .apply = set_header},
    {"no-header", NULL, "no line names the columns",
     .group = GROUP_READING, .apply = set_header},
    {"skip-lines", "N", "pass over the first N lines of each file",
     .group = GROUP_READING, .apply = set_skipped_lines},
    {"skip-last", "N", "pass over the last N lines, such as a total",
     .group = GROUP_READING, .apply = set_skipped_last},
    {"comment", "CHAR", "lines that start with CHAR are comments; or none",
     .group = GROUP_READING, .choices = "none", .apply = set_comment},
    {"no-quotes", NULL, "read quotes as plain text",
     .group = GROUP_READING, FIELD(plan.request.options.ignores_quotes)},
    {"ragged", NULL, "allow rows of any width",
     .group = GROUP_READING, FIELD(plan.request.options.is_ragged)},
    {"decimal", "MARK", "the decimal mark: a point or a comma",
     .group = GROUP_READING, .choices = ". ,", .apply = set_decimal_mark},
    {"date-order", "ORDER", "read 02/03/24 as dmy, mdy or ymd",
     .group = GROUP_READING, .choices = "dmy mdy ymd", .apply = set_date_order},
    {"first-year", "YEAR", "the first of the hundred years that two digits stand for",
     .group = GROUP_READING, .apply = set_first_year},
    {"missing", "TEXT", "one more spelling of a missing value; may be repeated",
     .group = GROUP_READING, .apply = add_missing},
    {"encoding", "NAME", "convert the input from this encoding to UTF-8",
     .group = GROUP_READING, .apply = set_encoding},
    {"from", "FORMAT", "the input is text, jsonl, access or xml",
     .group = GROUP_READING, .choices = "text jsonl access xml", .apply = set_format},
    {"element", "NAME", "the XML element that is a record; default row",
     .group = GROUP_READING, FIELD(plan.request.options.element)},
    {"skip-bad", NULL, "skip bad rows and count them",
     .group = GROUP_READING, FIELD(plan.request.options.skips_bad_rows)},
    {"rejects", "FILE", "skip bad rows and keep them in FILE",
     .group = GROUP_READING, FIELD(plan.rejects_file)},
    {"fail-empty", NULL, "fail if the input has no usable record",
     .group = GROUP_READING, FIELD(plan.fails_if_empty)},
    {"explain", NULL, "print the flags that pin each file's layout, and stop",
     .group = GROUP_READING, .apply = set_action, .offset = ACTION_EXPLAIN},

    {"print-header", NULL, "start with a line of column names",
     .letter = 'H', .group = GROUP_WRITING, FIELD(plan.wants_header)},
    {"verbatim", NULL, "in CSV, leave cells that look like formulas unguarded",
     .group = GROUP_WRITING, FIELD(plan.is_verbatim)},
    {"out-dir", "DIR", "write part files and _SUCCESS into DIR, whole or not at all",
     .group = GROUP_WRITING, FIELD(plan.output_folder)},
    {"overwrite", NULL, "let --out-dir replace an earlier output",
     .group = GROUP_WRITING, FIELD(plan.may_overwrite)},
    {"parts", "N", "write N parts: by the key's hash, or in even ranges",
     .group = GROUP_WRITING, .apply = set_parts},
    {"splits", "LIST", "end a part at each of these values",
     .group = GROUP_WRITING, .jobs = TAKES_RANGES, .apply = set_splits},
    {"by-prefix", "FILE", "part keys by the lines of PREFIX PART in FILE",
     .group = GROUP_WRITING, .jobs = FOR_KEYS, FIELD(prefix_file)},
    {"by-carrier", NULL, "part phone numbers by the classic prefixes",
     .group = GROUP_WRITING, .jobs = TAKES_CARRIERS, FIELD(by_carrier)},

    {"threads", "N", "use up to N threads; default: the processors allowed",
     .letter = 'j', .group = GROUP_RUNNING, .apply = set_threads},
    {"memory", "SIZE", "stay near SIZE (64M, 2G) and spill the rest to disk",
     .group = GROUP_RUNNING, .apply = set_memory},
    {"temp-dir", "DIR", "spill into DIR; default: TMPDIR, else /var/tmp",
     .group = GROUP_RUNNING, FIELD(plan.query.temporary_folder)},
    {"quiet", NULL, "print no notes and no progress",
     .letter = 'q', .group = GROUP_RUNNING, FIELD(plan.is_quiet)},
    {"stats", NULL, "end with counts and the time taken",
     .group = GROUP_RUNNING, FIELD(plan.wants_stats)},
    {"no-progress", NULL, "show no progress line",
     .group = GROUP_RUNNING, FIELD(plan.hides_progress)},
    {"stage", "STAGE", "run one stage on a cluster: map, combine or reduce",
     .group = GROUP_RUNNING, .choices = "map combine reduce", .apply = set_stage},
    {"shard", "N", "the number of this map's input, which orders ties",
     .group = GROUP_RUNNING, .apply = set_shard},
    {"layout-from", "FILE", "the input is a split of a file that starts as FILE does",
     .group = GROUP_RUNNING, FIELD(plan.request.options.layout_from)},
    {"last-split", NULL, "the split ends where its file does",
     .group = GROUP_RUNNING, FIELD(is_last_split)},
    {"print-arguments", NULL, "check the options and print them in full, for a program that passes them on",
     .group = GROUP_RUNNING, FIELD(wants_arguments)},
    {"completions", "SHELL", "print the completions for bash, zsh or fish",
     .group = GROUP_RUNNING, .choices = "bash zsh fish", .apply = set_action, .offset = ACTION_COMPLETIONS},
    {"help", NULL, "print this help",
     .letter = 'h', .group = GROUP_RUNNING, .apply = set_action, .offset = ACTION_HELP},
    {"version", NULL, "print the version",
     .group = GROUP_RUNNING, .apply = set_action, .offset = ACTION_VERSION},
    {.name = NULL},
};
// clang-format on

bool job_has_option(const Job *job, const Option *option) {
    unsigned traits = job->options | (job->roles.needs[ROLE_KEY] ? FOR_KEYS : 0U) |
                      (job->roles.needs[ROLE_TIME] ? FOR_TIMES : 0U);
    return option->jobs == 0 || (option->jobs & traits);
}

void option_apply(const Option *option, Command *command, const char *argument) {
    if (option->apply) {
        option->apply(command, option, argument);
    } else if (!option->argument) {
        memcpy((char *)command + option->offset, &(bool){true}, sizeof(bool));
    } else {
        if (*argument == '\0') refuse_argument(option, argument, "a name");
        memcpy((char *)command + option->offset, &argument, sizeof argument);
    }
}
