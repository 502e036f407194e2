#include "mrtool/engine/collector.h"

#include "mrtool/engine/sort.h"

/* Slots, while they double, and the items that sort the keys. */
enum { OVERHEAD_OF_KEY = 48, PREFETCH_DISTANCE = 16, SEALS_A_BLOCK = 1 << 24 };

static bool is_fold(const Collector *collector) { return collector->plan->job->fold != NULL; }

void collector_start(Collector *collector, const Plan *plan, Store *store) {
    *collector = (Collector){.plan = plan, .writer = {.store = store}};
    if (is_fold(collector))
        folding_start(&collector->folding, plan->job->fold, request_value_count(&plan->request));
    key_table_start(&collector->table,
                    is_fold(collector) ? folding_size(&collector->folding) : sizeof(size_t));
}

static void free_arrays(Collector *collector) {
    ARRAY_FREE(collector->rows);
    ARRAY_FREE(collector->owners);
    ARRAY_FREE(collector->sorted);
    ARRAY_FREE(collector->keys);
    arena_free(&collector->arena);
}

void collector_free(Collector *collector) {
    free_arrays(collector);
    key_table_free(&collector->table);
    folding_free(&collector->folding);
    run_writer_free(&collector->writer);
}

void collector_open_block(Collector *collector, uint64_t ticket) {
    collector->next_run = ticket * SEALS_A_BLOCK;
}

void collector_close_block(Collector *collector) {
    if (!is_fold(collector)) collector_seal(collector);
}

/* What the collector will have used by the time it is sealed. */
static size_t footprint(const Collector *collector) {
    return arena_used(&collector->table.arena) + collector->table.count * OVERHEAD_OF_KEY +
           arena_used(&collector->arena) + collector->rows.count * 2 * sizeof(Item) +
           collector->owners.count * sizeof(char *);
}

static void seal_if_full(Collector *collector) {
    const Tuning *tuning = &collector->plan->tuning;
    /* Sorting counts in 32 bits. */
    if (footprint(collector) + tuning->greatest_block < tuning->worker_memory &&
        collector->table.count < INT32_MAX / 2)
        return;
    collector_seal(collector);
    /* The next rows may need the memory in other proportions. */
    if (!is_fold(collector)) free_arrays(collector);
}

static char *state_of_no_key(Collector *collector) {
    static const char padding[2 * PADDING];
    char *state;
    key_table_find(&collector->table, &(Text){padding + PADDING, 0}, 1, &state);
    return state;
}

static size_t *row_count_of(char *state) { return (size_t *)(void *)state; }

static void fold_batch(Collector *collector, const Batch *batch) {
    const Fold *fold = collector->folding.fold;
    char *states[BATCH_ROWS];
    if (batch->keys) {
        key_table_find(&collector->table, batch->keys, batch->count, states);
    } else {
        char *state = state_of_no_key(collector);
        for (size_t i = 0; i < BATCH_ROWS; i++) states[i] = state;
    }
    for (size_t i = 0; i < collector->folding.columns; i++) {
        fold->add(states, i * fold->state_size, batch->values + i * BATCH_ROWS, batch->count,
                  &collector->arena);
    }
}

/* Returns where the rows go. `keys` is NULL for rows without any. */
static Item *admit_rows(Collector *collector, const Text *keys, size_t count) {
    size_t start = collector->rows.count;
    /* Files that disagree on having a key are refused, but only after they have been read. */
    if (start && (keys != NULL) != (collector->owners.count > 0)) {
        collector_seal(collector);
        start = 0;
    }
    collector->rows.count += count;
    ARRAY_RESERVE(collector->rows, start + count);
    if (!keys) {
        *row_count_of(state_of_no_key(collector)) += count;
        return collector->rows.items + start;
    }
    collector->owners.count += count;
    ARRAY_RESERVE(collector->owners, start + count);
    char **owners = collector->owners.items + start;
    key_table_find(&collector->table, keys, count, owners);
    for (size_t i = 0; i < count; i++) ++*row_count_of(owners[i]);
    return collector->rows.items + start;
}

void collector_add_batch(void *context, const Batch *batch) {
    Collector *collector = context;
    const Plan *plan = collector->plan;
    if (is_fold(collector))
        fold_batch(collector, batch);
    else
        plan->job->scan->pack(&plan->query, batch, admit_rows(collector, batch->keys, batch->count),
                              &collector->arena);
    seal_if_full(collector);
}

bool collector_add_item(Collector *collector, Text key, Item item) {
    bool is_sound = true;
    if (is_fold(collector)) {
        char *state;
        key_table_find(&collector->table, &key, 1, &state);
        is_sound = folding_merge(&collector->folding, state, item, &collector->arena);
    } else {
        Item *row = admit_rows(collector, &key, 1);
        size_t size = blob_size(item_blob(item));
        *row = (Item){item.order,
                      (uintptr_t)memcpy(arena_allocate(&collector->arena, size), item_blob(item), size)};
    }
    seal_if_full(collector);
    return is_sound;
}

static Text key_of_detail(uint64_t detail) { return key_of_state(detail_address(detail)); }

/* Leaves in `keys` each key's part and state, in order of part and key. */
static void sort_keys(Collector *collector) {
    const Partitioner *partitioner = &collector->plan->partitioner;
    size_t count = collector->table.count;
    ARRAY_RESERVE(collector->keys, count);
    ARRAY_RESERVE(collector->sorted, larger(count, collector->rows.count));
    Item *keys = collector->keys.items, *scratch = collector->sorted.items;
    for (size_t i = 0; i < count; i++) keys[i].detail = (uintptr_t)key_table_state(&collector->table, i);
    sort_by_text(keys, count, scratch, key_of_detail);
    bool is_parted = partitioner_is_used(partitioner);
    for (size_t i = 0; i < count; i++)
        keys[i].order = is_parted ? partitioner_place(partitioner, key_of_detail(keys[i].detail)) : 0;
    if (is_parted) sort_by_order(keys, count, scratch);
}

/* The keys are visited out of the order in which they lie in memory. */
static char *visit_key(const Collector *collector, size_t index) {
    const Item *keys = collector->keys.items;
    if (index + PREFETCH_DISTANCE < collector->table.count) {
        const char *entry =
            (const char *)detail_address(keys[index + PREFETCH_DISTANCE].detail) - sizeof(KeyImage);
        PREFETCH(entry);
        PREFETCH(entry + collector->table.entry_size - 1);
        prefetch_key(detail_address(keys[index + PREFETCH_DISTANCE / 2].detail));
    }
    return detail_address(keys[index].detail);
}

/* A fold's table may be most of the memory in use, so each step frees what the next has no use for. */
static void write_states(Collector *collector) {
    key_table_drop_slots(&collector->table);
    sort_keys(collector);
    ARRAY_FREE(collector->sorted);
    for (size_t i = 0; i < collector->table.count; i++) {
        const char *state = visit_key(collector, i);
        Item packed = folding_pack(&collector->folding, state);
        run_writer_add(&collector->writer, (uint32_t)collector->keys.items[i].order, key_of_state(state),
                       &packed, 1);
    }
    ARRAY_FREE(collector->keys);
}

/* A counting sort by key, which leaves each key's count at the end of its rows. */
static void group_rows(Collector *collector) {
    for (size_t i = 0, start = 0; i < collector->table.count; i++) {
        size_t *count = row_count_of(visit_key(collector, i)), size = *count;
        *count = start;
        start += size;
    }
    const Item *rows = collector->rows.items;
    char *const *owners = collector->owners.items;
    Item *sorted = collector->sorted.items;
    for (size_t i = 0, count = collector->rows.count; i < count; i++)
        sorted[(*row_count_of(owners[i]))++] = rows[i];
}

/* Sorting and copying a key's blobs would miss the cache on each, so those of the next keys are asked for. */
static void fetch_blobs(const Item *rows, size_t *fetched, size_t end, size_t count) {
    size_t next = larger(*fetched, end - smaller(end, PREFETCH_DISTANCE));
    for (*fetched = smaller(end + PREFETCH_DISTANCE, count); next < *fetched; next++)
        item_prefetch(rows[next]);
}

static void write_rows(Collector *collector) {
    sort_keys(collector);
    Item *rows = collector->rows.items, *scratch = collector->sorted.items;
    if (collector->table.count > 1) {
        group_rows(collector);
        rows = collector->sorted.items;
        scratch = collector->rows.items;
    }
    for (size_t i = 0, start = 0, fetched = 0; i < collector->table.count; i++) {
        char *state = visit_key(collector, i);
        size_t end = *row_count_of(state);
        if (collector->arena.blocks) fetch_blobs(rows, &fetched, end, collector->rows.count);
        sort_rows(rows + start, end - start, scratch);
        run_writer_add(&collector->writer, (uint32_t)collector->keys.items[i].order, key_of_state(state),
                       rows + start, end - start);
        start = end;
    }
}

void collector_seal(Collector *collector) {
    if (collector->table.count == 0) return;
    collector->writer.run.number = collector->next_run++;
    if (is_fold(collector))
        write_states(collector);
    else
        write_rows(collector);
    run_writer_end(&collector->writer);
    store_add(collector->writer.store, &collector->writer.run);
    key_table_clear(&collector->table);
    arena_reset(&collector->arena);
    collector->rows.count = collector->owners.count = 0;
}
