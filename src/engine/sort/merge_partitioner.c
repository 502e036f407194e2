#include "mrtool/engine/sort/merge_partitioner.h"

#include "mrtool/engine/operator.h"

static bool ends_earlier(const RunCursor *one, const RunCursor *other) {
    const Page *page = one->rest.page;
    int order = compare_keys(page, &page_groups(page)[page->group_count - 1], &other->last);
    if (order == 0) order = entry_compare(one->last.row, other->last.row);
    return order ? order < 0 : one < other;
}

static void sift_down(MergePartitioner *partitioner, size_t at) {
    RunCursor **heap = partitioner->heap;
    for (size_t child; (child = 2 * at + 1) < partitioner->heap_count; at = child) {
        child += child + 1 < partitioner->heap_count && ends_earlier(heap[child + 1], heap[child]);
        if (!ends_earlier(heap[child], heap[at])) return;
        RunCursor *swapped = heap[at];
        heap[at] = heap[child];
        heap[child] = swapped;
    }
}

static bool turn_page(MergePartitioner *partitioner, RunCursor *cursor) {
    Page *page = run_reader_next(&cursor->reader, partitioner->store);
    cursor->rest = (PageRange){.page = page,
                               .end_row = page ? page->row_count : 0,
                               .run = (uint32_t)(cursor - partitioner->cursors)};
    if (!page) return false;
    const Group *group = &page_groups(page)[page->group_count - 1];
    cursor->last = (Position){group->part, group_key(page, group), page_row(page, page->row_count - 1)};
    return true;
}

void merge_partitioner_start(MergePartitioner *partitioner, const Run *runs, size_t count) {
    partitioner->cursors = allocate_zeroed(count, sizeof(RunCursor));
    partitioner->heap = allocate_zeroed(count, sizeof(RunCursor *));
    for (size_t i = 0; i < count; i++) {
        partitioner->cursors[i].reader.run = &runs[i];
        if (turn_page(partitioner, &partitioner->cursors[i]))
            partitioner->heap[partitioner->heap_count++] = &partitioner->cursors[i];
    }
    for (size_t i = partitioner->heap_count / 2; i > 0; i--) sift_down(partitioner, i - 1);
}

void merge_partitioner_free(MergePartitioner *partitioner) {
    free(partitioner->cursors);
    free(partitioner->heap);
    ARRAY_FREE(partitioner->cuts);
    ARRAY_FREE(partitioner->held);
    buffer_free(&partitioner->key);
}

/* Adds a cut of each run's current page to those that are listed, and makes them. Of rows that tie with the
 * bound, those of runs before `cursor` come before it; without a cursor, the cut is before the
 * bound's key. */
static void cut_runs(MergePartitioner *partitioner, const Position *bound, const RunCursor *cursor,
                     PageRanges *ranges) {
    for (size_t i = 0; i < partitioner->heap_count; i++) {
        RunCursor *other = partitioner->heap[i];
        CutPlace place = !cursor                                       ? BEFORE_KEY
                         : !partitioner->orders_ties || other < cursor ? AFTER_ROW
                                                                       : BEFORE_ROW;
        ARRAY_PUSH(partitioner->cuts, (Cut){.rest = &other->rest, .place = place});
    }
    if (partitioner->cuts.count) cut_ranges(partitioner->cuts.items, partitioner->cuts.count, bound, ranges);
    partitioner->cuts.count = 0;
}

static bool is_of_current_key(const MergePartitioner *partitioner, const Position *position) {
    return position->part == partitioner->part &&
           text_equal(untagged(position->key, partitioner->key_columns), buffer_text(&partitioner->key));
}

/* Moves whole pages to `held` until there are enough, or within a key until the next would pass its end.
 * Returns the cursor of the last, or NULL if it stopped short of enough. */
static const RunCursor *take_pages(MergePartitioner *partitioner, Position *last, uint64_t *size) {
    for (size_t taken = 0; partitioner->heap_count;) {
        RunCursor *first = partitioner->heap[0];
        if (partitioner->is_in_key && !is_of_current_key(partitioner, &first->last)) return NULL;
        taken += page_full_size(first->rest.page);
        *size += first->rest.page->size;
        *last = first->last;
        ARRAY_PUSH(partitioner->held, first->rest);
        if (!turn_page(partitioner, first))
            partitioner->heap[0] = partitioner->heap[--partitioner->heap_count];
        sift_down(partitioner, 0);
        if (taken >= partitioner->slice_size && partitioner->heap_count) return first;
    }
    return NULL;
}

/* Takes the keys before the last one that has been reached, if there are any. That one becomes the current
 * key. */
static bool take_whole_keys(MergePartitioner *partitioner, const Position *last, PageRanges *ranges) {
    PageRanges *held = &partitioner->held;
    partitioner->part = last->part;
    partitioner->key.length = 0;
    buffer_append(&partitioner->key, untagged(last->key, partitioner->key_columns));
    for (size_t i = 0; i < held->count; i++) ARRAY_PUSH(partitioner->cuts, (Cut){.rest = &held->items[i]});
    cut_runs(partitioner, &(Position){last->part, buffer_text(&partitioner->key), {0}}, NULL, ranges);
    size_t kept = 0;
    for (size_t i = 0; i < held->count; i++) {
        if (held->items[i].first_row < held->items[i].end_row)
            held->items[kept++] = held->items[i];
        else
            page_release(held->items[i].page);
    }
    held->count = kept;
    return ranges->count > 0;
}

/* Its tagged keys go on with a NUL, and every later key with a greater byte. */
static void take_rest_of_key(MergePartitioner *partitioner) {
    buffer_append_byte(&partitioner->key, '\1');
    cut_runs(partitioner, &(Position){partitioner->part, buffer_text(&partitioner->key), {0}}, NULL,
             &partitioner->held);
    partitioner->key.length--;
}

bool merge_partitioner_take(MergePartitioner *partitioner, Slice *slice, uint64_t *size) {
    Position last;
    const RunCursor *cursor = take_pages(partitioner, &last, size);
    slice->ranges.count = 0;
    slice->continues_key = partitioner->is_in_key;
    partitioner->is_in_key =
        cursor && (partitioner->is_in_key || !take_whole_keys(partitioner, &last, &slice->ranges));
    slice->ends_key = !partitioner->is_in_key;
    if (partitioner->is_in_key) cut_runs(partitioner, &last, cursor, &partitioner->held);
    if (slice->continues_key && slice->ends_key) take_rest_of_key(partitioner);
    if (slice->ranges.count == 0) {
        PageRanges empty = slice->ranges;
        slice->ranges = partitioner->held;
        partitioner->held = empty;
    }
    slice->part = partitioner->part;
    slice->key.length = 0;
    if (slice_is_partial(slice)) buffer_append(&slice->key, buffer_text(&partitioner->key));
    slice->rows_before = partitioner->row_count;
    for (size_t i = 0; i < slice->ranges.count; i++)
        partitioner->row_count += slice->ranges.items[i].end_row - slice->ranges.items[i].first_row;
    return partitioner->heap_count > 0;
}
