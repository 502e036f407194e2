#include "mrtool/base/files.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

/* A parent may have left a shared pipe or terminal non-blocking. */
static bool may_retry(int descriptor, short readiness) {
    if (errno != EAGAIN) return errno == EINTR;
    struct pollfd waiting = {.fd = descriptor, .events = readiness};
    return poll(&waiting, 1, -1) >= 0 || errno == EINTR;
}

/* A negative `offset` reads at the file's own position. */
static bool read_all(int descriptor, char *bytes, size_t size, off_t offset, size_t *count) {
    for (size_t done = 0; done < size;) {
        ssize_t got = offset < 0 ? read(descriptor, bytes + done, size - done)
                                 : pread(descriptor, bytes + done, size - done, offset + (off_t)done);
        if (got == 0) break;
        if (got < 0 && may_retry(descriptor, POLLIN)) continue;
        if (got < 0) return false;
        done += (size_t)got;
        *count += (size_t)got;
    }
    return true;
}

bool read_fully(int descriptor, char *bytes, size_t size, size_t *count) {
    return read_all(descriptor, bytes, size, -1, count);
}

bool read_fully_at(int descriptor, char *bytes, size_t size, uint64_t offset, size_t *count) {
    return read_all(descriptor, bytes, size, (off_t)offset, count);
}

/* A negative `offset` writes at the file's own position. */
static bool write_all(int descriptor, Text text, off_t offset) {
    while (text.length) {
        ssize_t put = offset < 0 ? write(descriptor, text.bytes, text.length)
                                 : pwrite(descriptor, text.bytes, text.length, offset);
        if (put < 0 && may_retry(descriptor, POLLOUT)) continue;
        if (put < 0) return false;
        text = text_after(text, (size_t)put);
        if (offset >= 0) offset += put;
    }
    return true;
}

bool write_fully(int descriptor, Text text) { return write_all(descriptor, text, -1); }

bool write_fully_at(int descriptor, Text text, uint64_t offset) {
    return write_all(descriptor, text, (off_t)offset);
}

void write_or_fail(int descriptor, Text text, const char *name) {
    if (write_fully(descriptor, text)) return;
    if (errno != EPIPE) fail_to("write", name);
    cleanup_now();
    _exit(STATUS_FAILED);
}

void occupy_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        int wrong_way = stream == STDIN_FILENO ? O_WRONLY : O_RDONLY;
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", wrong_way) < 0) fail_to("open", "/dev/null");
    }
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
