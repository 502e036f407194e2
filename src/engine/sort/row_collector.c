/* Rows are sealed after each task, or sooner if memory is full, because a run's number must place all of its
 * rows in the input's order. With a `top`, the tasks instead hand their best rows, in order, to one sorter
 * that they share. */

#include "mrtool/engine/sort/row_collector.h"

#include "mrtool/engine/sort/repeats.h"

typedef struct {
    Sorter sorter;
    _Atomic uint64_t bound; /* no later row with a prefix from this on can be among the first */
} TopRows;

typedef struct {
    Collector collector;
    Engine *engine;
    RowCodec codec;
    Sorter sorter;
    RepeatFilter repeats;
    bool is_in_task;
} RowCollector;

void *top_rows_start(Engine *engine) {
    if (!collects_in_order(engine->query)) return NULL;
    TopRows *top = allocate(sizeof *top);
    sorter_start(&top->sorter, engine);
    top->bound = UINT64_MAX;
    return top;
}

void top_rows_seal(Engine *engine) {
    TopRows *top = engine->shared;
    sorter_keep_first(&top->sorter, engine->query->top, engine->query->is_unique);
    sorter_finish(&top->sorter);
    free(top);
}

static void hand_over_top_rows(Collector *collector, const Task *task) {
    enum { LEAST_SURPLUS = 1024 };
    RowCollector *self = (RowCollector *)collector;
    const Query *query = self->engine->query;
    TopRows *top = self->engine->shared;
    Sorter *own = &self->sorter, *all = &top->sorter;
    if (own->rows.count > query->top) sorter_keep_first(own, query->top, query->is_unique);
    pipeline_enter_order(task);
    for (size_t i = 0; i < own->rows.count; i++)
        *sorter_admit(all, NULL, 1) = entry_copy(own->rows.items[i], &all->blobs);
    bool is_first_chance = top->bound == UINT64_MAX && !query->is_unique;
    if (all->rows.count >= query->top &&
        (is_first_chance || all->rows.count - query->top >= query->top / 2 + LEAST_SURPLUS)) {
        sorter_keep_first(all, query->top, query->is_unique);
        uint64_t last = all->rows.items[all->rows.count - 1].prefix;
        if (all->rows.count == query->top && last < top->bound) top->bound = last + order_has_remainder(last);
    }
    sorter_seal_if_full(all);
    pipeline_leave_order(task);
    sorter_clear(own);
}

/* The value that sorts first, if all are short numbers of one scale. */
HOT_INLINE bool find_best_number(const Value *values, size_t count, bool is_reversed, Value *best) {
    const int64_t flip = is_reversed ? -1 : 0;
    int64_t least = INT64_MAX;
    for (const Value *value = values; value < values + count; value++) {
        if (value->kind != KIND_NUMBER || value->number.exponent != values->number.exponent ||
            !is_word(value->number.coefficient))
            return false;
        int64_t flipped = (int64_t)value->number.coefficient ^ flip;
        least = flipped < least ? flipped : least;
    }
    *best = (Value){.number = {least ^ flip, values->number.exponent}, .kind = KIND_NUMBER};
    return true;
}

/* Most batches hold no row that could be among the first, which their best alone shows. */
HOT_FUNCTION static void add_top_rows(Collector *collector, const Batch *batch, InputPosition position) {
    (void)position;
    RowCollector *self = (RowCollector *)collector;
    const uint64_t bound = ((TopRows *)self->engine->shared)->bound;
    const bool is_reversed = self->codec.is_reversed;
    SortEntry entries[BATCH_ROWS];
    Value best;
    if (find_best_number(batch->values->values, batch->count, is_reversed, &best)) {
        set_prefixes(entries, &best, 1, is_reversed);
        if (entries->prefix >= bound) return;
    }
    set_prefixes(entries, batch->values->values, batch->count, is_reversed);
    for (size_t row = 0, count = batch->count; row < count; row++) {
        if (UNLIKELY(entries[row].prefix < bound))
            codec_encode(&self->codec, batch, row, 1, sorter_admit(&self->sorter, NULL, 1),
                         &self->sorter.blobs);
    }
}

static void add_batch(Collector *collector, const Batch *batch, InputPosition position) {
    RowCollector *self = (RowCollector *)collector;
    if (!self->is_in_task)
        self->sorter.next_run = (Uint128)position.file << 96 | (Uint128)position.block << 32;
    self->is_in_task = true;
    codec_encode(&self->codec, batch, 0, batch->count, sorter_admit(&self->sorter, batch->keys, batch->count),
                 &self->sorter.blobs);
    repeats_drop(&self->repeats, &self->sorter, batch->count);
    sorter_seal_if_full(&self->sorter);
}

/* Such entries never tie, so their runs need no numbers. */
static bool add_entry(Collector *collector, Text key, SortEntry entry) {
    Sorter *sorter = &((RowCollector *)collector)->sorter;
    *sorter_admit(sorter, &key, 1) = entry_copy(entry, &sorter->blobs);
    sorter_seal_if_full(sorter);
    return true;
}

static void seal_task(Collector *collector, const Task *task) {
    (void)task;
    RowCollector *self = (RowCollector *)collector;
    sorter_seal(&self->sorter);
    self->is_in_task = false;
}

static void finish(Collector *collector) {
    RowCollector *self = (RowCollector *)collector;
    sorter_finish(&self->sorter);
    repeats_free(&self->repeats);
    free(self);
}

Collector *new_row_collector(Engine *engine, RowCodec codec) {
    RowCollector *self = allocate(sizeof *self);
    *self = (RowCollector){{add_batch, add_entry, seal_task, finish}, .engine = engine, .codec = codec};
    if (engine->shared) self->collector = (Collector){add_top_rows, NULL, hand_over_top_rows, finish};
    /* Parts and stage lines go by each row's rank among all. */
    const Query *query = engine->query;
    self->repeats.is_on =
        query->is_unique && !query->range_partitioner.place && !query_writes_stage_lines(query);
    sorter_start(&self->sorter, engine);
    return &self->collector;
}
