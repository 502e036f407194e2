#include "mrtool/base/machine.h"

#include "mrtool/base/files.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* A file that cannot be read sets no limit, so it counts as empty. */
static Text read_setting(const char *path, char *bytes, size_t size) {
    size_t length = 0;
    int descriptor = open(path, O_RDONLY);
    if (descriptor >= 0) {
        read_fully(descriptor, bytes, size, &length);
        close(descriptor);
    }
    return (Text){bytes, length};
}

static size_t limit_in(const char *path) {
    char bytes[64];
    Text setting = read_setting(path, bytes, sizeof bytes);
    Text line = text_split(&setting, '\n');
    uint64_t amount, period;
    if (!text_to_count(text_split(&line, ' '), INT64_MAX, &amount)) return SIZE_MAX;
    return text_to_count(line, INT64_MAX, &period) && period ? (amount + period - 1) / period : amount;
}

size_t cgroup_limit(const char *root, const char *group, const char *file) {
    size_t least = SIZE_MAX;
    for (int length = (int)strlen(group); length >= 0; length--) {
        if (group[length] != '/' && group[length] != '\0') continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%.*s/%s", root, length, group, file);
        least = smaller(least, limit_in(path));
    }
    return least;
}

/* Lines of /proc/self/cgroup read NUMBER:CONTROLLERS:GROUP, with no controllers under cgroup v2. */
static size_t own_limit(Text controllers, const char *root, const char *file) {
    char bytes[4096], group[1024];
    for (Text lines = read_setting("/proc/self/cgroup", bytes, sizeof bytes); lines.length;) {
        Text line = text_split(&lines, '\n');
        text_split(&line, ':');
        if (!text_equal(text_split(&line, ':'), controllers) || line.length == 0) continue;
        snprintf(group, sizeof group, "%.*s", (int)line.length - (line.length == 1), line.bytes);
        return cgroup_limit(root, group, file);
    }
    return SIZE_MAX;
}

size_t machine_processors(void) {
    size_t count = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = (size_t)CPU_COUNT(&allowed);
#endif
    return larger(smaller(count, own_limit(TEXT(""), "/sys/fs/cgroup", "cpu.max")), 1);
}

size_t machine_memory(void) {
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0) memory = smaller(memory, limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0) memory = smaller(memory, limit.rlim_cur);
    memory = smaller(memory, own_limit(TEXT(""), "/sys/fs/cgroup", "memory.max"));
    return smaller(memory, own_limit(TEXT("memory"), "/sys/fs/cgroup/memory", "memory.limit_in_bytes"));
}

double machine_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

uint64_t machine_seed(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t timestamp = (uint64_t)now.tv_sec << 30 ^ (uint64_t)now.tv_nsec;
    return mix_words(timestamp ^ 0xa0761d6478bd642fU, (uintptr_t)&now ^ 0xe7037ed1a0b428dbU);
}
