/* Only one thread at a time cuts, and nearly every step of a search misses the cache. So all the searches
 * take each step together, and wait for memory once. */

#include "mrtool/engine/sort/page_range.h"

#include "mrtool/engine/spill/store.h"

static inline uint32_t middle_of(const Cut *cut) { return cut->low + (cut->high - cut->low) / 2; }

static inline bool narrow(Cut *cut, bool is_middle_before) {
    uint32_t middle = middle_of(cut);
    cut->low = is_middle_before ? middle + 1 : cut->low;
    cut->high = is_middle_before ? cut->high : middle;
    return cut->low < cut->high;
}

static inline const Group *middle_group(const Cut *cut) {
    return &page_groups(cut->rest->page)[middle_of(cut)];
}

/* Leaves `low` at the first group whose key is not before the bound's. */
static void find_groups(Cut *cuts, size_t count, const Position *bound) {
    for (Cut *cut = cuts; cut < cuts + count; cut++) {
        cut->low = cut->rest->first_group;
        cut->high = cut->rest->page->group_count;
    }
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (const Cut *cut = cuts; cut < cuts + count; cut++) {
            if (cut->low < cut->high) prefetch(group_key(cut->rest->page, middle_group(cut)).bytes);
        }
        for (Cut *cut = cuts; cut < cuts + count; cut++) {
            if (cut->low == cut->high) continue;
            goes_on |= narrow(cut, compare_keys(cut->rest->page, middle_group(cut), bound) < 0);
            prefetch(middle_group(cut));
        }
    }
}

/* Goes from groups to the rows that the cut may fall among. */
static void enter_group(Cut *cut, const Position *bound) {
    const PageRange *rest = cut->rest;
    const Group *group = &page_groups(rest->page)[cut->group = cut->low];
    cut->low = cut->high = cut->group > rest->first_group ? group[-1].end : rest->first_row;
    if (cut->place != BEFORE_KEY && cut->group < rest->page->group_count &&
        compare_keys(rest->page, group, bound) == 0)
        cut->high = group->end;
}

static void find_rows(Cut *cuts, size_t count, SortEntry bound) {
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (Cut *cut = cuts; cut < cuts + count; cut++) {
            if (cut->low == cut->high) continue;
            const Page *page = cut->rest->page;
            uint64_t prefix = *page_row_at(page, middle_of(cut));
            goes_on |= narrow(cut, prefix != bound.prefix ? prefix < bound.prefix
                                                          : entry_compare(page_row(page, middle_of(cut)),
                                                                          bound) < (cut->place == AFTER_ROW));
            prefetch(page_row_at(page, middle_of(cut)));
        }
    }
}

void cut_ranges(Cut *cuts, size_t count, const Position *bound, PageRanges *ranges) {
    find_groups(cuts, count, bound);
    for (size_t i = 0; i < count; i++) enter_group(&cuts[i], bound);
    find_rows(cuts, count, bound->row);
    for (const Cut *cut = cuts; cut < cuts + count; cut++) {
        PageRange *rest = cut->rest;
        if (cut->low == rest->first_row) continue;
        page_hold(rest->page);
        ARRAY_PUSH(*ranges, (PageRange){rest->page, rest->first_row, cut->low, rest->first_group, rest->run});
        rest->first_row = cut->low;
        rest->first_group = cut->group + (cut->group < rest->page->group_count &&
                                          cut->low == page_groups(rest->page)[cut->group].end);
    }
}
