/* The files that a command line stands for. */
#ifndef MRTOOL_INPUT_PATHS_H
#define MRTOOL_INPUT_PATHS_H

#include "mrtool/base/arena.h"
#include "mrtool/base/memory.h"

typedef struct {
    ARRAY(const char *) list; /* "-" is standard input */
    uint64_t *sizes;          /* UINT64_MAX unless it is a regular file */
    uint64_t total_size;      /* 0 unless every one is a regular file */
    Arena arena;
} Paths;

/* Opens folders, and ends the run if a file is not there. No arguments stand for standard input. */
void paths_expand(Paths *paths, const char *const *arguments, size_t count);
void paths_free(Paths *paths);

static inline bool is_standard_stream(const char *path) { return strcmp(path, "-") == 0; }

bool paths_read_terminal(const Paths *paths);

#endif
