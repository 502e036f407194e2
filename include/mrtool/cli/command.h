/* From the command line to a checked plan. Bad usage ends the run. */
#ifndef MRTOOL_CLI_COMMAND_H
#define MRTOOL_CLI_COMMAND_H

#include "mrtool/cli/options.h"

/* The command keeps pointers into `arguments`, which are those of main(). */
void command_read(Command *command, int count, char *const *arguments);
void command_free(Command *command);

/* Checks the options against one another, and fills in what follows from them. */
void command_complete(Command *command);

#endif
