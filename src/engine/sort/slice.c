#include "mrtool/engine/sort/slice.h"

#include "mrtool/engine/sort/radix_sort.h"

/* `size` bytes hold something for each of the page's rows, about evenly. */
static void fetch_stretch(const PageRange *range, const void *bytes, size_t size) {
    size_t rows = range->page->row_count;
    for (size_t at = size * range->first_row / rows, end = size * range->end_row / rows; at < end;
         at += CACHE_LINE)
        prefetch((const char *)bytes + at);
}

/* Ranges are short and will be visited out of order, so the processor cannot foresee the reads. */
static void fetch_range(const PageRange *range) {
    const Page *page = range->page;
    fetch_stretch(range, page_groups(page), page->group_count * sizeof(Group));
    fetch_stretch(range, page_heap(page), (size_t)((const char *)page + page->size - page_heap(page)));
    if (page->group_count > 1)
        fetch_stretch(range, page_row_at(page, 0), page->row_count * page_row_words(page) * sizeof(uint64_t));
}

static void add_group_ranges(Slice *slice, const PageRange *range) {
    const Page *page = range->page;
    const Group *group = page_groups(page) + range->first_group;
    ARRAY_RESERVE(slice->groups_in_pages,
                  slice->groups_in_pages.count + page->group_count - range->first_group);
    for (uint32_t row = range->first_row, end; row < range->end_row; row = end, group++) {
        end = (uint32_t)smaller(group->end, range->end_row);
        slice->groups_in_pages.items[slice->groups_in_pages.count++] =
            (GroupRange){group_key(page, group), page, row, end - row, group->part};
    }
}

static void reserve_order(Slice *slice, size_t count) {
    ARRAY_RESERVE(slice->order, count);
    ARRAY_RESERVE(slice->scratch, count);
}

/* The sorts that follow are stable, so listing the groups run by run is what settles ties. */
static size_t list_group_ranges(Slice *slice) {
    size_t count = slice->ranges.count, row_count = 0;
    reserve_order(slice, count);
    for (size_t i = 0; i < count; i++) slice->order.items[i] = (SortEntry){slice->ranges.items[i].run, i};
    sort_by_prefix(slice->order.items, count, slice->scratch.items);
    slice->groups_in_pages.count = 0;
    for (size_t i = 0; i < count; i++) {
        const PageRange *range = &slice->ranges.items[slice->order.items[i].payload];
        if (i + 1 < count) fetch_range(&slice->ranges.items[slice->order.items[i + 1].payload]);
        add_group_ranges(slice, range);
        row_count += range->end_row - range->first_row;
    }
    return row_count;
}

static const GroupRange *group_range_of(SortEntry entry) { return payload_address(entry.payload); }
static Text key_of_payload(uint64_t payload) { return ((const GroupRange *)payload_address(payload))->key; }

static void sort_group_ranges(Slice *slice) {
    size_t count = slice->groups_in_pages.count;
    bool spans_parts = false;
    reserve_order(slice, count);
    SortEntry *order = slice->order.items;
    for (size_t i = 0; i < count; i++) {
        order[i].payload = (uintptr_t)&slice->groups_in_pages.items[i];
        spans_parts |= slice->groups_in_pages.items[i].part != slice->groups_in_pages.items[0].part;
    }
    sort_by_text(order, count, slice->scratch.items, key_of_payload);
    if (!spans_parts) return;
    for (size_t i = 0; i < count; i++) order[i].prefix = group_range_of(order[i])->part;
    sort_by_prefix(order, count, slice->scratch.items);
}

static inline bool has_same_key(SortEntry one, SortEntry other) {
    return one.prefix == other.prefix &&
           padded_texts_equal(group_range_of(one)->key, group_range_of(other)->key);
}

HOT_FUNCTION void slice_gather(Slice *slice) {
    slice->rows.count = list_group_ranges(slice);
    sort_group_ranges(slice);
    ARRAY_RESERVE(slice->rows, slice->rows.count + 1); /* an inline entry's bytes are read as padded ones */
    ARRAY_RESERVE(slice->scratch, slice->rows.count);
    ARRAY_RESERVE(slice->groups, slice->groups_in_pages.count);
    slice->groups.count = 0;
    const SortEntry *order = slice->order.items;
    SortEntry *out = slice->rows.items;
    for (size_t first = 0, end = 0; first < slice->groups_in_pages.count; first = end) {
        SortEntry *rows = out;
        do {
            const GroupRange *range = group_range_of(order[end++]);
            page_copy_rows(range->page, range->first_row, range->count, out);
            out += range->count;
        } while (end < slice->groups_in_pages.count && has_same_key(order[first], order[end]));
        if (end - first > 1) sort_rows(rows, (size_t)(out - rows), slice->scratch.items);
        slice->groups.items[slice->groups.count++] =
            (SliceGroup){group_range_of(order[first])->key, group_range_of(order[first])->part, rows,
                         (size_t)(out - rows)};
    }
}

void slice_release(Slice *slice) {
    for (size_t i = 0; i < slice->ranges.count; i++) page_release(slice->ranges.items[i].page);
}

void slice_free(Slice *slice) {
    ARRAY_FREE(slice->ranges);
    buffer_free(&slice->key);
    ARRAY_FREE(slice->groups);
    ARRAY_FREE(slice->rows);
    ARRAY_FREE(slice->groups_in_pages);
    ARRAY_FREE(slice->order);
    ARRAY_FREE(slice->scratch);
}
