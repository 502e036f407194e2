/* AtomicFile: a file or a folder of parts that appears whole or not at all.
 *
 * It is written under a hidden name beside its target. Publishing swaps the two, so until
 * atomic_file_keep() a failure or a signal can still swap them back, and several outputs stand or fall
 * together. Devices, pipes and standard output are simply written. Every failure here ends the run.
 *
 * Call order: open, write (for a folder: atomic_file_start_part, write, ...), close, publish, keep. */
#ifndef MRTOOL_OUTPUT_ATOMIC_FILE_H
#define MRTOOL_OUTPUT_ATOMIC_FILE_H

#include "mrtool/base/buffer.h"

#include <stdatomic.h>

enum { PART_LIMIT = 10000 };

typedef enum { NOT_PUBLISHED, PUBLISHED_BY_SWAP, PUBLISHED_AS_NEW, PUBLISHED_FOR_GOOD } Publication;

typedef struct {
    const char *name; /* for messages */
    int descriptor;   /* of the file, or of the current part; -1 when closed */
    bool is_folder;
    int folder;         /* its descriptor, while parts are being added */
    Buffer target;      /* the name with its symbolic links followed */
    Buffer temporary;   /* empty if the target is written directly */
    bool replaces;      /* the target was there, and is not an empty folder */
    uint64_t unflushed; /* bytes written since the disk was last set to work */
    atomic_size_t part_count;
    _Atomic Publication publication;
} AtomicFile;

/* A `name` of NULL or "-" is standard output. The file must not move while it is open. */
void atomic_file_open_file(AtomicFile *file, const char *name);

/* Refuses a folder that is not empty, unless `may_overwrite` and it holds only an earlier output. */
void atomic_file_open_folder(AtomicFile *file, const char *name, bool may_overwrite);

/* Closes the current part, and opens the next. */
void atomic_file_start_part(AtomicFile *file);

void atomic_file_write(AtomicFile *file, Text text);

/* For lines of the input: on a terminal their controls are escaped. */
void atomic_file_write_lines(AtomicFile *file, Text lines);

/* Gets everything onto the disk. */
void atomic_file_close(AtomicFile *file);

/* Signals must be held during these two. */
void atomic_file_publish(AtomicFile *file);
void atomic_file_keep(AtomicFile *file);

#endif
