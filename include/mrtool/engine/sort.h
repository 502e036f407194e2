/* Stable radix sorts of items. `scratch` has room for as many items as are sorted. */
#ifndef MRTOOL_ENGINE_SORT_H
#define MRTOOL_ENGINE_SORT_H

#include "mrtool/engine/item.h"

/* By `order` alone. */
void sort_by_order(Item *items, size_t count, Item *scratch);

/* By `order`, then by tail. */
void sort_rows(Item *items, size_t count, Item *scratch);

/* By the padded text that each `detail` leads to. Afterwards items with different `order` have different
 * texts. */
typedef Text TextOf(uint64_t detail);
void sort_by_text(Item *items, size_t count, Item *scratch, TextOf *text_of_detail);

#endif
