#include "mrtool/base/system.h"

#include "mrtool/base/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

void configure_allocator(void) {
#ifdef __GLIBC__
    /* By default glibc keeps freed blocks of up to 32 MiB, and reserves 64 MiB of addresses a thread. */
    mallopt(M_MMAP_THRESHOLD, (int)(256 * KIBIBYTE));
    mallopt(M_TRIM_THRESHOLD, (int)(2 * MEBIBYTE));
    mallopt(M_ARENA_MAX, 1);
#endif
}

int open_unnamed_file(const char *folder) {
#ifdef O_TMPFILE
    int unnamed = open(folder, O_TMPFILE | O_RDWR | O_EXCL, 0600);
    if (unnamed >= 0 || (errno != EOPNOTSUPP && errno != EISDIR)) return unnamed;
#endif
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/mrtool-XXXXXX", folder);
    int descriptor = mkstemp(path);
    return descriptor >= 0 && unlink(path) == 0 ? descriptor : -1;
}

bool is_mount_point(const char *path, const struct stat *status, const struct stat *parent) {
#ifdef STATX_ATTR_MOUNT_ROOT
    /* Devices do not tell a bind mount within one file system, and differ within an overlay. */
    struct statx more;
    if (statx(AT_FDCWD, path, 0, 0, &more) == 0 && (more.stx_attributes_mask & STATX_ATTR_MOUNT_ROOT))
        return more.stx_attributes & STATX_ATTR_MOUNT_ROOT;
#endif
    (void)path;
    return S_ISDIR(status->st_mode) && status->st_dev != parent->st_dev;
}

#ifdef __linux__

#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

void widen_pipe(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, (int)MEBIBYTE); }

void start_writeback(int descriptor) { sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE); }

bool exchange_names(const char *one, const char *other) {
    const unsigned rename_exchange = 2; /* musl has neither renameat2() nor its flags */
    if (syscall(SYS_renameat2, AT_FDCWD, one, AT_FDCWD, other, rename_exchange) == 0) return true;
    if (errno == EINVAL || errno == ENOSYS) errno = ENOTSUP;
    return false;
}

static bool is_absent_attribute(void) { return errno == ENODATA || errno == ENOTSUP; }

static bool copy_attribute(const char *path, int descriptor, const char *name) {
    char value[64 * KIBIBYTE]; /* the kernel's limit */
    ssize_t size = getxattr(path, name, value, sizeof value);
    if (size >= 0) return fsetxattr(descriptor, name, value, (size_t)size, 0) == 0;
    if (!is_absent_attribute()) return false;
    return fgetxattr(descriptor, name, NULL, 0) < 0 || fremovexattr(descriptor, name) == 0;
}

bool copy_access_lists(const char *path, int descriptor) {
    return copy_attribute(path, descriptor, "system.posix_acl_access") &&
           copy_attribute(path, descriptor, "system.posix_acl_default") &&
           copy_attribute(path, descriptor, "system.nfs4_acl");
}

size_t allowed_processors(void) {
    cpu_set_t allowed;
    return (size_t)(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                        : sysconf(_SC_NPROCESSORS_ONLN));
}

int current_processor(void) { return sched_getcpu(); }

void leave_processor(int processor) {
    cpu_set_t allowed, others;
    if (processor < 0 || sched_getcpu() != processor || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    others = allowed;
    CPU_CLR((size_t)processor, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
}

void prefer_huge_pages(char *memory, size_t size) { madvise(memory, size, MADV_HUGEPAGE); }

/* A huge page is quicker to get than its small pages, except in a virtual machine that must ask its host for
 * it. One that takes longer than they would turns huge pages off. */
void populate_pages(char *memory, size_t size) {
    const double patience_seconds = 1.5e-3;
    const int populate_write = 23; /* older headers lack MADV_POPULATE_WRITE, and older kernels refuse it */
    const size_t step = HUGE_PAGE / 8; /* during each, no other thread can map memory */
    for (char *page = memory; page < memory + size; page += HUGE_PAGE) {
        double start = machine_seconds();
        for (size_t at = 0; at < HUGE_PAGE; at += step) madvise(page + at, step, populate_write);
        if (machine_seconds() - start > patience_seconds) prctl(PR_SET_THP_DISABLE, 1L, 0L, 0L, 0L);
    }
}

const char *find_last_byte(const char *bytes, char byte, size_t size) { return memrchr(bytes, byte, size); }

#else

void widen_pipe(int descriptor) { (void)descriptor; }

void start_writeback(int descriptor) { (void)descriptor; }

bool exchange_names(const char *one, const char *other) {
    (void)one, (void)other;
    errno = ENOTSUP;
    return false;
}

bool copy_access_lists(const char *path, int descriptor) {
    (void)path, (void)descriptor;
    return true;
}

size_t allowed_processors(void) { return (size_t)sysconf(_SC_NPROCESSORS_ONLN); }

int current_processor(void) { return -1; }
void leave_processor(int processor) { (void)processor; }
void prefer_huge_pages(char *memory, size_t size) { (void)memory, (void)size; }
void populate_pages(char *memory, size_t size) { (void)memory, (void)size; }

const char *find_last_byte(const char *bytes, char byte, size_t size) {
    while (size && bytes[size - 1] != byte) size--;
    return size ? bytes + size - 1 : NULL;
}

#endif

#ifndef __linux__
extern char **environ;
#endif

char **environment(void) { return environ; }
