/* What the machine allows this process. */
#ifndef MRTOOL_BASE_MACHINE_H
#define MRTOOL_BASE_MACHINE_H

#include "mrtool/base/basics.h"

/* By its affinity mask and its cgroup's quota. */
size_t machine_processors(void);

/* The least of physical memory, its cgroup's limit, `ulimit -v` and `ulimit -d`. */
size_t machine_memory(void);

/* The least number that `file` starts with, in the cgroup folder `root` + `group` and those above it;
 * with a period after it or in `period_file`, their ratio rounded up. SIZE_MAX if none is set. */
size_t cgroup_limit(const char *root, const char *group, const char *file, const char *period_file);

double machine_seconds(void);

/* Differs from run to run, and cannot be foreseen by whoever wrote the input. */
uint64_t machine_seed(void);

#endif
