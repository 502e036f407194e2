/* Stable radix sorts of entries. `scratch` has room for as many entries as are sorted. */
#ifndef MRTOOL_ENGINE_SORT_RADIX_SORT_H
#define MRTOOL_ENGINE_SORT_RADIX_SORT_H

#include "mrtool/engine/sort/entry.h"

/* By `prefix` alone. */
void sort_by_prefix(SortEntry *entries, size_t count, SortEntry *scratch);

/* By `prefix`, then by suffix. */
void sort_rows(SortEntry *entries, size_t count, SortEntry *scratch);

/* By the padded text that each `payload` leads to. Afterwards entries with different `prefix` have different
 * texts. */
typedef Text TextOf(uint64_t payload);
void sort_by_text(SortEntry *entries, size_t count, SortEntry *scratch, TextOf *text_of_payload);

#endif
