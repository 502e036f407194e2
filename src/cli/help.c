#include "mrtool/cli/help.h"

#include "mrtool/jobs/jobs.h"

static void write_option(Buffer *out, const Option *option) {
    enum { HELP_COLUMN = 26 };
    size_t start = out->length;
    if (option->letter)
        buffer_print(out, "  -%c, ", option->letter);
    else
        buffer_print(out, "      ");
    buffer_print(out, "--%s %s", option->name, option->argument ? option->argument : "");
    buffer_print(out, "%*s%s\n", (int)(HELP_COLUMN - smaller(out->length - start, HELP_COLUMN - 1)), "",
                 option->help);
}

static void write_group(Buffer *out, const Job *job, OptionGroup group) {
    static const char *const titles[GROUP_COUNT] = {
        "Most runs need only these", "Reading (guessed for each file unless given)", "Writing", "Running"};
    buffer_print(out, "\n%s:\n", titles[group]);
    for (const Option *option = options; option->name; option++) {
        if (option->group == group && (!job || job_has_option(job, option))) write_option(out, option);
    }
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
    write_group(out, job, GROUP_COMMON);
    write_examples(out, job);
    for (OptionGroup group = GROUP_COMMON + 1; job && group < GROUP_COUNT; group++)
        write_group(out, job, group);
    buffer_print(
        out,
        "\nWith no FILE, or -, it reads standard input. Status: 0 done, 1 bad data or I/O, 2 bad usage.\n%s",
        job ? "The full reference is: man mrtool\n"
            : "mrtool JOB --help lists all of a job's options; man mrtool is the full reference.\n");
}
