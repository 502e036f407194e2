/* Turns: lets threads through one at a time, in the order of numbers that they were given. */
#ifndef MRTOOL_BASE_TURNS_H
#define MRTOOL_BASE_TURNS_H

#include "mrtool/base/basics.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    _Atomic uint64_t passed; /* how many have had their turn */
    pthread_mutex_t lock;
    pthread_cond_t advanced;
} Turns;

#define TURNS_INITIALIZER ((Turns){.lock = PTHREAD_MUTEX_INITIALIZER, .advanced = PTHREAD_COND_INITIALIZER})

/* Waits until `count` have had their turn. */
void turns_await(Turns *turns, uint64_t count);
void turns_pass(Turns *turns);
void turns_free(Turns *turns);

#endif
