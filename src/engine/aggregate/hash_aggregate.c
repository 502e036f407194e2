#include "mrtool/engine/aggregate/hash_aggregate.h"

#include "mrtool/base/machine.h"
#include "mrtool/base/pipeline.h"

enum {
    /* More partitions make it rarer that two workers want the same one. Fewer make each turn at one longer,
     * and so its prefetching better, and they reach huge pages sooner. */
    PARTITIONS_A_RIVAL = 4,
    PARTITION_LIMIT = 256,
    MERGED_AT_ONCE = 4096,
    MERGED_SIZE = 256 * 1024, /* entries that only pass through should not leave the cache */
    UNCHECKED_FILLS = 32,     /* how many tables' worth of rows pass through before looking is tried again */
};

static const Budget *budget_of(const HashAggregate *aggregate) { return &aggregate->engine->query->budget; }

void hash_aggregate_start(HashAggregate *aggregate, Engine *engine, const StateLayout *layout) {
    size_t rivals = larger(engine->query->budget.threads - 1, 1),
           count = (size_t)1 << bit_width(smaller(PARTITIONS_A_RIVAL * rivals, PARTITION_LIMIT) - 1);
    *aggregate = (HashAggregate){.engine = engine,
                                 .layout = layout,
                                 .seed = machine_seed(),
                                 .partitions = allocate_zeroed(count, sizeof(Partition)),
                                 .partition_count = count};
    for (size_t i = 0; i < count; i++) {
        pthread_mutex_init(&aggregate->partitions[i].lock, NULL);
        key_table_start(&aggregate->partitions[i].table, layout->size, aggregate->seed);
    }
}

/* Keys are sealed as many runs, each small enough to be sorted in the cache. */
static void seal_table(HashAggregate *aggregate, KeyTable *table, Arena *arena, RunBuilder *builder) {
    size_t keys_a_run = larger(budget_of(aggregate)->run_size / CACHE_LINE, 1);
    size_t runs = (table->count + keys_a_run - 1) / keys_a_run;
    Buffer packed = {0};
    if (runs) aggregate->has_runs = true;
    key_table_drop_slots(table);
    for (size_t first = 0; runs; first += builder->keys.count, runs--) {
        run_builder_sort_keys(builder, table, first, (table->count - first) / runs);
        for (size_t i = 0; i < builder->keys.count; i++) {
            SortEntry entry = state_pack(aggregate->layout, run_builder_state(builder, table, i), &packed);
            run_builder_write(builder, i, &entry, 1);
        }
        run_builder_end(builder, 0);
    }
    buffer_free(&packed);
    key_table_free(table);
    arena_free(arena);
}

/* The partition's lock is held. */
static void note_size(HashAggregate *aggregate, Partition *partition) {
    size_t size = key_table_size(&partition->table, KEYS_AT_ONCE) + partition->table.arena.room +
                  partition->arena.claimed;
    aggregate->size += size - atomic_exchange(&partition->size, size);
}

static void seal_partition(HashAggregate *aggregate, Partition *partition, RunBuilder *builder) {
    seal_table(aggregate, &partition->table, &partition->arena, builder);
    note_size(aggregate, partition);
}

/* One that is much smaller than its share would make too short a run. */
static void spill_if_full(HashAggregate *aggregate, RunBuilder *builder) {
    size_t memory = budget_of(aggregate)->table_memory, least = memory / aggregate->partition_count / 4;
    for (size_t i = 0; i < aggregate->partition_count && aggregate->size > memory; i++) {
        Partition *partition = &aggregate->partitions[i];
        pthread_mutex_lock(&partition->lock);
        if (partition->size >= least && aggregate->size > memory)
            seal_partition(aggregate, partition, builder);
        pthread_mutex_unlock(&partition->lock);
    }
}

/* Entries of a worker's table, partition by partition. */
typedef struct {
    char *states[MERGED_AT_ONCE];
    uint32_t hashes[MERGED_AT_ONCE];
    uint32_t starts[PARTITION_LIMIT + 1];
} Partitioned;

static void partition_entries(const LocalAggregate *local, size_t first, size_t count, Partitioned *out) {
    size_t mask = local->shared->partition_count - 1;
    char *states[MERGED_AT_ONCE];
    uint32_t hashes[MERGED_AT_ONCE], ends[PARTITION_LIMIT] = {0};
    key_table_list(&local->table, first, count, states, hashes);
    for (size_t i = 0; i < count; i++) ends[hashes[i] & mask]++;
    out->starts[0] = 0;
    for (size_t i = 0; i <= mask; i++) {
        out->starts[i + 1] = out->starts[i] + ends[i];
        ends[i] = out->starts[i];
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t place = ends[hashes[i] & mask]++;
        out->states[place] = states[i];
        out->hashes[place] = hashes[i];
    }
}

/* Partitions fill at one pace, and every worker soon needs the one that is growing. So rather than wait, the
 * others grow those whose turn is near. That takes memory early, so it is done only while there is plenty. */
static void make_room(HashAggregate *aggregate, KeyTable *table, size_t coming) {
    if (aggregate->size > budget_of(aggregate)->table_memory / 4) return;
    if (aggregate->growing) coming += table->count / 32;
    if (key_table_has_room(table, coming)) return;
    aggregate->growing++;
    key_table_make_room(table, coming);
    aggregate->growing--;
}

/* Unlocks the partition. */
static void merge_into(LocalAggregate *local, size_t index, const Partitioned *entries) {
    const StateLayout *layout = local->shared->layout;
    Partition *partition = &local->shared->partitions[index];
    make_room(local->shared, &partition->table, entries->starts[index + 1] - entries->starts[index]);
    for (size_t first = entries->starts[index], count;
         (count = smaller(entries->starts[index + 1] - first, KEYS_AT_ONCE)); first += count) {
        char *states[KEYS_AT_ONCE];
        key_table_find_listed(&partition->table, entries->states + first, entries->hashes + first, count,
                              states);
        for (const StateSlot *slot = layout->slots.items; slot < ARRAY_END(layout->slots); slot++)
            slot->accumulator->merge(states, entries->states + first, slot->offset, count, &partition->arena);
    }
    if (partition->table.count >= KEY_TABLE_LIMIT) seal_partition(local->shared, partition, &local->builder);
    note_size(local->shared, partition);
    pthread_mutex_unlock(&partition->lock);
}

/* A partition that another worker has is left for last. */
static void merge_entries(LocalAggregate *local, const Partitioned *entries) {
    Partition *partitions = local->shared->partitions;
    size_t count = local->shared->partition_count, busy[PARTITION_LIMIT], busy_count = 0;
    for (size_t step = 0; step < count; step++) {
        size_t index = (step + (entries->hashes[0] >> 16)) & (count - 1);
        if (entries->starts[index] == entries->starts[index + 1]) continue;
        if (pthread_mutex_trylock(&partitions[index].lock) == 0)
            merge_into(local, index, entries);
        else
            busy[busy_count++] = index;
    }
    for (size_t i = 0; i < busy_count; i++) {
        pthread_mutex_lock(&partitions[busy[i]].lock);
        merge_into(local, busy[i], entries);
    }
}

static void flush(LocalAggregate *local) {
    Partitioned entries;
    for (size_t first = 0, count; (count = smaller(local->table.count - first, MERGED_AT_ONCE));
         first += count) {
        partition_entries(local, first, count, &entries);
        merge_entries(local, &entries);
        spill_if_full(local->shared, &local->builder);
    }
    bool absorbs_little = local->rows_unchecked == 0 && local->rows < 3 * local->table.count;
    local->rows_unchecked -= smaller(local->rows_unchecked, local->rows);
    if (absorbs_little) {
        local->rows_unchecked = UNCHECKED_FILLS * local->table.count;
        key_table_free(&local->table);
    }
    key_table_clear(&local->table);
    arena_reset(&local->arena);
    local->rows = 0;
}

void local_aggregate_start(LocalAggregate *local, HashAggregate *shared) {
    *local = (LocalAggregate){.shared = shared, .builder = run_builder_for(shared->engine)};
    key_table_start(&local->table, shared->layout->size, shared->seed);
}

size_t local_aggregate_batch_size(const LocalAggregate *local) {
    return clamped(budget_of(local->shared)->local_table_size / 4 / local->table.entry_size, 1, KEYS_AT_ONCE);
}

static bool is_full(const LocalAggregate *local, size_t coming) {
    size_t size = key_table_size(&local->table, coming) + arena_used(&local->arena),
           limit = budget_of(local->shared)->local_table_size;
    if (local->rows_unchecked && (local->table.count + coming > MERGED_AT_ONCE || size > MERGED_SIZE))
        return true;
    /* Where few keys have come twice by half way, the other half will not hold the rest either. */
    return size > (4 * local->rows < 7 * local->table.count ? limit / 2 : limit);
}

void local_aggregate_find(LocalAggregate *local, const Text *keys, size_t count, char **states) {
    if (local->table.count && is_full(local, count)) flush(local);
    (local->rows_unchecked ? key_table_append : key_table_find)(&local->table, keys, count, states);
    local->rows += count;
}

/* A table that was never full is a run as it is. */
void local_aggregate_finish(LocalAggregate *local) {
    if (local->shared->size || local->rows_unchecked) flush(local);
    seal_table(local->shared, &local->table, &local->arena, &local->builder);
    run_builder_free(&local->builder);
}

typedef struct {
    HashAggregate *aggregate;
    RunBuilder *builders; /* for each worker */
    TableConsumer *consume;
    void *context;
} Sealing;

static bool take_partition(const Task *task) {
    return task->ticket + 1 < ((const Sealing *)task->context)->aggregate->partition_count;
}

static void seal_taken_partition(const Task *task) {
    const Sealing *sealing = task->context;
    Partition *partition = &sealing->aggregate->partitions[task->ticket];
    if (sealing->consume) {
        sealing->consume(sealing->context, task->worker, &partition->table);
        key_table_free(&partition->table);
    }
    seal_partition(sealing->aggregate, partition, &sealing->builders[task->worker]);
    pthread_mutex_destroy(&partition->lock);
}

void hash_aggregate_seal(HashAggregate *aggregate, TableConsumer *consume, void *context) {
    size_t threads = aggregate->size ? budget_of(aggregate)->threads : 1;
    Sealing sealing = {aggregate, allocate(threads * sizeof(RunBuilder)), consume, context};
    for (size_t i = 0; i < threads; i++) sealing.builders[i] = run_builder_for(aggregate->engine);
    pipeline_run(&(Pipeline){.context = &sealing,
                             .workers = threads,
                             .slots = aggregate->partition_count,
                             .take = take_partition,
                             .work = seal_taken_partition});
    for (size_t i = 0; i < threads; i++) run_builder_free(&sealing.builders[i]);
    free(sealing.builders);
    free(aggregate->partitions);
}
