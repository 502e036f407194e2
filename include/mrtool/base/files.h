/* The POSIX file calls, made whole: short transfers and interruptions are retried here and nowhere else.
 * A function that returns bool leaves the cause of a failure in errno. */
#ifndef MRTOOL_BASE_FILES_H
#define MRTOOL_BASE_FILES_H

#include "mrtool/base/text.h"

#include <sys/types.h>

/* Reads until `size` bytes have come or the file ends. Adds what came to `*count`, even on failure. */
bool read_fully(int descriptor, char *bytes, size_t size, size_t *count);
bool read_fully_at(int descriptor, char *bytes, size_t size, uint64_t offset, size_t *count);
bool write_fully(int descriptor, Text text);
bool write_fully_at(int descriptor, Text text, uint64_t offset);

/* Ends the run if the write fails: silently if the reader of a pipe has gone, else with a message. */
void write_or_fail(int descriptor, Text text, const char *name);

/* Keeps a file opened later from taking the place of a closed standard stream, which goes on failing. */
void occupy_standard_streams(void);

/* What follows the last slash. */
const char *base_name(const char *path);

#endif
