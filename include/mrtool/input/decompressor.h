/* Decompressor: the program that a compressed file is read through. */
#ifndef MRTOOL_INPUT_DECOMPRESSOR_H
#define MRTOOL_INPUT_DECOMPRESSOR_H

#include "mrtool/base/message.h"
#include "mrtool/base/text.h"

#include <sys/types.h>

typedef struct {
    const char *program;
    pid_t process; /* 0 unless it runs */
} Decompressor;

/* The length of the .gz, .bz2, .xz or .zst that ends the path, or 0. */
size_t compressed_extension_length(const char *path);

/* Starts the program for `path` on the open file. Returns the pipe that it writes to, or -1 with an error.
 * One thread at a time may call this, or a child could inherit another's pipe. */
int decompressor_start(Decompressor *decompressor, const char *path, int file, Error *error);

/* Waits for the program, after all that it wrote has been read. Sets the error if it failed. */
void decompressor_finish(Decompressor *decompressor, Error *error);

/* Ends the program if it still runs. */
void decompressor_stop(Decompressor *decompressor);

#endif
