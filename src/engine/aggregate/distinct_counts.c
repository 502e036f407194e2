#include "mrtool/engine/aggregate/distinct_counts.h"

#include "mrtool/base/machine.h"
#include "mrtool/engine/aggregate/state_layout.h"
#include "mrtool/engine/operator.h"

static uint64_t *count_of(char *state) { return (uint64_t *)(void *)state; }

void write_distinct_counts(const KeyTable *texts, RunBuilder *builder) {
    const size_t key_columns = builder->engine->shape.counts[ROLE_KEY];
    KeyTable counts;
    key_table_start(&counts, sizeof(uint64_t), machine_seed());
    for (size_t first = 0, count; (count = smaller(texts->count - first, KEYS_AT_ONCE)); first += count) {
        Text keys[KEYS_AT_ONCE];
        char *states[KEYS_AT_ONCE];
        for (size_t i = 0; i < count; i++) {
            keys[i] = untagged(key_of_state(key_table_state(texts, first + i)), key_columns);
            keys[i].length += TAG_SIZE;
        }
        key_table_find(&counts, keys, count, states);
        for (size_t i = 0; i < count; i++) ++*count_of(states[i]);
    }
    run_builder_sort_keys(builder, &counts, 0, counts.count);
    for (size_t i = 0; i < counts.count; i++) {
        SortEntry entry = entry_inline(*count_of(run_builder_state(builder, &counts, i)), 0);
        run_builder_write(builder, i, &entry, 1);
    }
    run_builder_end(builder, 0);
    key_table_free(&counts);
}
