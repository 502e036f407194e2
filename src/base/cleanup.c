#include "mrtool/base/cleanup.h"

#include <assert.h>
#include <stdatomic.h>

/* The output, the rejects, the chart and the progress line. */
static struct {
    _Atomic(void *) subject;
    void (*undo)(void *subject);
} duties[4];

void cleanup_remember(void (*undo)(void *subject), void *subject) {
    size_t vacant = 0;
    while (vacant < COUNT_OF(duties) && duties[vacant].subject) vacant++;
    assert(vacant < COUNT_OF(duties));
    duties[vacant].undo = undo;
    duties[vacant].subject = subject;
}

void cleanup_forget(const void *subject) {
    for (size_t i = 0; i < COUNT_OF(duties); i++) {
        if (duties[i].subject == subject) duties[i].subject = NULL;
    }
}

void cleanup_now(void) {
    for (size_t i = 0; i < COUNT_OF(duties); i++) {
        void *subject = duties[i].subject;
        if (subject) duties[i].undo(subject);
    }
}

/* Dying of the signal itself tells the shell why the run ended. */
static void end_by_signal(int number) {
    cleanup_now();
    signal(number, SIG_DFL);
    raise(number);
}

void cleanup_install(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGXCPU};
    struct sigaction catching = {.sa_handler = end_by_signal};
    sigfillset(&catching.sa_mask);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction inherited;
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(endings[i], &catching, NULL);
        }
    }
    /* Past `ulimit -f` a write should fail with a message, like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

sigset_t signals_hold(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

void signals_release(const sigset_t *before) { pthread_sigmask(SIG_SETMASK, before, NULL); }
