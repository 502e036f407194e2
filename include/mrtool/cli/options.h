/* The one table of options, from which parsing, --help and the completions are all made. */
#ifndef MRTOOL_CLI_OPTIONS_H
#define MRTOOL_CLI_OPTIONS_H

#include "mrtool/jobs/jobs.h"

typedef enum {
    ACTION_RUN,
    ACTION_EXPLAIN,
    ACTION_HELP,
    ACTION_VERSION,
    ACTION_COMPLETIONS,
    ACTION_ARGUMENTS
} Action;

/* A command line as it is being read: the plan, and the options that bear on one another. */
typedef struct {
    const Job *job;
    Plan plan;
    Action action;
    const char *shell; /* for ACTION_COMPLETIONS */
    size_t memory, threads, parts;
    const char *prefix_file;
    uint64_t shard;
    bool by_carrier, has_form, has_shard, is_last_split, wants_arguments;
    Buffer arguments; /* each option in full and then the operands, for --print-arguments */
} Command;

typedef enum { GROUP_COMMON, GROUP_READING, GROUP_WRITING, GROUP_RUNNING, GROUP_COUNT } OptionGroup;

/* Which jobs have an option, besides those that JobOptions name. */
enum { FOR_KEYS = 1 << 8, FOR_TIMES = 1 << 9 };

typedef struct Option Option;

struct Option {
    const char *name;
    const char *argument; /* its name in the help, or NULL; FILE and DIR are completed as such */
    const char *help;
    const char *choices; /* the argument's words, between blanks, or NULL */
    /* Stores the argument, or ends the run if it is bad. If NULL, the field at `offset` in the Command is
     * set: to true, or to the argument. */
    void (*apply)(Command *command, const Option *option, const char *argument);
    size_t offset;
    OptionGroup group;
    unsigned jobs; /* 0 for all */
    char letter;
};

/* Ends with an option that has no name. */
extern const Option options[];

bool job_has_option(const Job *job, const Option *option);
void option_apply(const Option *option, Command *command, const char *argument);

#endif
