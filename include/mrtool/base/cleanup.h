/* What must be undone if the run fails or a signal ends it: temporary outputs, the progress line and
 * children. This is the program's only global state, because a signal handler can reach no other. */
#ifndef MRTOOL_BASE_CLEANUP_H
#define MRTOOL_BASE_CLEANUP_H

#include "mrtool/base/basics.h"

#include <signal.h>
#include <sys/types.h>

/* Catches the signals that end a run, except those that the caller had set to be ignored. */
void cleanup_install(void);

/* Until forgotten, `undo(subject)` runs if the process fails. It may make only async-signal-safe calls. */
void cleanup_remember(void (*undo)(void *subject), void *subject);
void cleanup_forget(const void *subject);

enum { CHILD_LIMIT = 128 };

/* Until forgotten, the child is killed if the process fails. One thread at a time may remember one. */
void cleanup_remember_child(pid_t child);
void cleanup_forget_child(pid_t child);

void cleanup_now(void);

/* The outputs are in place for good, so from now on a signal ends the process with status 0. */
void cleanup_declare_success(void);

/* Holds signals back from this thread, around steps that must not be parted. */
sigset_t signals_hold(void);
void signals_release(const sigset_t *before);

#endif
