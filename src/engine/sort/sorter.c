#include "mrtool/engine/sort/sorter.h"

#include "mrtool/base/machine.h"
#include "mrtool/engine/sort/radix_sort.h"

void sorter_start(Sorter *sorter, Engine *engine) {
    *sorter = (Sorter){.builder = run_builder_for(engine)};
    key_table_start(&sorter->table, sizeof(size_t), machine_seed());
}

SortEntry *sorter_admit(Sorter *sorter, const Text *keys, size_t count) {
    size_t start = sorter->rows.count;
    sorter->rows.count += count;
    ARRAY_RESERVE(sorter->rows, start + count);
    if (!keys) return sorter->rows.items + start;
    sorter->owners.count += count;
    ARRAY_RESERVE(sorter->owners, start + count);
    char **owners = sorter->owners.items + start;
    key_table_find(&sorter->table, keys, count, owners);
    for (size_t i = 0; i < count; i++) ++*sorter_row_count(owners[i]);
    return sorter->rows.items + start;
}

void sorter_drop_last(Sorter *sorter, size_t count) {
    sorter->rows.count -= count;
    if (sorter->owners.count) sorter->owners.count -= count;
    sorter->dropped += count;
}

const KeyTable *sorter_keys(Sorter *sorter) {
    if (sorter->rows.count && sorter->owners.count == 0) {
        char *state;
        key_table_find(&sorter->table, (Text[]){empty_text()}, 1, &state);
        *sorter_row_count(state) = sorter->rows.count + sorter->dropped;
    }
    return &sorter->table;
}

static void uncount_dropped_rows(Sorter *sorter) {
    for (size_t i = 0; sorter->dropped && i < sorter->table.count; i++)
        *sorter_row_count(key_table_state(&sorter->table, i)) = 0;
    for (size_t i = 0; sorter->dropped && i < sorter->owners.count; i++)
        ++*sorter_row_count(sorter->owners.items[i]);
    sorter->dropped = 0;
}

/* A counting sort by key, which leaves each key's count at the end of its rows. */
static void group_rows(Sorter *sorter, SortEntry *grouped) {
    for (size_t i = 0, start = 0; i < sorter->table.count; i++) {
        size_t *count = sorter_row_count(run_builder_state(&sorter->builder, &sorter->table, i)),
               size = *count;
        *count = start;
        start += size;
    }
    const SortEntry *rows = sorter->rows.items;
    char *const *owners = sorter->owners.items;
    for (size_t i = 0, count = sorter->rows.count; i < count; i++)
        grouped[(*sorter_row_count(owners[i]))++] = rows[i];
}

/* Sorting and copying a key's blobs would miss the cache on each, so those of the next keys are asked for. */
static void fetch_blobs(const SortEntry *rows, size_t *fetched, size_t end, size_t count) {
    enum { LOOKAHEAD = 16 };
    size_t next = larger(*fetched, end - smaller(end, LOOKAHEAD));
    for (*fetched = smaller(end + LOOKAHEAD, count); next < *fetched; next++) entry_prefetch(rows[next]);
}

void sorter_clear(Sorter *sorter) {
    key_table_clear(&sorter->table);
    arena_reset(&sorter->blobs);
    sorter->rows.count = sorter->owners.count = sorter->dropped = 0;
}

void sorter_seal(Sorter *sorter) {
    RunBuilder *builder = &sorter->builder;
    if (sorter->rows.count == 0) return;
    uncount_dropped_rows(sorter);
    const KeyTable *keys = sorter_keys(sorter);
    ARRAY_RESERVE(builder->scratch, sorter->rows.count);
    run_builder_sort_keys(builder, keys, 0, keys->count);
    SortEntry *rows = sorter->rows.items, *scratch = builder->scratch.items;
    if (sorter->table.count > 1) {
        group_rows(sorter, scratch);
        rows = scratch;
        scratch = sorter->rows.items;
    }
    for (size_t i = 0, start = 0, end, fetched = 0; i < sorter->table.count; i++, start = end) {
        end = *sorter_row_count(run_builder_state(builder, &sorter->table, i));
        if (sorter->blobs.blocks) fetch_blobs(rows, &fetched, end, sorter->rows.count);
        sort_rows(rows + start, end - start, scratch);
        run_builder_write(builder, i, rows + start, end - start);
    }
    run_builder_end(builder, sorter->next_run++);
    sorter_clear(sorter);
}

static void seal_and_release(Sorter *sorter) {
    sorter_seal(sorter);
    ARRAY_FREE(sorter->rows);
    ARRAY_FREE(sorter->owners);
    ARRAY_FREE(sorter->builder.keys);
    ARRAY_FREE(sorter->builder.scratch);
    arena_free(&sorter->blobs);
    key_table_free(&sorter->table);
}

bool sorter_is_full(const Sorter *sorter) {
    const Budget *budget = &sorter->builder.engine->query->budget;
    size_t size = key_table_size(&sorter->table, KEYS_AT_ONCE) + arena_used(&sorter->blobs) +
                  (sorter->table.count + 2 * sorter->rows.count) * sizeof(SortEntry) +
                  sorter->owners.count * sizeof(char *);
    return size + budget->greatest_block >= budget->sorter_memory;
}

void sorter_seal_if_full(Sorter *sorter) {
    if (sorter_is_full(sorter)) seal_and_release(sorter);
}

void sorter_keep_first(Sorter *sorter, size_t count, bool is_unique) {
    ARRAY_RESERVE(sorter->builder.scratch, sorter->rows.count);
    SortEntry *rows = sorter->rows.items;
    sort_rows(rows, sorter->rows.count, sorter->builder.scratch.items);
    Arena blobs = {0};
    size_t kept = 0;
    for (size_t i = 0; i < sorter->rows.count && kept < count; i++) {
        if (!is_unique || kept == 0 || !entry_repeats(rows[kept - 1], rows[i]))
            rows[kept++] = entry_copy(rows[i], &blobs);
    }
    sorter->rows.count = kept;
    arena_free(&sorter->blobs);
    sorter->blobs = blobs;
}

void sorter_finish(Sorter *sorter) {
    seal_and_release(sorter);
    run_builder_free(&sorter->builder);
}
