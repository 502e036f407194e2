/* Reading options' arguments. A bad one ends the run as bad usage. */
#ifndef MRTOOL_CLI_ARGUMENTS_H
#define MRTOOL_CLI_ARGUMENTS_H

#include "mrtool/cli/options.h"

/* Ends the run, saying that the option wants `wanted` and not what it got. */
_Noreturn void refuse_argument(const Option *option, const char *argument, const char *wanted);

uint64_t read_count(const Option *option, const char *argument, uint64_t least, uint64_t most);

/* The argument's place among the option's choices. */
unsigned read_choice(const Option *option, const char *argument);

/* 64M, 2G */
size_t read_size(const Option *option, const char *argument);

char read_separator(const Option *option, const char *argument);

/* Catches -t, as typed for sort. */
void refuse_separator_as_column(const Option *option, const char *argument);
void read_selection(const Option *option, const char *argument, Role role, Command *command);
void read_frames(const Option *option, const char *argument, Plan *plan);
void read_calls(const Option *option, const char *argument, Plan *plan);
void read_condition(const Option *option, const char *argument, Plan *plan);
void read_splits(const Option *option, const char *argument, Plan *plan);

#endif
