/* Messages on standard error, and the ways in which a run fails.
 *
 * A fault whose report must wait its turn (a bad row found by a thread that runs ahead) is held in a
 * Error. Any other ends the process at once, from any thread, after removing the temporary files. */
#ifndef MRTOOL_BASE_MESSAGE_H
#define MRTOOL_BASE_MESSAGE_H

#include "mrtool/base/text.h"

typedef enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 } Status;

typedef struct {
    Status status; /* STATUS_DONE while there is no error */
    uint64_t line; /* of the input, or 0 */
    char message[2048];
} Error;

/* Returns false, so that a function can end with `return error_set(...)`. */
PRINTF_LIKE(3, 4) bool error_set(Error *error, Status status, const char *format, ...);
PRINTF_LIKE(2, 3) void error_append(Error *error, const char *format, ...);

PRINTF_LIKE(1, 2) void note(const char *format, ...);
PRINTF_LIKE(2, 3) _Noreturn void fail(Status status, const char *format, ...);

/* Puts the file's name, and the error's line if it has one, before its message. */
_Noreturn void fail_in_file(const char *name, const Error *error);

/* Fails with "cannot VERB NAME: " and the meaning of errno. */
_Noreturn void fail_to(const char *verb, const char *name);

/* A user's text made safe for a message: escaped and shortened. Pass `shown(text).string` to a format. */
typedef struct {
    char string[320];
} Shown;

Shown shown(Text text);
Shown shown_name(const char *name); /* with room for a path */

#endif
