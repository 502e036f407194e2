#include "mrtool/engine/slice.h"

#include "mrtool/engine/sort.h"

/* `size` bytes hold something for each of the page's rows, about evenly. */
static void fetch_stretch(const Portion *portion, const void *bytes, size_t size) {
    size_t rows = portion->page->row_count;
    for (size_t at = size * portion->first_row / rows, end = size * portion->end_row / rows; at < end;
         at += CACHE_LINE)
        PREFETCH((const char *)bytes + at);
}

/* Portions are short and will be visited out of order, so the processor cannot foresee the reads. */
static void fetch_portion(const Portion *portion) {
    const Page *page = portion->page;
    fetch_stretch(portion, page_groups(page), page->group_count * sizeof(Group));
    fetch_stretch(portion, page_heap(page), (size_t)((const char *)page + page->size - page_heap(page)));
    if (page->group_count > 1) fetch_stretch(portion, page_rows(page), page->row_count * sizeof(Item));
}

static void add_shares(Slice *slice, const Portion *portion) {
    const Page *page = portion->page;
    const Group *group = page_groups(page) + portion->first_group;
    ARRAY_RESERVE(slice->shares, slice->shares.count + page->group_count - portion->first_group);
    for (uint32_t row = portion->first_row, end; row < portion->end_row; row = end, group++) {
        end = (uint32_t)smaller(group->end, portion->end_row);
        slice->shares.items[slice->shares.count++] =
            (Share){group_key(page, group), page_rows(page) + row, page_heap(page), end - row, group->part};
    }
}

static void reserve_order(Slice *slice, size_t count) {
    ARRAY_RESERVE(slice->order, count);
    ARRAY_RESERVE(slice->scratch, count);
}

/* The sorts that follow are stable, so listing the shares run by run is what settles ties. */
static size_t list_shares(Slice *slice) {
    size_t count = slice->portions.count, row_count = 0;
    reserve_order(slice, count);
    for (size_t i = 0; i < count; i++) slice->order.items[i] = (Item){slice->portions.items[i].run, i};
    sort_by_order(slice->order.items, count, slice->scratch.items);
    slice->shares.count = 0;
    for (size_t i = 0; i < count; i++) {
        const Portion *portion = &slice->portions.items[slice->order.items[i].detail];
        if (i + 1 < count) fetch_portion(&slice->portions.items[slice->order.items[i + 1].detail]);
        add_shares(slice, portion);
        row_count += portion->end_row - portion->first_row;
    }
    return row_count;
}

static const Share *share_of(Item item) { return detail_address(item.detail); }
static Text key_of_detail(uint64_t detail) { return ((const Share *)detail_address(detail))->key; }

static void sort_shares(Slice *slice) {
    size_t count = slice->shares.count;
    bool spans_parts = false;
    reserve_order(slice, count);
    Item *order = slice->order.items;
    for (size_t i = 0; i < count; i++) {
        order[i].detail = (uintptr_t)&slice->shares.items[i];
        spans_parts |= slice->shares.items[i].part != slice->shares.items[0].part;
    }
    sort_by_text(order, count, slice->scratch.items, key_of_detail);
    if (!spans_parts) return;
    for (size_t i = 0; i < count; i++) order[i].order = share_of(order[i])->part;
    sort_by_order(order, count, slice->scratch.items);
}

static inline bool has_same_key(Item one, Item other) {
    return one.order == other.order && padded_texts_equal(share_of(one)->key, share_of(other)->key);
}

static inline Item *copy_rows(Item *out, const Share *share) {
    const Item *rows = share->rows;
    const char *heap = share->heap;
    for (size_t i = 0, count = share->count; i < count; i++) out[i] = resolved(rows[i], heap);
    return out + share->count;
}

void slice_gather(Slice *slice) {
    slice->rows.count = list_shares(slice);
    sort_shares(slice);
    ARRAY_RESERVE(slice->rows, slice->rows.count + 1); /* see folding_merge() */
    ARRAY_RESERVE(slice->scratch, slice->rows.count);
    ARRAY_RESERVE(slice->groups, slice->shares.count);
    slice->groups.count = 0;
    const Item *order = slice->order.items;
    Item *out = slice->rows.items;
    for (size_t first = 0, end = 0; first < slice->shares.count; first = end) {
        Item *rows = out;
        do {
            out = copy_rows(out, share_of(order[end++]));
        } while (end < slice->shares.count && has_same_key(order[first], order[end]));
        if (end - first > 1) sort_rows(rows, (size_t)(out - rows), slice->scratch.items);
        slice->groups.items[slice->groups.count++] = (SliceGroup){
            share_of(order[first])->key, share_of(order[first])->part, rows, (size_t)(out - rows)};
    }
}

void slice_release(Slice *slice) {
    for (size_t i = 0; i < slice->portions.count; i++) page_release(slice->portions.items[i].page);
}

void slice_free(Slice *slice) {
    ARRAY_FREE(slice->portions);
    ARRAY_FREE(slice->groups);
    ARRAY_FREE(slice->rows);
    ARRAY_FREE(slice->shares);
    ARRAY_FREE(slice->order);
    ARRAY_FREE(slice->scratch);
}
