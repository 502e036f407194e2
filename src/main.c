/* mrtool: classic MapReduce jobs on one machine. Any failure ends the process where it is found. */

#include "mrtool/base/cleanup.h"
#include "mrtool/base/files.h"
#include "mrtool/base/system.h"
#include "mrtool/cli/command.h"
#include "mrtool/cli/help.h"
#include "mrtool/plan/plan.h"

#include <unistd.h>

static void describe(const Command *command) {
    Buffer text = {0};
    if (command->action == ACTION_HELP)
        write_help(&text, command->job);
    else if (command->action == ACTION_COMPLETIONS)
        write_completions(&text, command->shell);
    else if (command->action == ACTION_ARGUMENTS)
        buffer_append(&text, buffer_text(&command->arguments));
    else
        buffer_print(&text, "mrtool " MRTOOL_VERSION "\n");
    write_or_fail(STDOUT_FILENO, buffer_text(&text), "standard output");
    buffer_free(&text);
}

int main(int count, char **arguments) {
    occupy_standard_streams();
    configure_allocator();
    cleanup_install();
    Command command;
    command_read(&command, count, arguments);
    if (command.action == ACTION_RUN)
        plan_run(&command.plan);
    else if (command.action == ACTION_EXPLAIN)
        plan_explain(&command.plan);
    else
        describe(&command);
    command_free(&command);
    return STATUS_DONE;
}
