#include "faults.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* The linker sends calls of NAME to __wrap_NAME, and those of __real_NAME to the library. */
#define WRAP(Result, name, parameters, arguments, call, failure)                                             \
    Result __real_##name parameters;                                                                         \
    Result __wrap_##name parameters;                                                                         \
    Result __wrap_##name parameters { return strikes(call) ? (failure) : __real_##name arguments; }

static Fault *armed;

void arm_fault(Fault *fault) { armed = fault; }

static bool strikes(LibraryCall call) {
    if (!armed) return false;
    if (armed->stutters) {
        errno = EINTR;
        return (call == CALL_READ || call == CALL_WRITE || call == CALL_FSYNC) && armed->calls++ % 2;
    }
    if (call != armed->call || armed->calls++ != armed->countdown) return false;
    if (armed->signal) return kill(getpid(), armed->signal) != 0;
    if (armed->cut_file) return truncate(armed->cut_file, 100) != 0;
    errno = call == CALL_WRITE ? ENOSPC : EIO;
    return true;
}

static size_t portion(size_t size) { return armed && armed->stutters ? smaller(size, 7) : size; }

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names
WRAP(void *, malloc, (size_t size), (size), CALL_ALLOCATE, NULL)
WRAP(void *, realloc, (void *memory, size_t size), (memory, size), CALL_ALLOCATE, NULL)
WRAP(void *, aligned_alloc, (size_t unit, size_t size), (unit, size), CALL_ALLOCATE, NULL)
WRAP(ssize_t, read, (int file, void *bytes, size_t size), (file, bytes, portion(size)), CALL_READ, -1)
WRAP(ssize_t, pread, (int file, void *bytes, size_t size, off_t at), (file, bytes, portion(size), at),
     CALL_READ, -1)
WRAP(ssize_t, write, (int file, const void *bytes, size_t size), (file, bytes, portion(size)), CALL_WRITE, -1)
WRAP(ssize_t, pwrite, (int file, const void *bytes, size_t size, off_t at), (file, bytes, portion(size), at),
     CALL_WRITE, -1)
WRAP(int, fsync, (int file), (file), CALL_FSYNC, -1)
WRAP(int, close, (int file), (file), CALL_CLOSE, -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), CALL_RENAME, -1)

bool __real_exchange_names(const char *one, const char *other);
bool __wrap_exchange_names(const char *one, const char *other);

bool __wrap_exchange_names(const char *one, const char *other) {
    if (armed && armed->cannot_exchange) {
        errno = ENOTSUP;
        return false;
    }
    return !strikes(CALL_RENAME) && __real_exchange_names(one, other);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
