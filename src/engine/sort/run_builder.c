#include "mrtool/engine/sort/run_builder.h"

#include "mrtool/engine/operator.h"
#include "mrtool/engine/sort/radix_sort.h"

static Text key_of_payload(uint64_t payload) { return key_of_state(payload_address(payload)); }

void run_builder_sort_keys(RunBuilder *builder, const KeyTable *table, size_t first, size_t count) {
    KeyPartitioner partitioner = builder->engine->query->key_partitioner;
    ARRAY_RESERVE(builder->keys, count);
    ARRAY_RESERVE(builder->scratch, count);
    SortEntry *keys = builder->keys.items;
    builder->keys.count = count;
    for (size_t i = 0; i < count; i++) keys[i].payload = (uintptr_t)key_table_state(table, first + i);
    sort_by_text(keys, count, builder->scratch.items, key_of_payload);
    for (size_t i = 0; i < count; i++) {
        keys[i].prefix =
            partitioner.place
                ? partitioner.place(partitioner.context, untagged(key_of_payload(keys[i].payload),
                                                                  builder->engine->shape.counts[ROLE_KEY]))
                : 0;
    }
    if (partitioner.place) sort_by_prefix(keys, count, builder->scratch.items);
}

void run_builder_write(RunBuilder *builder, size_t index, const SortEntry *rows, size_t count) {
    SortEntry entry = builder->keys.items[index];
    Text key = key_of_payload(entry.payload);
    if (builder->usual_tag.length &&
        untagged(key, builder->engine->shape.counts[ROLE_KEY]).length == key.length) {
        builder->tagged.length = 0;
        buffer_append(&builder->tagged, key);
        buffer_append(&builder->tagged, builder->usual_tag);
        key = buffer_text(&builder->tagged);
    }
    run_writer_add(&builder->writer, (uint32_t)entry.prefix, key, rows, count);
}

void run_builder_end(RunBuilder *builder, Uint128 number) {
    run_writer_end(&builder->writer);
    builder->writer.run.number = number;
    store_add(builder->writer.store, &builder->writer.run);
}

void run_builder_free(RunBuilder *builder) {
    run_writer_free(&builder->writer);
    buffer_free(&builder->tagged);
    ARRAY_FREE(builder->keys);
    ARRAY_FREE(builder->scratch);
}
