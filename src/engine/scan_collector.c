/* A scan's rows are sealed after each block of input, or sooner if memory is full, because a run's number
 * must place all of its rows in the input's order. */

#include "mrtool/engine/collector.h"
#include "mrtool/engine/sort.h"

typedef struct {
    Collector common;
    KeyTable table;       /* a key's state counts its rows */
    ARRAY(Item) rows;     /* as they came */
    ARRAY(char *) owners; /* each row's state, if the rows have keys */
    Arena blobs;
} ScanCollector;

static size_t *row_count_of(char *state) { return (size_t *)(void *)state; }

/* A counting sort by key, which leaves each key's count at the end of its rows. */
static void group_rows(ScanCollector *collector, Item *grouped) {
    for (size_t i = 0, start = 0; i < collector->table.count; i++) {
        size_t *count = row_count_of(collector_visit_key(&collector->common, &collector->table, i)),
               size = *count;
        *count = start;
        start += size;
    }
    const Item *rows = collector->rows.items;
    char *const *owners = collector->owners.items;
    for (size_t i = 0, count = collector->rows.count; i < count; i++)
        grouped[(*row_count_of(owners[i]))++] = rows[i];
}

/* Sorting and copying a key's blobs would miss the cache on each, so those of the next keys are asked for. */
static void fetch_blobs(const Item *rows, size_t *fetched, size_t end, size_t count) {
    enum { LOOKAHEAD = 16 };
    size_t next = larger(*fetched, end - smaller(end, LOOKAHEAD));
    for (*fetched = smaller(end + LOOKAHEAD, count); next < *fetched; next++) item_prefetch(rows[next]);
}

static void seal(Collector *common) {
    ScanCollector *collector = (ScanCollector *)common;
    if (collector->rows.count == 0) return;
    ARRAY_RESERVE(common->scratch, collector->rows.count);
    collector_sort_keys(common, &collector->table, 0, collector->table.count);
    Item *rows = collector->rows.items, *scratch = common->scratch.items;
    if (collector->table.count > 1) {
        group_rows(collector, scratch);
        rows = scratch;
        scratch = collector->rows.items;
    }
    for (size_t i = 0, start = 0, end, fetched = 0; i < collector->table.count; i++, start = end) {
        end = *row_count_of(collector_visit_key(common, &collector->table, i));
        if (collector->blobs.blocks) fetch_blobs(rows, &fetched, end, collector->rows.count);
        sort_rows(rows + start, end - start, scratch);
        collector_write(common, i, rows + start, end - start);
    }
    collector_end_run(common);
    key_table_clear(&collector->table);
    arena_reset(&collector->blobs);
    collector->rows.count = collector->owners.count = 0;
}

static void seal_and_release(ScanCollector *collector) {
    seal(&collector->common);
    ARRAY_FREE(collector->rows);
    ARRAY_FREE(collector->owners);
    ARRAY_FREE(collector->common.keys);
    ARRAY_FREE(collector->common.scratch);
    arena_free(&collector->blobs);
    key_table_free(&collector->table);
    key_table_start(&collector->table, sizeof(size_t));
}

/* The memory is given up too, since the next rows may need it in other proportions. */
static void seal_if_full(ScanCollector *collector) {
    const Tuning *tuning = &collector->common.plan->tuning;
    size_t size_when_sealed = key_table_size(&collector->table, BATCH_ROWS) + arena_used(&collector->blobs) +
                              (collector->table.count + 2 * collector->rows.count) * sizeof(Item) +
                              collector->owners.count * sizeof(char *);
    if (size_when_sealed + tuning->greatest_block >= tuning->worker_memory) seal_and_release(collector);
}

/* Returns where the rows go. `keys` is NULL for rows without any. */
static Item *admit_rows(ScanCollector *collector, const Text *keys, size_t count) {
    /* Files that disagree on having a key are refused, but only after they have been read. */
    if ((keys != NULL) != (collector->owners.count > 0)) seal(&collector->common);
    size_t start = collector->rows.count;
    collector->rows.count += count;
    ARRAY_RESERVE(collector->rows, start + count);
    if (!keys) {
        char *state;
        key_table_find(&collector->table, empty_key(), 1, &state);
        *row_count_of(state) += count;
        return collector->rows.items + start;
    }
    collector->owners.count += count;
    ARRAY_RESERVE(collector->owners, start + count);
    char **owners = collector->owners.items + start;
    key_table_find(&collector->table, keys, count, owners);
    for (size_t i = 0; i < count; i++) ++*row_count_of(owners[i]);
    return collector->rows.items + start;
}

static void add_batch(void *context, const Batch *batch) {
    ScanCollector *collector = context;
    const Plan *plan = collector->common.plan;
    plan->job->scan->pack(&plan->query, batch, admit_rows(collector, batch->keys, batch->count),
                          &collector->blobs);
    seal_if_full(collector);
}

static bool add_item(Collector *common, Text key, Item item) {
    ScanCollector *collector = (ScanCollector *)common;
    Item *row = admit_rows(collector, &key, 1);
    size_t size = blob_size(item_blob(item));
    *row =
        (Item){item.order, (uintptr_t)memcpy(arena_allocate(&collector->blobs, size), item_blob(item), size)};
    seal_if_full(collector);
    return true;
}

static void finish(Collector *common) {
    seal_and_release((ScanCollector *)common);
    collector_free(common);
}

Collector *new_scan_collector(const Plan *plan, Store *store) {
    ScanCollector *collector = allocate(sizeof *collector);
    *collector =
        (ScanCollector){.common = {add_batch, add_item, seal, finish, .plan = plan, .writer.store = store}};
    key_table_start(&collector->table, sizeof(size_t));
    return &collector->common;
}
