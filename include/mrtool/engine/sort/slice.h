/* Slice: a stretch of the merged runs, gathered key by key. It holds either whole keys, or a part of one. */
#ifndef MRTOOL_ENGINE_SORT_SLICE_H
#define MRTOOL_ENGINE_SORT_SLICE_H

#include "mrtool/engine/sort/page_range.h"
#include "mrtool/engine/spill/store.h"

/* The rows that a PageRange has of one key. */
typedef struct {
    Text key;
    const Page *page;
    uint32_t first_row, count, part;
} GroupRange;

typedef struct {
    Text key; /* with its tag, if it has one */
    uint32_t part;
    const SortEntry *rows; /* in order, ties by run */
    size_t count;
} SliceGroup;

/* All zeros is an empty one. Keys and blobs stay in the pages, which it holds until released. */
typedef struct {
    PageRanges ranges; /* each run's in order */
    uint64_t rows_before;
    bool continues_key, ends_key;
    Buffer key; /* of a partial slice, which may have no rows */
    uint32_t part;

    ARRAY(SliceGroup) groups;
    ARRAY(SortEntry) rows;
    ARRAY(GroupRange) groups_in_pages;
    ARRAY(SortEntry) order, scratch;
} Slice;

static inline bool slice_is_partial(const Slice *slice) { return slice->continues_key || !slice->ends_key; }

/* Fills `groups` and `rows` from `ranges`. */
void slice_gather(Slice *slice);
void slice_release(Slice *slice);
void slice_free(Slice *slice);

#endif
