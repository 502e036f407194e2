/* MergePartitioner: cuts a merge of sorted runs into slices that can be worked on independently.
 *
 *     run 0   [=====][=====][==|===]
 *     run 1   [===][======][===|]          a slice is all that is left up to the bar
 *     run 2   [=======][=======|=====]
 *
 * It holds one page of each run. The page that ends first is taken whole and the next is read, until there is
 * enough; then the other runs are cut where that page's last key starts. So it needs no index. A key too
 * large for one slice is cut between its rows, and then has its slices to itself. */
#ifndef MRTOOL_ENGINE_SORT_MERGE_PARTITIONER_H
#define MRTOOL_ENGINE_SORT_MERGE_PARTITIONER_H

#include "mrtool/engine/sort/slice.h"

typedef struct {
    RunReader reader;
    PageRange rest; /* of its current page, which is NULL after the last */
    Position last;  /* of that page */
} RunCursor;

typedef struct {
    const Store *store;
    size_t slice_size, key_columns;
    bool orders_ties; /* else rows that tie stay together, as far as one page of each run holds them */
    RunCursor *cursors;
    RunCursor **heap; /* the cursors that have a page, the one whose page ends first on top */
    size_t heap_count;
    ARRAY(Cut) cuts;
    PageRanges held; /* the rows of the next key that were taken already */
    bool is_in_key;  /* the last slice ended within this one: */
    uint32_t part;
    Buffer key;
    uint64_t row_count; /* in the slices so far */
} MergePartitioner;

/* Its first four fields are set, and the others zero. */
void merge_partitioner_start(MergePartitioner *partitioner, const Run *runs, size_t count);
void merge_partitioner_free(MergePartitioner *partitioner);

/* Sets the slice up for slice_gather(), and adds its pages' size to `*size`. False after the last. */
bool merge_partitioner_take(MergePartitioner *partitioner, Slice *slice, uint64_t *size);

#endif
