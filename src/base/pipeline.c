#include "mrtool/base/pipeline.h"

#include "mrtool/base/machine.h"
#include "mrtool/base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef _Atomic uint64_t Counter;

typedef struct {
    ThreadPool *pool;
    size_t number;
    pthread_t thread;
} Worker;

struct ThreadPool {
    const Pipeline *pipeline;
    Worker *workers;
    size_t started;                    /* workers running, the caller among them */
    Counter tickets;                   /* handed out */
    Counter taken, ordered, committed; /* how many tasks have passed each ordered step */
    bool exhausted;                    /* the last task was taken; guarded by the turn to take */
    pthread_mutex_t lock;              /* guards what follows, and the counters' rises */
    pthread_cond_t risen;
    bool *ready; /* for each slot: its task awaits its commit */
    bool committing;
};

/* Most waits are for one block to be read, which is over sooner than a sleeping thread wakes. */
static const double SPIN_SECONDS = 100e-6;

static void await(ThreadPool *pool, const Counter *counter, uint64_t least) {
    if (*counter >= least) return;
    for (double start = machine_seconds(); machine_seconds() - start < SPIN_SECONDS; sched_yield()) {
        if (*counter >= least) return;
    }
    pthread_mutex_lock(&pool->lock);
    while (*counter < least) pthread_cond_wait(&pool->risen, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void advance(ThreadPool *pool, Counter *counter) {
    pthread_mutex_lock(&pool->lock);
    ++*counter;
    pthread_cond_broadcast(&pool->risen);
    pthread_mutex_unlock(&pool->lock);
}

void pipeline_enter_order(const Task *task) { await(task->pool, &task->pool->ordered, task->ticket); }
void pipeline_leave_order(const Task *task) { advance(task->pool, &task->pool->ordered); }
void pipeline_await_commits(const Task *task) { await(task->pool, &task->pool->committed, task->ticket); }

static void commit_ready(Task task) {
    ThreadPool *pool = task.pool;
    pthread_mutex_lock(&pool->lock);
    pool->ready[task.slot] = true;
    while (!pool->committing && pool->ready[pool->committed % pool->pipeline->slots]) {
        task.ticket = pool->committed;
        task.slot = task.ticket % pool->pipeline->slots;
        pool->committing = true;
        pthread_mutex_unlock(&pool->lock);
        if (pool->pipeline->commit) pool->pipeline->commit(&task);
        pthread_mutex_lock(&pool->lock);
        pool->committing = pool->ready[task.slot] = false;
        pool->committed++;
        pthread_cond_broadcast(&pool->risen);
    }
    pthread_mutex_unlock(&pool->lock);
}

static bool take_next(Task *task) {
    ThreadPool *pool = task->pool;
    size_t slots = pool->pipeline->slots;
    task->ticket = pool->tickets++;
    task->slot = task->ticket % slots;
    await(pool, &pool->taken, task->ticket);
    bool has_task = !pool->exhausted;
    if (has_task) {
        if (task->ticket >= slots) await(pool, &pool->committed, task->ticket - slots + 1);
        pool->exhausted = !pool->pipeline->take(task);
    }
    advance(pool, &pool->taken);
    return has_task;
}

static void *worker_main(void *argument);

/* If the system grants fewer threads than asked, those that there are do the work. */
static void start_workers(ThreadPool *pool) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MEBIBYTE);
    for (; pool->started < pool->pipeline->workers; pool->started++) {
        Worker *worker = &pool->workers[pool->started];
        *worker = (Worker){.pool = pool, .number = pool->started};
        if (pthread_create(&worker->thread, &attributes, worker_main, worker) != 0) break;
    }
    pthread_attr_destroy(&attributes);
}

static void *worker_main(void *argument) {
    const Worker *worker = argument;
    ThreadPool *pool = worker->pool;
    Task task = {.context = pool->pipeline->context, .worker = worker->number, .pool = pool};
    while (take_next(&task)) {
        if (task.ticket == 0 && !pool->exhausted) start_workers(pool);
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
                       .risen = PTHREAD_COND_INITIALIZER,
                       .ready = allocate_zeroed(pipeline->slots, sizeof(bool))};
    worker_main(&(Worker){.pool = &pool});
    for (size_t i = 1; i < pool.started; i++) pthread_join(pool.workers[i].thread, NULL);
    pthread_cond_destroy(&pool.risen);
    pthread_mutex_destroy(&pool.lock);
    free(pool.ready);
    free(pool.workers);
}
