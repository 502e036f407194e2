/* HashAggregate: the states of all the keys, shared among the workers.
 *
 * Each worker first groups its rows in a small table of its own, which absorbs the keys that come often. When
 * that is full, its entries are merged into partitions by their hash, so that each key is held once however
 * many workers there are. While that table absorbs little, rows pass through it without being looked for.
 * When the partitions outgrow their memory, the first ones are sealed as runs, again and again, and the last
 * ones stay. */
#ifndef MRTOOL_ENGINE_AGGREGATE_HASH_AGGREGATE_H
#define MRTOOL_ENGINE_AGGREGATE_HASH_AGGREGATE_H

#include "mrtool/engine/aggregate/state_layout.h"
#include "mrtool/engine/sort/run_builder.h"

typedef struct {
    pthread_mutex_t lock; /* guards the table and the arena */
    KeyTable table;
    Arena arena; /* for what the states point to */
    atomic_size_t size;
    CACHE_LINE_GAP;
} Partition;

typedef struct {
    Engine *engine;
    const StateLayout *layout;
    uint64_t seed;
    Partition *partitions;
    size_t partition_count; /* a power of two */
    atomic_size_t size;
    atomic_bool has_runs;
    atomic_uint growing; /* partitions whose slots are being doubled */
} HashAggregate;

void hash_aggregate_start(HashAggregate *aggregate, Engine *engine, const StateLayout *layout);

typedef void TableConsumer(void *context, size_t worker, const KeyTable *table);

/* Seals the partitions as runs, or gives them to `consume` if there is one, and frees them. */
void hash_aggregate_seal(HashAggregate *aggregate, TableConsumer *consume, void *context);

/* One worker's way into a HashAggregate. */
typedef struct {
    HashAggregate *shared;
    KeyTable table;
    Arena arena;
    uint64_t rows;           /* since the table was last emptied */
    uint64_t rows_unchecked; /* that are still to pass through without being looked for */
    RunBuilder builder;
    CACHE_LINE_GAP;
} LocalAggregate;

void local_aggregate_start(LocalAggregate *local, HashAggregate *shared);

/* How many keys to find at once, so that their states stay within the budget. */
size_t local_aggregate_batch_size(const LocalAggregate *local);

/* The states are valid until the next call, and what they point to belongs in the `arena`. */
void local_aggregate_find(LocalAggregate *local, const Text *keys, size_t count, char **states);
void local_aggregate_finish(LocalAggregate *local);

#endif
