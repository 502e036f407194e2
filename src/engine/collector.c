#include "mrtool/engine/collector.h"

#include "mrtool/engine/sort.h"

const Text *empty_key(void) {
    static const Text key = {text_padding + PADDING, 0};
    return &key;
}

static Text key_of_detail(uint64_t detail) { return key_of_state(detail_address(detail)); }

void collector_sort_keys(Collector *collector, const KeyTable *table, size_t first, size_t count) {
    const Partitioner *partitioner = &collector->plan->partitioner;
    ARRAY_RESERVE(collector->keys, count);
    ARRAY_RESERVE(collector->scratch, count);
    Item *keys = collector->keys.items;
    collector->keys.count = count;
    collector->writer.run.number = collector->next_run++;
    for (size_t i = 0; i < count; i++) keys[i].detail = (uintptr_t)key_table_state(table, first + i);
    sort_by_text(keys, count, collector->scratch.items, key_of_detail);
    bool is_parted = partitioner_is_used(partitioner);
    for (size_t i = 0; i < count; i++)
        keys[i].order = is_parted ? partitioner_place(partitioner, key_of_detail(keys[i].detail)) : 0;
    if (is_parted) sort_by_order(keys, count, collector->scratch.items);
}

void collector_end_run(Collector *collector) {
    run_writer_end(&collector->writer);
    store_add(collector->writer.store, &collector->writer.run);
}

void collector_free(Collector *collector) {
    run_writer_free(&collector->writer);
    ARRAY_FREE(collector->keys);
    ARRAY_FREE(collector->scratch);
    free(collector);
}
