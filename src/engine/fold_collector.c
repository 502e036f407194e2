/* A fold's table lasts until memory is full. It is then *frozen*: its keys go on absorbing their rows, and
 * only other keys pass through a small table and out to runs. It is sealed once it absorbs too little. */

#include "mrtool/engine/collector.h"
#include "mrtool/engine/folding.h"

typedef struct {
    Collector common;
    Folding folding;
    KeyTable table, frozen;  /* the latter is empty until then */
    Arena arena;             /* for whatever the states point to */
    uint64_t rows, absorbed; /* since the small table was last sealed */
} FoldCollector;

/* Keys are sealed as many runs, each small enough to be sorted in the cache. */
static void seal(FoldCollector *collector, KeyTable *table) {
    Collector *common = &collector->common;
    for (size_t first = 0; first < table->count; first += common->keys.count) {
        collector_sort_keys(common, table, first,
                            smaller(table->count - first, common->plan->tuning.keys_a_run));
        for (size_t i = 0; i < common->keys.count; i++) {
            Item packed = folding_pack(&collector->folding, collector_visit_key(common, table, i));
            collector_write(common, i, &packed, 1);
        }
        collector_end_run(common);
    }
}

static void seal_for_good(FoldCollector *collector, KeyTable *table) {
    key_table_drop_slots(table);
    seal(collector, table);
    key_table_free(table);
    key_table_start(table, folding_size(&collector->folding));
}

static size_t size_in_all(const FoldCollector *collector) {
    return key_table_size(&collector->frozen, 0) + key_table_size(&collector->table, BATCH_ROWS) +
           arena_used(&collector->arena);
}

/* An eighth of the memory is kept for the small table. */
static void freeze_if_full(FoldCollector *collector) {
    size_t memory = collector->common.plan->tuning.worker_memory;
    if (size_in_all(collector) < memory - memory / 8 && collector->table.count < KEY_TABLE_LIMIT) return;
    KeyTable empty = collector->frozen;
    collector->frozen = collector->table;
    collector->table = empty;
}

static void seal_small_table_if_full(FoldCollector *collector) {
    const Tuning *tuning = &collector->common.plan->tuning;
    if (size_in_all(collector) < tuning->worker_memory &&
        collector->table.count + BATCH_ROWS < tuning->keys_a_run)
        return;
    seal(collector, &collector->table);
    key_table_clear(&collector->table);
    bool leaves_room = size_in_all(collector) + tuning->worker_memory / 32 < tuning->worker_memory;
    if (collector->absorbed < collector->rows / 8 || !leaves_room) {
        seal_for_good(collector, &collector->table);
        seal_for_good(collector, &collector->frozen);
        arena_free(&collector->arena);
    }
    collector->rows = collector->absorbed = 0;
}

static void make_room(FoldCollector *collector) {
    if (collector->frozen.count)
        seal_small_table_if_full(collector);
    else
        freeze_if_full(collector);
}

static void find_states(FoldCollector *collector, const Text *keys, size_t count, char **states) {
    if (collector->frozen.count == 0) {
        key_table_find(&collector->table, keys, count, states);
        return;
    }
    Text others[BATCH_ROWS];
    char *other_states[BATCH_ROWS];
    uint16_t places[BATCH_ROWS];
    size_t other_count = 0;
    key_table_glance(&collector->frozen, keys, count, states);
    for (size_t i = 0; i < count; other_count += !states[i++]) {
        others[other_count] = keys[i];
        places[other_count] = (uint16_t)i;
    }
    if (other_count) key_table_find(&collector->table, others, other_count, other_states);
    for (size_t i = 0; i < other_count; i++) states[places[i]] = other_states[i];
    collector->rows += count;
    collector->absorbed += count - other_count;
}

static void add_batch(void *context, const Batch *batch) {
    FoldCollector *collector = context;
    const Fold *fold = collector->folding.fold;
    char *states[BATCH_ROWS];
    find_states(collector, batch->keys ? batch->keys : empty_key(), batch->keys ? batch->count : 1, states);
    for (size_t i = 1; !batch->keys && i < BATCH_ROWS; i++) states[i] = states[0];
    for (size_t i = 0; i < collector->folding.columns; i++) {
        fold->add(states, i * fold->state_size, batch->values[i].values, batch->count, &collector->arena);
    }
    make_room(collector);
}

static bool add_item(Collector *common, Text key, Item item) {
    FoldCollector *collector = (FoldCollector *)common;
    char *state;
    find_states(collector, &key, 1, &state);
    bool is_sound = folding_merge(&collector->folding, state, &item, &collector->arena);
    make_room(collector);
    return is_sound;
}

static void finish(Collector *common) {
    FoldCollector *collector = (FoldCollector *)common;
    seal_for_good(collector, &collector->table);
    seal_for_good(collector, &collector->frozen);
    arena_free(&collector->arena);
    folding_free(&collector->folding);
    collector_free(common);
}

Collector *new_fold_collector(const Plan *plan, Store *store) {
    FoldCollector *collector = allocate(sizeof *collector);
    *collector = (FoldCollector){.common = {.add_batch = add_batch,
                                            .add_item = add_item,
                                            .finish = finish,
                                            .plan = plan,
                                            .writer.store = store}};
    folding_start(&collector->folding, plan->job->fold, request_value_count(&plan->request));
    key_table_start(&collector->table, folding_size(&collector->folding));
    key_table_start(&collector->frozen, folding_size(&collector->folding));
    return &collector->common;
}
