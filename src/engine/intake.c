#include "mrtool/engine/intake.h"

#include "mrtool/base/pipeline.h"
#include "mrtool/engine/stage.h"

/* Small files share a block, so that each does not become a run of its own. */
enum { PIECES_A_BLOCK = 128 };

typedef struct {
    Source *source; /* freed with its last piece */
    size_t start, length;
    bool is_file_end;
    Report report;
} Entry;

typedef ARRAY(Entry) Entries;

typedef struct {
    Buffer block;
    Reader reader;
    Collector *collector;
} Worker;

typedef struct {
    const Plan *plan;
    const Paths *paths;
    const Pattern *pattern;
    Store *store;
    Ledger *ledger;
    Progress *progress;
    Worker **workers; /* each made when it first runs */
    Entries *slots;

    size_t next_path;
    Source *source; /* the one being read, or NULL */
    Buffer pending;
    uint64_t size_taken;
} Intake;

static Worker *worker_for(const Task *task) {
    Intake *intake = task->context;
    Worker **worker = &intake->workers[task->worker];
    if (!*worker) {
        *worker = allocate_zeroed(1, sizeof **worker);
        (*worker)->collector =
            (intake->plan->job->fold ? new_fold_collector : new_scan_collector)(intake->plan, intake->store);
    }
    return *worker;
}

/* A small file's layout is left for the worker to settle, in parallel with others. */
static void take_piece(Intake *intake, Buffer *block, size_t size, Entries *entries) {
    uint64_t read_before = intake->source ? intake->source->stream.bytes_read : 0;
    if (!intake->source) {
        intake->source = source_open(intake->paths->list.items[intake->next_path++], &intake->plan->request,
                                     intake->pattern, &intake->pending);
        if (!source_is_small(intake->source, size)) source_settle(intake->source);
    }
    Source *source = intake->source;
    size_t start = block->length;
    bool is_file_end = !source_read(source, block, size);
    ARRAY_PUSH(*entries, (Entry){.source = source,
                                 .start = start,
                                 .length = block->length - start,
                                 .is_file_end = is_file_end});
    progress_add(intake->progress, source->stream.bytes_read - read_before);
    if (is_file_end) intake->source = NULL;
    if (is_file_end && source->fault.status) intake->next_path = intake->paths->list.count;
}

static bool has_more(const Intake *intake) {
    return intake->source || intake->next_path < intake->paths->list.count;
}

static bool take_block(const Task *task) {
    Intake *intake = task->context;
    Entries *entries = &intake->slots[task->slot];
    Buffer *block = &worker_for(task)->block;
    /* A pipe is taken to hold four times what it has given so far. */
    uint64_t input_size = intake->paths->total_size ? intake->paths->total_size : 4 * intake->size_taken;
    size_t size = tuning_block_size(&intake->plan->tuning, input_size);
    block->length = 0;
    while (has_more(intake)) {
        take_piece(intake, block, size - block->length, entries);
        if (intake->source || block->length >= size / 2 || entries->count == PIECES_A_BLOCK) break;
    }
    intake->size_taken += block->length;
    return has_more(intake);
}

static void read_piece(const Plan *plan, Worker *worker, Entry *entry) {
    Source *source = entry->source;
    Text text = {worker->block.bytes + entry->start, entry->length};
    if (!source->layout) source_settle_late(source, &text);
    if (source->layout->format == FROM_STAGE_LINES) {
        stage_read(plan, text, worker->collector, &entry->report);
    } else if (source->layout->schema.columns) {
        Piece piece = {&plan->request, source->layout, text, entry->is_file_end};
        reader_read(&worker->reader, &piece, &entry->report, worker->collector->add_batch, worker->collector);
    }
}

static void read_block(const Task *task) {
    const Intake *intake = task->context;
    const Entries *entries = &intake->slots[task->slot];
    Worker *worker = intake->workers[task->worker];
    collector_start_block(worker->collector, task->ticket);
    for (size_t i = 0; i < entries->count; i++) read_piece(intake->plan, worker, &entries->items[i]);
    if (worker->collector->end_block) worker->collector->end_block(worker->collector);
}

static void account_for_block(const Task *task) {
    const Intake *intake = task->context;
    Entries *entries = &intake->slots[task->slot];
    for (size_t i = 0; i < entries->count; i++) {
        Entry *entry = &entries->items[i];
        ledger_enter(intake->ledger, entry->source, &entry->report, entry->is_file_end);
        report_free(&entry->report);
        if (entry->is_file_end) source_free(entry->source);
    }
    entries->count = 0;
}

static void retire_worker(const Task *task) {
    Worker *worker = ((const Intake *)task->context)->workers[task->worker];
    if (!worker) return;
    buffer_free(&worker->block);
    reader_free(&worker->reader);
    worker->collector->finish(worker->collector);
    free(worker);
}

void intake_run(const Plan *plan, const Paths *paths, Store *store, Ledger *ledger, Progress *progress) {
    Pattern pattern = {0};
    bool has_pattern = plan->request.layout_from != NULL;
    if (has_pattern) pattern_load(&pattern, &plan->request);
    /* A fold's worker stalls now and then to grow its table, and the others should get far meanwhile.
     * But a slot may hold a whole block of rejected rows. */
    size_t threads = plan->tuning.threads,
           slots = threads * (plan->job->fold && !plan->rejects_file ? 16 : 2);
    Intake intake = {.plan = plan,
                     .paths = paths,
                     .pattern = has_pattern ? &pattern : NULL,
                     .store = store,
                     .ledger = ledger,
                     .progress = progress,
                     .workers = allocate_zeroed(threads, sizeof(Worker *)),
                     .slots = allocate_zeroed(slots, sizeof(Entries))};
    progress_phase(progress, "reading", paths->total_size);
    pipeline_run(
        &(Pipeline){&intake, threads, slots, take_block, read_block, account_for_block, retire_worker});
    store_order_runs(store);
    for (size_t i = 0; i < slots; i++) ARRAY_FREE(intake.slots[i]);
    free(intake.slots);
    free(intake.workers);
    buffer_free(&intake.pending);
    pattern_free(&pattern);
}
