#include "mrtool/base/cleanup.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

/* The output, the rejects, the chart and the progress line. */
static struct {
    _Atomic(void *) subject;
    void (*undo)(void *subject);
} duties[4];

static _Atomic pid_t children[CHILD_LIMIT];

static atomic_bool has_succeeded;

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

static void replace_child(pid_t old, pid_t replacement) {
    for (size_t i = 0; i < CHILD_LIMIT; i++) {
        if (atomic_compare_exchange_strong(&children[i], &(pid_t){old}, replacement)) return;
    }
}

void cleanup_remember_child(pid_t child) { replace_child(0, child); }
void cleanup_forget_child(pid_t child) { replace_child(child, 0); }

void cleanup_now(void) {
    for (size_t i = 0; i < CHILD_LIMIT; i++) {
        pid_t child = atomic_exchange(&children[i], 0);
        if (child && kill(child, SIGKILL) == 0) waitpid(child, NULL, 0);
    }
    for (size_t i = 0; i < COUNT_OF(duties); i++) {
        void *subject = duties[i].subject;
        if (subject) duties[i].undo(subject);
    }
}

void cleanup_declare_success(void) { has_succeeded = true; }

/* Dying of the signal itself tells the shell why the run ended. */
static void end_by_signal(int number) {
    if (has_succeeded) _exit(0);
    cleanup_now();
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signal(int number) {
    struct sigaction catching = {.sa_handler = end_by_signal}, inherited;
    sigfillset(&catching.sa_mask);
    if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
        sigaction(number, &catching, NULL);
}

void cleanup_install(void) {
    /* Those whose default action in POSIX ends the process. */
    static const int endings[] = {SIGABRT, SIGALRM, SIGBUS,  SIGFPE,  SIGHUP,    SIGILL,
                                  SIGINT,  SIGPIPE, SIGPROF, SIGQUIT, SIGSEGV,   SIGSYS,
                                  SIGTERM, SIGTRAP, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(endings); i++) catch_signal(endings[i]);
#ifdef SIGRTMIN
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) catch_signal(number);
#endif
#if defined(SIGPOLL) && defined(SIGPWR)
    catch_signal(SIGPOLL);
    catch_signal(SIGPWR);
#endif
    /* Past `ulimit -f` a write should fail with a message, like any other. */
    signal(SIGXFSZ, SIG_IGN);
    /* If the caller had it ignored, a child's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
}

sigset_t signals_hold(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

void signals_release(const sigset_t *before) { pthread_sigmask(SIG_SETMASK, before, NULL); }
