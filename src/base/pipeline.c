#include "mrtool/base/pipeline.h"

#include "mrtool/base/machine.h"
#include "mrtool/base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef _Atomic uint64_t Counter;

typedef struct {
    Crew *crew;
    size_t number;
    pthread_t thread;
} Worker;

struct Crew {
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
static const double PATIENCE_SECONDS = 100e-6;

static void await(Crew *crew, const Counter *counter, uint64_t least) {
    if (*counter >= least) return;
    for (double start = machine_seconds(); machine_seconds() - start < PATIENCE_SECONDS; sched_yield()) {
        if (*counter >= least) return;
    }
    pthread_mutex_lock(&crew->lock);
    while (*counter < least) pthread_cond_wait(&crew->risen, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

static void advance(Crew *crew, Counter *counter) {
    pthread_mutex_lock(&crew->lock);
    ++*counter;
    pthread_cond_broadcast(&crew->risen);
    pthread_mutex_unlock(&crew->lock);
}

void pipeline_enter_order(const Task *task) { await(task->crew, &task->crew->ordered, task->ticket); }
void pipeline_leave_order(const Task *task) { advance(task->crew, &task->crew->ordered); }
void pipeline_await_commits(const Task *task) { await(task->crew, &task->crew->committed, task->ticket); }

static void commit_ready(Task task) {
    Crew *crew = task.crew;
    pthread_mutex_lock(&crew->lock);
    crew->ready[task.slot] = true;
    while (!crew->committing && crew->ready[crew->committed % crew->pipeline->slots]) {
        task.ticket = crew->committed;
        task.slot = task.ticket % crew->pipeline->slots;
        crew->committing = true;
        pthread_mutex_unlock(&crew->lock);
        if (crew->pipeline->commit) crew->pipeline->commit(&task);
        pthread_mutex_lock(&crew->lock);
        crew->committing = crew->ready[task.slot] = false;
        crew->committed++;
        pthread_cond_broadcast(&crew->risen);
    }
    pthread_mutex_unlock(&crew->lock);
}

static bool take_next(Task *task) {
    Crew *crew = task->crew;
    size_t slots = crew->pipeline->slots;
    task->ticket = crew->tickets++;
    task->slot = task->ticket % slots;
    await(crew, &crew->taken, task->ticket);
    bool has_task = !crew->exhausted;
    if (has_task) {
        if (task->ticket >= slots) await(crew, &crew->committed, task->ticket - slots + 1);
        crew->exhausted = !crew->pipeline->take(task);
    }
    advance(crew, &crew->taken);
    return has_task;
}

static void *labour(void *argument);

/* If the system grants fewer threads than asked, those that there are do the work. */
static void start_workers(Crew *crew) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MEBIBYTE);
    for (; crew->started < crew->pipeline->workers; crew->started++) {
        Worker *worker = &crew->workers[crew->started];
        *worker = (Worker){.crew = crew, .number = crew->started};
        if (pthread_create(&worker->thread, &attributes, labour, worker) != 0) break;
    }
    pthread_attr_destroy(&attributes);
}

static void *labour(void *argument) {
    const Worker *worker = argument;
    Crew *crew = worker->crew;
    Task task = {.context = crew->pipeline->context, .worker = worker->number, .crew = crew};
    while (take_next(&task)) {
        if (task.ticket == 0 && !crew->exhausted) start_workers(crew);
        crew->pipeline->work(&task);
        commit_ready(task);
    }
    if (crew->pipeline->finish) crew->pipeline->finish(&task);
    return NULL;
}

void pipeline_run(const Pipeline *pipeline) {
    Crew crew = {.pipeline = pipeline,
                 .workers = allocate_zeroed(pipeline->workers, sizeof(Worker)),
                 .started = 1,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .risen = PTHREAD_COND_INITIALIZER,
                 .ready = allocate_zeroed(pipeline->slots, sizeof(bool))};
    labour(&(Worker){.crew = &crew});
    for (size_t i = 1; i < crew.started; i++) pthread_join(crew.workers[i].thread, NULL);
    pthread_cond_destroy(&crew.risen);
    pthread_mutex_destroy(&crew.lock);
    free(crew.ready);
    free(crew.workers);
}
