#include "mrtool/engine/read/scan.h"

#include "mrtool/base/pipeline.h"
#include "mrtool/engine/stage.h"
#include "mrtool/plan/bind/bind.h"

/* Small files share a task, so that each does not become a run of its own. */
enum { PIECES_A_TASK = 128 };

typedef struct {
    Source *source; /* freed with its last request */
    BlockRequest request;
    bool is_spare; /* its source had ended before it */
    bool is_last;
    Report report;
} Piece;

typedef ARRAY(Piece) Pieces;

typedef struct {
    Buffer block;
    Reader reader;
    Collector *collector;
} Worker;

typedef struct {
    const Plan *plan;
    const Paths *paths;
    const Input *input;
    Store *store;
    InputStats *stats;
    Progress *progress;
    Worker **workers; /* each made when it first runs */
    Pieces *slots;

    size_t next_path;
    Source *source; /* the one being read, or NULL */
    uint64_t size_taken;
} Scanning;

static Worker *worker_for(const Task *task) {
    Scanning *scan = task->context;
    Worker **worker = &scan->workers[task->worker];
    if (!*worker) {
        *worker = allocate_zeroed(1, sizeof **worker);
        (*worker)->collector =
            (scan->plan->job->fold ? new_fold_collector : new_scan_collector)(scan->plan, scan->store);
    }
    return *worker;
}

static void take_small_files(Scanning *scan, size_t size, Pieces *pieces) {
    const Paths *paths = scan->paths;
    for (; scan->next_path < paths->list.count && pieces->count < PIECES_A_TASK; scan->next_path++) {
        uint64_t file_size = paths->sizes[scan->next_path];
        if (file_size == 0 || file_size > size) return;
        Source *source = source_create(paths->list.items[scan->next_path], scan->input);
        ARRAY_PUSH(*pieces, (Piece){.source = source, .request = source_request_all(source, file_size)});
        size -= file_size;
    }
}

static bool take_pieces(const Task *task) {
    Scanning *scan = task->context;
    const Paths *paths = scan->paths;
    Pieces *pieces = &scan->slots[task->slot];
    /* A pipe is taken to hold four times what it has given so far. */
    size_t size =
        tuning_block_size(&scan->plan->tuning, paths->total_size ? paths->total_size : 4 * scan->size_taken);
    scan->size_taken += size;
    if (!scan->source) take_small_files(scan, size, pieces);
    if (!scan->source && pieces->count == 0 && scan->next_path < paths->list.count)
        scan->source = source_create(paths->list.items[scan->next_path++], scan->input);
    if (scan->source) {
        BlockRequest request = source_request(scan->source, size);
        ARRAY_PUSH(*pieces, (Piece){.source = scan->source, .request = request});
        if (request.is_last) scan->source = NULL;
    }
    return scan->source || scan->next_path < paths->list.count;
}

static void read_piece(const Scanning *scan, Worker *worker, Piece *piece) {
    Block block = source_read(piece->source, piece->request, &worker->block);
    const Layout *layout = piece->source->layout;
    progress_add(scan->progress, block.bytes_read);
    piece->is_last = block.is_last;
    piece->is_spare = block.text.length == 0 && !block.is_last;
    if (piece->is_spare) return;
    if (scan->plan->stage > STAGE_MAP)
        stage_read(scan->plan, block.text, worker->collector, &piece->report);
    else
        reader_read(&worker->reader, layout, block.text, block.is_file_end, &piece->report,
                    worker->collector->add_batch, worker->collector);
}

static void read_pieces(const Task *task) {
    const Scanning *scan = task->context;
    const Pieces *pieces = &scan->slots[task->slot];
    Worker *worker = worker_for(task);
    collector_start_block(worker->collector, task->ticket);
    for (size_t i = 0; i < pieces->count; i++) read_piece(scan, worker, &pieces->items[i]);
    if (worker->collector->end_block) worker->collector->end_block(worker->collector);
}

static void account_for_pieces(const Task *task) {
    const Scanning *scan = task->context;
    Pieces *pieces = &scan->slots[task->slot];
    for (Piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++) {
        if (!piece->is_spare) input_stats_enter(scan->stats, piece->source, &piece->report, piece->is_last);
        report_free(&piece->report);
        if (piece->request.is_last) source_free(piece->source);
    }
    pieces->count = 0;
}

static void retire_worker(const Task *task) {
    Worker *worker = ((const Scanning *)task->context)->workers[task->worker];
    if (!worker) return;
    buffer_free(&worker->block);
    reader_free(&worker->reader);
    worker->collector->finish(worker->collector);
    free(worker);
}

void scan_input(const Plan *plan, const Paths *paths, Store *store, InputStats *stats, Progress *progress) {
    SharedLayout shared = {0};
    Input input = {&plan->request.options, bind_request, &plan->request, RECORD_LIMIT, NULL};
    if (plan->stage > STAGE_MAP) input = stage_input(&plan->request.options);
    if (plan->request.options.layout_from) {
        shared_layout_load(&shared, &input);
        input.shared = &shared;
    }
    size_t threads = plan->tuning.threads,
           slots = threads * (plan->job->fold && !plan->rejects_file ? 16 : 2);
    Scanning scan = {.plan = plan,
                     .paths = paths,
                     .input = &input,
                     .store = store,
                     .stats = stats,
                     .progress = progress,
                     .workers = allocate_zeroed(threads, sizeof(Worker *)),
                     .slots = allocate_zeroed(slots, sizeof(Pieces))};
    progress_phase(progress, "reading", paths->total_size);
    pipeline_run(
        &(Pipeline){&scan, threads, slots, take_pieces, read_pieces, account_for_pieces, retire_worker});
    input_stats_finish(stats);
    store_order_runs(store);
    for (size_t i = 0; i < slots; i++) ARRAY_FREE(scan.slots[i]);
    free(scan.slots);
    free(scan.workers);
    shared_layout_free(&shared);
}
