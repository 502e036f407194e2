#include "mrtool/base/turns.h"

#include "mrtool/base/machine.h"

#include <sched.h>

/* Spinning wastes a processor, but most waits are over sooner than a sleeping thread wakes. */
static const double SPIN_SECONDS = 100e-6;

void turns_await(Turns *turns, uint64_t count) {
    if (turns->passed >= count) return;
    for (double start = machine_seconds(); machine_seconds() - start < SPIN_SECONDS; sched_yield()) {
        if (turns->passed >= count) return;
    }
    pthread_mutex_lock(&turns->lock);
    while (turns->passed < count) pthread_cond_wait(&turns->advanced, &turns->lock);
    pthread_mutex_unlock(&turns->lock);
}

void turns_pass(Turns *turns) {
    pthread_mutex_lock(&turns->lock);
    turns->passed++;
    pthread_cond_broadcast(&turns->advanced);
    pthread_mutex_unlock(&turns->lock);
}

void turns_free(Turns *turns) {
    pthread_cond_destroy(&turns->advanced);
    pthread_mutex_destroy(&turns->lock);
}
