/* The progress line. A thread of its own draws it on standard error once a run has lasted a second, so it
 * keeps ticking while the input stalls. Every function accepts NULL, which stands for no line. */
#ifndef MRTOOL_BASE_PROGRESS_H
#define MRTOOL_BASE_PROGRESS_H

#include "mrtool/base/basics.h"

typedef struct Progress Progress;

/* NULL unless standard error is a terminal. */
Progress *progress_start(void);

/* `name` must outlive the line. `total` is in bytes, and 0 if unknown. */
void progress_phase(Progress *progress, const char *name, uint64_t total);
void progress_add(Progress *progress, uint64_t bytes);

/* Erases the line for good and sets `*progress` to NULL. */
void progress_stop(Progress **progress);

void progress_describe(char *out, size_t size, const char *phase, uint64_t done, uint64_t total,
                       double seconds);

#endif
