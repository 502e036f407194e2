/* What is particular to one operating system. Elsewhere each of these does the nearest that POSIX allows.
 * A function that returns bool leaves the cause of a failure in errno. */
#ifndef MRTOOL_BASE_SYSTEM_H
#define MRTOOL_BASE_SYSTEM_H

#include "mrtool/base/basics.h"

#include <sys/stat.h>

/* A new file in `folder` that has no name, so that nothing is left of it however the process ends; or -1. */
int open_unnamed_file(const char *folder);

/* Lets a pipe hold a whole block. */
void widen_pipe(int descriptor);

/* Has the disk start on what was written so far, so that a later fsync waits less. */
void start_writeback(int descriptor);

/* Swaps two names in one step. Fails with ENOTSUP where the system or the file system cannot. */
bool exchange_names(const char *one, const char *other);

/* Gives an open file or folder the access control lists of `path`, and no others. */
bool copy_access_lists(const char *path, int descriptor);

/* `parent` is the status of the folder that holds `path`. */
bool is_mount_point(const char *path, const struct stat *status, const struct stat *parent);

/* For a child to inherit. */
char **environment(void);

/* The processors that this process may run on. */
size_t allowed_processors(void);

/* The one that this thread is on, or -1. */
int current_processor(void);

/* Moves this thread to another if it is on that one. In a virtual machine, Linux tends to put a thread beside
 * the one that started or woke it, and takes milliseconds to use a processor that is idle. */
void leave_processor(int processor);

/* Sets the C library's allocator up so that freed memory stops counting against the budget. */
void configure_allocator(void);

#define HUGE_PAGE (2 * MEBIBYTE)

void prefer_huge_pages(char *memory, size_t size);

/* Has whole huge pages mapped now, which saves a fault for each small page. */
void populate_pages(char *memory, size_t size);

/* The last `byte` among `size`, or NULL. */
const char *find_last_byte(const char *bytes, char byte, size_t size);

#endif
