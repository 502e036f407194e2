#include "mrtool/engine/slicer.h"

static int compare_keys(const Page *page, const Group *group, const Position *position) {
    if (group->part != position->part) return group->part < position->part ? -1 : 1;
    return text_compare(group_key(page, group), position->key);
}

static bool ends_earlier(const RunCursor *one, const RunCursor *other) {
    const Page *page = one->rest.page;
    int order = compare_keys(page, &page_groups(page)[page->group_count - 1], &other->last);
    if (order == 0) order = item_compare(one->last.row, other->last.row);
    return order ? order < 0 : one < other;
}

static void sift_down(Slicer *slicer, size_t at) {
    RunCursor **heap = slicer->heap;
    for (size_t child; (child = 2 * at + 1) < slicer->heap_count; at = child) {
        child += child + 1 < slicer->heap_count && ends_earlier(heap[child + 1], heap[child]);
        if (!ends_earlier(heap[child], heap[at])) return;
        RunCursor *swapped = heap[at];
        heap[at] = heap[child];
        heap[child] = swapped;
    }
}

static bool turn_page(Slicer *slicer, RunCursor *cursor) {
    Page *page = run_reader_next(&cursor->reader, slicer->store);
    cursor->rest = (Portion){
        .page = page, .end_row = page ? page->row_count : 0, .run = (uint32_t)(cursor - slicer->cursors)};
    if (!page) return false;
    const Group *group = &page_groups(page)[page->group_count - 1];
    cursor->last = (Position){group->part, group_key(page, group),
                              resolved(page_rows(page)[page->row_count - 1], page_heap(page))};
    return true;
}

void slicer_start(Slicer *slicer, const Store *store, const Run *runs, size_t count, size_t slice_size,
                  bool keeps_keys_whole) {
    *slicer = (Slicer){.store = store,
                       .keeps_keys_whole = keeps_keys_whole,
                       .slice_size = slice_size,
                       .cursor_count = count,
                       .cursors = allocate_zeroed(count, sizeof(RunCursor)),
                       .heap = allocate_zeroed(count, sizeof(RunCursor *))};
    for (size_t i = 0; i < count; i++) {
        slicer->cursors[i].reader.run = &runs[i];
        if (turn_page(slicer, &slicer->cursors[i])) slicer->heap[slicer->heap_count++] = &slicer->cursors[i];
    }
    for (size_t i = slicer->heap_count / 2; i > 0; i--) sift_down(slicer, i - 1);
}

void slicer_free(Slicer *slicer) {
    free(slicer->cursors);
    free(slicer->heap);
}

/* The first group whose key is not before the bound's. */
static uint32_t find_group(const Portion *rest, const Position *bound) {
    uint32_t low = rest->first_group, high = rest->page->group_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_keys(rest->page, &page_groups(rest->page)[middle], bound) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t find_row(const Page *page, uint32_t low, uint32_t high, Item bound, bool passes_ties) {
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (item_compare(resolved(page_rows(page)[middle], page_heap(page)), bound) < (int)passes_ties)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Takes the cursor's rows that come before the bound. Those that tie with it do if their run is earlier. */
static void cut(RunCursor *cursor, const Position *bound, bool takes_ties, Portions *portions) {
    Portion *rest = &cursor->rest;
    const Group *groups = page_groups(rest->page);
    uint32_t group = find_group(rest, bound),
             end = group > rest->first_group ? groups[group - 1].end : rest->first_row;
    if (group < rest->page->group_count && compare_keys(rest->page, &groups[group], bound) == 0) {
        end = find_row(rest->page, end, groups[group].end, bound->row, takes_ties);
        group += end == groups[group].end;
    }
    if (end == rest->first_row) return;
    page_hold(rest->page);
    ARRAY_PUSH(*portions, (Portion){rest->page, rest->first_row, end, rest->first_group, rest->run});
    rest->first_row = end;
    rest->first_group = group;
}

bool slicer_take(Slicer *slicer, Portions *portions, uint64_t *size) {
    portions->count = 0;
    for (size_t taken = 0; slicer->heap_count && taken < slicer->slice_size;) {
        RunCursor *first = slicer->heap[0];
        taken += first->rest.page->size;
        *size += first->rest.page->size;
        for (size_t i = 1; taken >= slicer->slice_size && i < slicer->heap_count; i++) {
            cut(slicer->heap[i], &first->last, slicer->keeps_keys_whole || slicer->heap[i] < first, portions);
        }
        ARRAY_PUSH(*portions, first->rest);
        if (!turn_page(slicer, first)) slicer->heap[0] = slicer->heap[--slicer->heap_count];
        sift_down(slicer, 0);
    }
    return slicer->heap_count > 0;
}
