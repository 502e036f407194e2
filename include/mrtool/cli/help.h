/* What mrtool says of itself. */
#ifndef MRTOOL_CLI_HELP_H
#define MRTOOL_CLI_HELP_H

#include "mrtool/cli/options.h"

/* `job` is NULL for the help of the whole tool. */
void write_help(Buffer *out, const Job *job);

/* `shell` is bash, zsh or fish. */
void write_completions(Buffer *out, const char *shell);

#endif
