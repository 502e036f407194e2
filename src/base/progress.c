#include "mrtool/base/progress.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/base/files.h"
#include "mrtool/base/machine.h"
#include "mrtool/base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

struct Progress {
    pthread_t thread;
    atomic_bool drawn;
    _Atomic uint64_t done;
    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t stopped;
    bool stopping;
    const char *phase;
    uint64_t total;
    double phase_start;
};

void progress_describe(char *out, size_t size, const char *phase, uint64_t done, uint64_t total,
                       double seconds) {
    double megabytes = (double)done / 1e6;
    char outlook[64] = "";
    if (total && done && done <= total) {
        double share = (double)done / (double)total;
        unsigned long left = (unsigned long)(seconds / share - seconds + 0.5);
        snprintf(outlook, sizeof outlook, ", %d%%, %lu:%02lu left", (int)(100 * share), left / 60, left % 60);
    }
    snprintf(out, size, "mrtool: %s %.1f MB, %.1f MB/s%s", phase, megabytes,
             seconds > 0 ? megabytes / seconds : 0, outlook);
}

/* A line that wrapped could not be erased. */
static size_t terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

static void draw(Progress *progress) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground >= 0 && foreground != getpgrp()) return;
    char line[160];
    progress_describe(line, smaller(sizeof line, terminal_columns()), progress->phase, progress->done,
                      progress->total, machine_seconds() - progress->phase_start);
    flockfile(stderr);
    progress->drawn = true;
    fprintf(stderr, ERASE_LINE "%s", line);
    funlockfile(stderr);
}

static void erase(void *subject) {
    Progress *progress = subject;
    if (progress->drawn) write_fully(STDERR_FILENO, TEXT(ERASE_LINE));
}

static struct timespec after_milliseconds(long milliseconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    long nanoseconds = time.tv_nsec + milliseconds * 1000000;
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static void *tick(void *argument) {
    Progress *progress = argument;
    pthread_mutex_lock(&progress->lock);
    for (struct timespec next = after_milliseconds(1000); !progress->stopping;) {
        if (pthread_cond_timedwait(&progress->stopped, &progress->lock, &next) == 0) continue;
        draw(progress);
        next = after_milliseconds(200);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

Progress *progress_start(void) {
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0)) return NULL;
    Progress *progress = allocate(sizeof *progress);
    *progress =
        (Progress){.lock = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER, .phase = ""};
    sigset_t before = signals_hold();
    bool started = pthread_create(&progress->thread, NULL, tick, progress) == 0;
    signals_release(&before);
    if (!started) {
        free(progress);
        return NULL;
    }
    cleanup_remember(erase, progress);
    return progress;
}

void progress_phase(Progress *progress, const char *name, uint64_t total) {
    if (!progress) return;
    pthread_mutex_lock(&progress->lock);
    progress->phase = name;
    progress->total = total;
    progress->done = 0;
    progress->phase_start = machine_seconds();
    pthread_mutex_unlock(&progress->lock);
}

void progress_add(Progress *progress, uint64_t bytes) {
    if (progress) progress->done += bytes;
}

void progress_stop(Progress **progress) {
    Progress *stopping = *progress;
    if (!stopping) return;
    pthread_mutex_lock(&stopping->lock);
    stopping->stopping = true;
    pthread_cond_signal(&stopping->stopped);
    pthread_mutex_unlock(&stopping->lock);
    pthread_join(stopping->thread, NULL);
    erase(stopping);
    cleanup_forget(stopping);
    free(stopping);
    *progress = NULL;
}
