#include "mrtool/input/decompressor.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *extension;
    char program[8];
} Compression;

static const Compression *compression_of(const char *path) {
    static const Compression compressions[] = {
        {".gz", "gzip"}, {".bz2", "bzip2"}, {".xz", "xz"}, {".zst", "zstd"}};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(compressions); i++) {
        if (text_equal_ignoring_case(text_of(dot), text_of(compressions[i].extension)))
            return &compressions[i];
    }
    return NULL;
}

size_t compressed_extension_length(const char *path) {
    const Compression *compression = compression_of(path);
    return compression ? strlen(compression->extension) : 0;
}

/* Returns 0 or an errno. No signal may come between the start and the note that has the child ended. */
static int spawn(Compression compression, int in, int out, pid_t *process) {
    char flags[] = "-dc";
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) != 0 || posix_spawnattr_init(&attributes) != 0) return ENOMEM;
    sigset_t before = signals_hold();
    int cause = posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
    if (!cause) cause = posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    if (!cause) cause = posix_spawnattr_setsigmask(&attributes, &before);
    if (!cause) cause = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    if (!cause)
        cause = posix_spawnp(process, compression.program, &actions, &attributes,
                             (char *[]){compression.program, flags, NULL}, environment());
    if (!cause) cleanup_remember_child(*process);
    signals_release(&before);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

int decompressor_start(Decompressor *decompressor, const char *path, int file, Error *error) {
    const Compression *compression = compression_of(path);
    int ends[2] = {-1, -1}, cause = pipe(ends) == 0 ? 0 : errno;
    if (!cause) {
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        widen_pipe(ends[0]);
        cause = spawn(*compression, file, ends[1], &decompressor->process);
        close(ends[1]);
    }
    decompressor->program = compression->program;
    if (!cause) return ends[0];
    if (ends[0] >= 0) close(ends[0]);
    decompressor->process = 0;
    error_set(error, STATUS_FAILED, "cannot run %s to decompress it: %s%s", compression->program,
              strerror(cause), cause == ENOENT ? " (install it, or add its folder to PATH)" : "");
    return -1;
}

/* Returns the status from waitpid, or -1. */
static int reap(Decompressor *decompressor) {
    int status = -1;
    cleanup_forget_child(decompressor->process);
    while (waitpid(decompressor->process, &status, 0) < 0 && errno == EINTR) continue;
    decompressor->process = 0;
    return status;
}

void decompressor_finish(Decompressor *decompressor, Error *error) {
    int status = decompressor->process ? reap(decompressor) : 0;
    if (status == 0 || error->status) return;
    if (WIFSIGNALED(status))
        error_set(error, STATUS_FAILED, "%s was ended by signal %d before it had decompressed it",
                  decompressor->program, WTERMSIG(status));
    else
        error_set(
            error, STATUS_FAILED,
            "%s failed on it with status %d (is it damaged, cut off, or still being written? %s -t tests it)",
            decompressor->program, WEXITSTATUS(status), decompressor->program);
}

void decompressor_stop(Decompressor *decompressor) {
    if (!decompressor->process) return;
    kill(decompressor->process, SIGKILL);
    reap(decompressor);
}
