#include "mrtool/engine/sort/repeats.h"

enum {
    PLACE_BITS = 16, /* more places tell more values apart, but leave the cache */
    /* A trial has a row for so many bytes of a run. A longer one lets more values come round again. */
    RUN_BYTES_A_TRIAL_ROW = 128,
};

/* Here and below, `owners` is NULL for rows without keys. */
HOT_INLINE uint64_t hash_of_row(const SortEntry *rows, char *const *owners, size_t row) {
    return mix_words(rows[row].prefix ^ (owners ? (uintptr_t)owners[row] : 0), 0x9e3779b97f4a7c15U);
}

static size_t count_repeats(uint32_t *places, const SortEntry *rows, char *const *owners, size_t first,
                            size_t end) {
    size_t count = 0;
    for (size_t row = first; row < end; row++) {
        uint64_t hash = hash_of_row(rows, owners, row);
        uint32_t *place = &places[hash >> (64 - PLACE_BITS)];
        count += *place == (uint32_t)hash;
        *place = (uint32_t)hash;
    }
    return count;
}

/* Moves the rows that stay, from `kept` on, together, and returns their end. */
HOT_INLINE size_t keep_new_rows(const RepeatFilter *filter, SortEntry *rows, char **owners, size_t kept,
                                size_t end) {
    const uint64_t step = filter->keeps_counts ? 2 : 0; /* the bits lie above the payload's lowest */
    uint32_t *places = filter->places;
    for (size_t row = kept; row < end; row++) {
        const uint64_t prefix = rows[row].prefix;
        uint32_t *place = &places[hash_of_row(rows, owners, row) >> (64 - PLACE_BITS)];
        if (LIKELY(*place < kept && rows[*place].prefix == prefix &&
                   (!owners || owners[*place] == owners[row]) && !order_has_remainder(prefix) &&
                   prefix != ORDER_OF_MISSING)) {
            rows[*place].payload += step;
            continue;
        }
        *place = (uint32_t)kept;
        if (owners) owners[kept] = owners[row];
        rows[kept++] = rows[row];
    }
    return kept;
}

HOT_FUNCTION void repeats_drop(RepeatFilter *filter, Sorter *sorter, size_t count) {
    if (!filter->is_on) return;
    if (!filter->places) filter->places = allocate_zeroed((size_t)1 << PLACE_BITS, sizeof *filter->places);
    const size_t trial_rows = sorter->builder.engine->query->budget.run_size / RUN_BYTES_A_TRIAL_ROW;
    const size_t end = sorter->rows.count, first = end - count;
    SortEntry *rows = sorter->rows.items;
    char **owners = sorter->owners.count ? sorter->owners.items : NULL;
    if (filter->seen < trial_rows) {
        filter->repeated += count_repeats(filter->places, rows, owners, first, end);
    } else {
        size_t kept = owners ? keep_new_rows(filter, rows, owners, first, end)
                             : keep_new_rows(filter, rows, NULL, first, end);
        sorter_drop_last(sorter, end - kept);
        filter->repeated += end - kept;
        filter->has_dropped |= kept < end;
    }
    filter->seen += count;
    filter->is_on = filter->seen < trial_rows || 2 * filter->repeated >= filter->seen;
}

void repeats_free(RepeatFilter *filter) { free(filter->places); }
