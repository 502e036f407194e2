/* Repeats: rows of a sorter whose key and value an earlier row has. Where there are few different values, as
 * with latencies or ratings, dropping those as they come leaves almost nothing to sort.
 *
 * Only some are found, so what reads the rows must still allow for repeats. */
#ifndef MRTOOL_ENGINE_SORT_REPEATS_H
#define MRTOOL_ENGINE_SORT_REPEATS_H

#include "mrtool/engine/sort/sorter.h"

typedef struct {
    bool is_on, has_dropped;
    bool keeps_counts; /* in the bits of the row that stays, which must have no other use */
    uint64_t seen, repeated;
    uint32_t *places; /* by hash, where a row with that hash was last put; in the trial, more of the hash */
} RepeatFilter;

/* Looks at the sorter's last `count` rows. It drops none in a first trial, and turns itself off once most
 * rows are new, since even a few counts would double the size of the pages. */
void repeats_drop(RepeatFilter *filter, Sorter *sorter, size_t count);
void repeats_free(RepeatFilter *filter);

/* How many rows an entry stands for, where counts are kept. */
static inline uint64_t repeat_count(SortEntry entry) {
    return 1 + (entry_is_inline(entry) ? entry_bits(entry) : 0);
}

#endif
