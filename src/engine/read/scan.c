#include "mrtool/engine/read/scan.h"

#include "mrtool/engine/operator.h"
#include "mrtool/engine/read/schedule.h"
#include "mrtool/engine/spill/stage.h"

typedef struct {
    Engine *engine;
    Buffer block;
    Reader reader;
    Collector *collector; /* made for the first rows */
    InputPosition position;
    bool is_accepted; /* the piece's schema */
} Worker;

typedef struct {
    Engine *engine;
    Schedule schedule;
    Worker **workers; /* each made when it first runs */
    Pieces *slots;
} Scan;

static bool take_pieces(const Task *task) {
    Scan *scan = task->context;
    return schedule_take(&scan->schedule, &scan->slots[task->slot]);
}

static Collector *collector_for(void *context, const Schema *schema) {
    Worker *worker = context;
    if (!worker->is_accepted) worker->is_accepted = engine_accepts(worker->engine, schema);
    if (worker->is_accepted && !worker->collector)
        worker->collector = worker->engine->query->operation->new_collector(worker->engine);
    return worker->is_accepted ? worker->collector : NULL;
}

static void collect(void *context, const Batch *batch) {
    Worker *worker = context;
    Collector *collector = collector_for(worker, batch->schema);
    if (collector) collector->add_batch(collector, batch, worker->position);
    worker->position.row += batch->count;
}

static void read_piece(Worker *worker, Piece *piece) {
    const Query *query = worker->engine->query;
    Block block = source_read(piece->source, piece->request, &worker->block);
    progress_add(worker->engine->progress, block.bytes_read);
    piece->is_last = block.is_last;
    piece->is_spare = block.text.length == 0 && !block.is_last;
    if (piece->is_spare) return;
    worker->position = (InputPosition){piece->file, piece->request.number, 0};
    worker->is_accepted = false;
    if (query->stage > STAGE_MAP)
        stage_read(query, block.text, &piece->report, collector_for, worker);
    else
        reader_read(&worker->reader, piece->source->layout, block.text, block.is_file_end, &piece->report,
                    collect, worker);
}

static void read_pieces(const Task *task) {
    const Scan *scan = task->context;
    const Pieces *pieces = &scan->slots[task->slot];
    if (!scan->workers[task->worker]) scan->workers[task->worker] = allocate_zeroed(1, sizeof(Worker));
    Worker *worker = scan->workers[task->worker];
    worker->engine = scan->engine;
    for (size_t i = 0; i < pieces->count; i++) read_piece(worker, &pieces->items[i]);
    if (worker->collector && worker->collector->end_task) {
        worker->collector->end_task(worker->collector, task);
    } else if (collects_in_order(scan->engine->query)) {
        pipeline_enter_order(task);
        pipeline_leave_order(task);
    }
}

static void account_for_piece(void *stats, Piece *piece) {
    if (!piece->is_spare) input_stats_enter(stats, piece->source, &piece->report, piece->is_last);
    report_free(&piece->report);
    if (piece->request.is_last) source_free(piece->source);
}

static void account_for_pieces(const Task *task) {
    Scan *scan = task->context;
    Pieces *pieces = &scan->slots[task->slot];
    for (size_t i = 0; i < pieces->count; i++)
        schedule_return(&scan->schedule, &pieces->items[i], account_for_piece, &scan->engine->stats);
    pieces->count = 0;
}

static void retire_worker(const Task *task) {
    Worker *worker = ((const Scan *)task->context)->workers[task->worker];
    if (!worker) return;
    buffer_free(&worker->block);
    reader_free(&worker->reader);
    if (worker->collector) worker->collector->finish(worker->collector);
    free(worker);
}

void scan_input(Engine *engine, const Input *input, const Paths *paths) {
    const Budget *budget = &engine->query->budget;
    /* A worker stalls now and then to grow a table or seal a run, and more slots let the others get far
     * meanwhile. But a slot may hold a whole block of rejected rows, or a wide schema. */
    bool are_slots_small = !engine->stats.rejects && budget->greatest_block == budget->least_block;
    size_t slots = budget->threads * (are_slots_small ? 16 : 2);
    bool needs_order = engine->stats.rejects || collects_in_order(engine->query);
    Scan scan = {.engine = engine,
                 .schedule = {.input = input,
                              .paths = paths,
                              .budget = budget,
                              .most_open = needs_order ? 1 : budget->decompressors},
                 .workers = allocate_zeroed(budget->threads, sizeof(Worker *)),
                 .slots = allocate_zeroed(slots, sizeof(Pieces))};
    progress_phase(engine->progress, "reading", paths->total_size);
    pipeline_run(&(Pipeline){&scan, budget->threads, slots, take_pieces, read_pieces, account_for_pieces,
                             retire_worker});
    for (size_t i = 0; i < slots; i++) ARRAY_FREE(scan.slots[i]);
    schedule_free(&scan.schedule);
    free(scan.slots);
    free(scan.workers);
}
