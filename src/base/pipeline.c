#include "mrtool/base/pipeline.h"

#include "mrtool/base/memory.h"
#include "mrtool/base/system.h"
#include "mrtool/base/turns.h"

#include <sched.h>

typedef struct {
    ThreadPool *pool;
    size_t number;
    pthread_t thread;
} Worker;

struct ThreadPool {
    const Pipeline *pipeline;
    Worker *workers;
    size_t started;                  /* workers running, the caller among them */
    int first_processor;             /* the caller's */
    _Atomic uint64_t tickets;        /* handed out */
    Turns taken, ordered, committed; /* the ordered steps */
    bool exhausted;                  /* the last task was taken; guarded by the turn to take */
    pthread_mutex_t lock;            /* guards what follows */
    bool *ready;                     /* for each slot: its task awaits its commit */
    bool committing;
};

void pipeline_enter_order(const Task *task) { turns_await(&task->pool->ordered, task->ticket); }
void pipeline_leave_order(const Task *task) { turns_pass(&task->pool->ordered); }
void pipeline_await_commits(const Task *task) { turns_await(&task->pool->committed, task->ticket); }

static void commit_ready(Task task) {
    ThreadPool *pool = task.pool;
    pthread_mutex_lock(&pool->lock);
    pool->ready[task.slot] = true;
    while (!pool->committing && pool->ready[pool->committed.passed % pool->pipeline->slots]) {
        task.ticket = pool->committed.passed;
        task.slot = task.ticket % pool->pipeline->slots;
        pool->committing = true;
        pthread_mutex_unlock(&pool->lock);
        if (pool->pipeline->commit) pool->pipeline->commit(&task);
        pthread_mutex_lock(&pool->lock);
        pool->committing = pool->ready[task.slot] = false;
        turns_pass(&pool->committed);
    }
    pthread_mutex_unlock(&pool->lock);
}

static bool take_next(Task *task, bool *is_last) {
    ThreadPool *pool = task->pool;
    size_t slots = pool->pipeline->slots;
    task->ticket = pool->tickets++;
    task->slot = task->ticket % slots;
    turns_await(&pool->taken, task->ticket);
    bool has_task = !pool->exhausted;
    if (has_task) {
        if (task->ticket >= slots) turns_await(&pool->committed, task->ticket - slots + 1);
        *is_last = pool->exhausted = !pool->pipeline->take(task);
    }
    turns_pass(&pool->taken);
    return has_task;
}

static void *worker_main(void *argument);

/* If the system grants fewer threads than asked, those that there are do the work. */
static void start_workers(ThreadPool *pool) {
    pthread_attr_t attributes;
    pool->first_processor = current_processor();
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MEBIBYTE);
    for (; pool->started < pool->pipeline->workers; pool->started++) {
        Worker *worker = &pool->workers[pool->started];
        *worker = (Worker){.pool = pool, .number = pool->started};
        if (pthread_create(&worker->thread, &attributes, worker_main, worker) != 0) break;
    }
    pthread_attr_destroy(&attributes);
    if (pool->started > 1) sched_yield(); /* so that those on this processor can leave it */
}

static void *worker_main(void *argument) {
    const Worker *worker = argument;
    ThreadPool *pool = worker->pool;
    Task task = {.context = pool->pipeline->context, .worker = worker->number, .pool = pool};
    if (worker->number) leave_processor(pool->first_processor);
    for (bool is_last; take_next(&task, &is_last);) {
        if (task.ticket == 0 && !is_last) start_workers(pool);
        pool->pipeline->work(&task);
        commit_ready(task);
    }
    if (pool->pipeline->finish) pool->pipeline->finish(&task);
    return NULL;
}

void pipeline_run(const Pipeline *pipeline) {
    ThreadPool pool = {.pipeline = pipeline,
                       .workers = allocate_zeroed(pipeline->workers, sizeof(Worker)),
                       .started = 1,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .taken = TURNS_INITIALIZER,
                       .ordered = TURNS_INITIALIZER,
                       .committed = TURNS_INITIALIZER,
                       .ready = allocate_zeroed(pipeline->slots, sizeof(bool))};
    worker_main(&(Worker){.pool = &pool});
    for (size_t i = 1; i < pool.started; i++) pthread_join(pool.workers[i].thread, NULL);
    turns_free(&pool.taken);
    turns_free(&pool.ordered);
    turns_free(&pool.committed);
    pthread_mutex_destroy(&pool.lock);
    free(pool.ready);
    free(pool.workers);
}
