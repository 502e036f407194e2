/* The one way in which mrtool uses threads.
 *
 *     take     one at a time, in ticket order    gets the next piece of work
 *     work     in parallel                       may hold one section that runs in ticket order
 *     commit   one at a time, in ticket order    publishes the result
 *
 * State for `take` and `work` belongs to a *worker*. A result waits for its commit in a *slot*, so a
 * worker that is early goes on to its next task, and whoever finishes the oldest task commits all that
 * are ready. The caller's thread is worker 0; the others start only when a second task is in sight. */
#ifndef MRTOOL_BASE_PIPELINE_H
#define MRTOOL_BASE_PIPELINE_H

#include "mrtool/base/basics.h"

typedef struct ThreadPool ThreadPool;

typedef struct {
    void *context;
    size_t worker, slot;
    uint64_t ticket;
    ThreadPool *pool;
} Task;

typedef struct {
    void *context;
    size_t workers, slots;
    bool (*take)(const Task *task); /* always yields a task, though maybe an empty one; false for the last */
    void (*work)(const Task *task);
    void (*commit)(const Task *task); /* optional; must not use the state of task->worker */
    void (*finish)(const Task *task); /* optional: once for each worker that ran, in parallel */
} Pipeline;

void pipeline_run(const Pipeline *pipeline);

/* Brackets the ordered section. Either every task of a pipeline has one, or none has. */
void pipeline_enter_order(const Task *task);
void pipeline_leave_order(const Task *task);

/* Waits for all earlier commits, after which `work` may itself publish its result. */
void pipeline_await_commits(const Task *task);

#endif
