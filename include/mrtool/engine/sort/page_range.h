/* PageRange: consecutive rows of one page, and how many of those are cut at a position in the order. */
#ifndef MRTOOL_ENGINE_SORT_PAGE_RANGE_H
#define MRTOOL_ENGINE_SORT_PAGE_RANGE_H

#include "mrtool/engine/sort/page.h"

typedef struct {
    Page *page; /* held */
    uint32_t first_row, end_row;
    uint32_t first_group;
    uint32_t run;
} PageRange;

typedef ARRAY(PageRange) PageRanges;

typedef struct {
    uint32_t part;
    Text key;
    SortEntry row;
} Position;

static inline int compare_keys(const Page *page, const Group *group, const Position *position) {
    if (group->part != position->part) return group->part < position->part ? -1 : 1;
    return text_compare(group_key(page, group), position->key);
}

typedef enum { BEFORE_KEY, BEFORE_ROW, AFTER_ROW } CutPlace;

typedef struct {
    PageRange *rest; /* it reaches to its page's end */
    CutPlace place;
    uint32_t low, high, group; /* the search's own */
} Cut;

/* Moves the rows that come before a bound from each `rest` to a new range at the end of `ranges`. */
void cut_ranges(Cut *cuts, size_t count, const Position *bound, PageRanges *ranges);

#endif
