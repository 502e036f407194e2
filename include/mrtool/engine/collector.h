/* Collector: where one worker groups rows by key, until it *seals* them as sorted runs. There is one kind
 * for folds and one for scans; each starts with this interface. */
#ifndef MRTOOL_ENGINE_COLLECTOR_H
#define MRTOOL_ENGINE_COLLECTOR_H

#include "mrtool/engine/key_table.h"
#include "mrtool/engine/plan.h"
#include "mrtool/engine/store.h"

typedef struct Collector Collector;

struct Collector {
    BatchSink *add_batch; /* its context is the collector */
    /* Adds a scan's row, copying its blob, or merges a fold's packed states. False if they are corrupt. */
    bool (*add_item)(Collector *collector, Text key, Item item);
    void (*end_block)(Collector *collector); /* optional */
    void (*finish)(Collector *collector);    /* seals what is left, and frees the collector */

    const Plan *plan;
    uint64_t next_run; /* the number for the next that is sealed */
    RunWriter writer;
    ARRAY(Item) keys, scratch; /* for collector_sort_keys() */
};

Collector *new_fold_collector(const Plan *plan, Store *store);
Collector *new_scan_collector(const Plan *plan, Store *store);

/* Runs are numbered by the block that they come from. */
static inline void collector_start_block(Collector *collector, uint64_t ticket) {
    collector->next_run = ticket << 24;
}

/* The rest is for the two kinds. */

/* Leaves in `keys` the parts and states of `count` of the table's keys, in order of part and key. */
void collector_sort_keys(Collector *collector, const KeyTable *table, size_t first, size_t count);

/* The state of one of those. They are visited out of the order in which they lie, so this asks ahead. */
static inline char *collector_visit_key(const Collector *collector, const KeyTable *table, size_t index) {
    enum { LOOKAHEAD = 16 };
    const Item *keys = collector->keys.items;
    if (index + LOOKAHEAD < collector->keys.count) {
        const char *entry = (const char *)image_of_state(detail_address(keys[index + LOOKAHEAD].detail));
        PREFETCH(entry);
        PREFETCH(entry + table->entry_size - 1);
        prefetch_key(detail_address(keys[index + LOOKAHEAD / 2].detail));
    }
    return detail_address(keys[index].detail);
}

/* Adds the rows of the key at `index` to the run that is being written. */
static inline void collector_write(Collector *collector, size_t index, const Item *rows, size_t count) {
    Item key = collector->keys.items[index];
    run_writer_add(&collector->writer, (uint32_t)key.order, key_of_state(detail_address(key.detail)), rows,
                   count);
}

void collector_end_run(Collector *collector);
void collector_free(Collector *collector);

/* The key of rows that have none. */
const Text *empty_key(void);

#endif
