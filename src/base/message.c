#include "mrtool/base/message.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

bool error_set(Error *error, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

void error_append(Error *error, const char *format, ...) {
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

PRINTF_LIKE(1, 0) static void say(const char *format, va_list arguments) {
    char line[4096];
    vsnprintf(line, sizeof line, format, arguments);
    fprintf(stderr, "mrtool: %s\n", line);
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fail(Status status, const char *format, ...) {
    /* Never unlocked: a second failing thread, or the progress line, must not follow this message. */
    flockfile(stderr);
    cleanup_now();
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    _exit((int)status);
}

void fail_in_file(const char *name, const Error *error) {
    if (error->line)
        fail(error->status, "%s:%" PRIu64 ": %s", shown_name(name).string, error->line, error->message);
    fail(error->status, "%s: %s", shown_name(name).string, error->message);
}

void fail_to(const char *verb, const char *name) {
    const char *cause = strerror(errno);
    fail(STATUS_FAILED, "cannot %s %s: %s", verb, shown_name(name).string, cause);
}

static Shown shortened(Text text, size_t most) {
    Shown result;
    char *out = result.string;
    while (text.length && out < result.string + most) out = utf8_escape_next(out, &text);
    memcpy(out, text.length ? "..." : "\0\0\0", 4);
    return result;
}

Shown shown(Text text) { return shortened(text, 60); }
Shown shown_name(const char *name) { return shortened(text_of(name), 300); }
