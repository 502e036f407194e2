#include "mrtool/engine/aggregate/sequence_counts.h"

#include "mrtool/engine/operator.h"
#include "mrtool/engine/sort/sorter.h"

static void add_to_count(const StateLayout *layout, char *state, Text tag, char *tagged_state) {
    size_t value = 0;
    SequenceKind kind = tag.length ? tag_read(tag, &value) : SEQUENCE_SORTED;
    uint64_t *count = (void *)(state + value * layout->size_a_value + layout->count_offsets[kind]);
    *count += kind == SEQUENCE_SORTED ? *sorter_row_count(tagged_state) : 1;
}

HOT_FUNCTION void count_sequences(LocalAggregate *states, const KeyTable *table) {
    const size_t most = local_aggregate_batch_size(states),
                 key_columns = states->shared->engine->shape.counts[ROLE_KEY];
    for (size_t first = 0, count; (count = smaller(table->count - first, most)); first += count) {
        Text keys[KEYS_AT_ONCE];
        char *found[KEYS_AT_ONCE];
        for (size_t i = 0; i < count; i++)
            keys[i] = untagged(key_of_state(key_table_state(table, first + i)), key_columns);
        local_aggregate_find(states, keys, count, found);
        for (size_t i = 0; i < count; i++) {
            char *tagged = key_table_state(table, first + i);
            add_to_count(states->shared->layout, found[i], text_after(key_of_state(tagged), keys[i].length),
                         tagged);
        }
    }
}

static void count_texts(void *workers, size_t worker, const KeyTable *table) {
    count_sequences((LocalAggregate *)workers + worker, table);
}

static bool take_worker(const Task *task) {
    return task->ticket + 1 < ((const LocalAggregate *)task->context)->shared->engine->query->budget.threads;
}
static void finish_worker(const Task *task) {
    local_aggregate_finish((LocalAggregate *)task->context + task->ticket);
}

void seal_distinct_texts(HashAggregate *texts, HashAggregate *states) {
    const Query *query = texts->engine->query;
    if (texts->has_runs || texts->size == 0 || query_writes_stage_lines(query)) {
        hash_aggregate_seal(texts, NULL, NULL);
        return;
    }
    const size_t threads = query->budget.threads;
    LocalAggregate *workers = allocate(threads * sizeof *workers);
    for (size_t i = 0; i < threads; i++) local_aggregate_start(&workers[i], states);
    hash_aggregate_seal(texts, count_texts, workers);
    pipeline_run(&(Pipeline){.context = workers,
                             .workers = threads,
                             .slots = threads,
                             .take = take_worker,
                             .work = finish_worker});
    free(workers);
}
