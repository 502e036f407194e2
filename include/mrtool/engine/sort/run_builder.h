/* RunBuilder: one worker's means of writing the keys of a table, with their rows, as a sorted run. */
#ifndef MRTOOL_ENGINE_SORT_RUN_BUILDER_H
#define MRTOOL_ENGINE_SORT_RUN_BUILDER_H

#include "mrtool/engine/aggregate/key_table.h"
#include "mrtool/engine/engine.h"

typedef struct {
    const Engine *engine;
    RunWriter writer;
    ARRAY(SortEntry) keys, scratch;
    Text usual_tag; /* if not empty, a key that has no tag gets this one */
    Buffer tagged;
} RunBuilder;

static inline RunBuilder run_builder_for(Engine *engine) {
    return (RunBuilder){.engine = engine, .writer.store = &engine->store};
}

/* Starts a run: leaves in `keys` the parts and states of `count` of the table's keys, in order of part and
 * key. */
void run_builder_sort_keys(RunBuilder *builder, const KeyTable *table, size_t first, size_t count);

/* The state of one of those. They are visited out of the order in which they lie, so this asks ahead. */
static inline char *run_builder_state(const RunBuilder *builder, const KeyTable *table, size_t index) {
    enum { LOOKAHEAD = 16 };
    const SortEntry *keys = builder->keys.items;
    if (index + LOOKAHEAD < builder->keys.count) {
        const char *entry = (const char *)image_of_state(payload_address(keys[index + LOOKAHEAD].payload));
        prefetch(entry);
        prefetch(entry + table->entry_size - 1);
        prefetch_key(payload_address(keys[index + LOOKAHEAD / 2].payload));
    }
    return payload_address(keys[index].payload);
}

/* Adds the rows of the key at `index`. */
void run_builder_write(RunBuilder *builder, size_t index, const SortEntry *rows, size_t count);

/* Of rows that tie, those of the run with the lower number come first. */
void run_builder_end(RunBuilder *builder, Uint128 number);
void run_builder_free(RunBuilder *builder);

#endif
