#include "mrtool/cli/help.h"

#include "mrtool/jobs/jobs.h"

static void write_flag(Buffer *out, const Option *option) {
    if (option->letter) buffer_print(out, "-%c, ", option->letter);
    buffer_print(out, "--%s%s%s", option->name, option->argument ? " " : "",
                 option->argument ? option->argument : "");
}

/* The options that most runs need, and those that few jobs have. */
static bool is_described(const Option *option) { return option->group == GROUP_COMMON || option->jobs; }

static void write_described(Buffer *out, const Job *job) {
    enum { HELP_COLUMN = 26 };
    buffer_print(out, "\nOptions:\n");
    for (const Option *option = options; option->name; option++) {
        if (job ? !is_described(option) || !job_has_option(job, option) : option->group != GROUP_COMMON)
            continue;
        size_t start = out->length;
        buffer_print(out, "%s", option->letter ? "  " : "      ");
        write_flag(out, option);
        buffer_print(out, "%*s%s\n", (int)(HELP_COLUMN - smaller(out->length - start, HELP_COLUMN - 1)), "",
                     option->help);
    }
}

static void write_in_brief(Buffer *out, OptionGroup group) {
    enum { LAST_START = 76 };
    static const char *const titles[GROUP_COUNT] = {NULL, "Reading (guessed for each file unless given)",
                                                    "Writing", "Running"};
    buffer_print(out, "%s:\n", titles[group]);
    size_t line = out->length;
    for (const Option *option = options; option->name; option++) {
        if (option->group != group || is_described(option)) continue;
        if (out->length - line > LAST_START) {
            buffer_print(out, "\n");
            line = out->length;
        }
        buffer_print(out, "  ");
        write_flag(out, option);
    }
    buffer_print(out, "\n");
}

static void write_overview(Buffer *out) {
    buffer_print(
        out,
        "Usage: mrtool JOB [OPTION]... [FILE|DIR|-]...\nExact moving averages, summaries and sorts of CSV, "
        "TSV, JSON Lines, access logs and XML.\n\nJobs:\n");
    for (const Job *const *job = all_jobs; *job; job++) {
        buffer_print(out, "  %-16s%s", (*job)->name, (*job)->summary);
        if ((*job)->alias) buffer_print(out, " (also: %s)", (*job)->alias);
        buffer_print(out, "\n");
    }
}

/* The overview has the first example of each of the first jobs. */
static void write_examples(Buffer *out, const Job *job) {
    buffer_print(out, "\nExamples, on the sample files:\n");
    for (size_t i = 0; i < COUNT_OF(job->examples); i++)
        buffer_print(out, "  %s\n", job ? job->examples[i] : all_jobs[i]->examples[0]);
}

void write_help(Buffer *out, const Job *job) {
    if (job)
        buffer_print(out, "Usage: mrtool %s [OPTION]... [FILE|DIR|-]...\n%s\n", job->name, job->description);
    else
        write_overview(out);
    write_examples(out, job);
    write_described(out, job);
    if (job) buffer_print(out, "\n");
    for (OptionGroup group = GROUP_COMMON + 1; job && group < GROUP_COUNT; group++)
        write_in_brief(out, group);
    buffer_print(
        out,
        "\nWith no FILE, or -, it reads standard input. Status: 0 done, 1 bad data or I/O, 2 bad usage.\n%s",
        job ? "The full reference is: man mrtool\n"
            : "mrtool JOB --help lists all of a job's options; man mrtool is the full reference.\n");
}
