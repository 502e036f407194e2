#include "mrtool/base/machine.h"

#include "mrtool/base/files.h"
#include "mrtool/base/system.h"

#include <fcntl.h>
#include <limits.h>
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

/* The first line of a file in a cgroup's folder. */
static Text read_line(Text folder, const char *file, char bytes[64]) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/%s", (int)folder.length, folder.bytes, file);
    Text setting = read_setting(path, bytes, 64);
    return text_split(&setting, '\n');
}

static size_t limit_in(Text folder, const char *file, const char *period_file) {
    char bytes[64];
    Text line = read_line(folder, file, bytes);
    uint64_t amount, period;
    if (!text_to_count(text_split(&line, ' '), INT64_MAX, &amount)) return SIZE_MAX;
    if (period_file) line = read_line(folder, period_file, bytes);
    return text_to_count(line, INT64_MAX, &period) && period ? (amount + period - 1) / period : amount;
}

size_t cgroup_limit(const char *root, const char *group, const char *file, const char *period_file) {
    char path[PATH_MAX];
    size_t least = SIZE_MAX, root_length = strlen(root);
    snprintf(path, sizeof path, "%s%s", root, group);
    for (size_t length = strlen(path); length >= root_length && length > 0; length--) {
        if (path[length] == '/' || path[length] == '\0')
            least = smaller(least, limit_in((Text){path, length}, file, period_file));
    }
    return least;
}

static bool lists_controller(Text list, Text controller) {
    while (list.bytes) {
        if (text_equal(text_split(&list, ','), controller)) return true;
    }
    return false;
}

/* Lines of /proc/self/cgroup read NUMBER:CONTROLLERS:GROUP, with no controllers under cgroup v2. */
static size_t own_limit(const char *controller, const char *file, const char *period_file) {
    char bytes[4096], root[64], group[1024];
    for (Text lines = read_setting("/proc/self/cgroup", bytes, sizeof bytes); lines.length;) {
        Text line = text_split(&lines, '\n');
        text_split(&line, ':');
        if (!lists_controller(text_split(&line, ':'), text_of(controller)) || line.length == 0) continue;
        snprintf(root, sizeof root, "/sys/fs/cgroup/%s", controller);
        snprintf(group, sizeof group, "%.*s", (int)line.length - (line.length == 1), line.bytes);
        return cgroup_limit(root, group, file, period_file);
    }
    return SIZE_MAX;
}

size_t machine_processors(void) {
    size_t quota =
        smaller(own_limit("", "cpu.max", NULL), own_limit("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"));
    return larger(smaller(allowed_processors(), quota), 1);
}

size_t machine_memory(void) {
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0) memory = smaller(memory, (size_t)limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0) memory = smaller(memory, (size_t)limit.rlim_cur);
    memory = smaller(memory, own_limit("", "memory.max", NULL));
    return smaller(memory, own_limit("memory", "memory.limit_in_bytes", NULL));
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
