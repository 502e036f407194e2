/* Slicer: cuts a merge of sorted runs into slices that can be worked on independently.
 *
 *     run 0   [=====][=====][==|===]
 *     run 1   [===][======][===|]          a slice is all that is left up to the bar
 *     run 2   [=======][=======|=====]
 *
 * It holds one page of each run. The page that ends first is taken whole and the next is read, until there
 * is enough; then the other runs are cut at that page's last row. So it needs no index, and one huge key is
 * cut like any other stretch. */
#ifndef MRTOOL_ENGINE_SLICER_H
#define MRTOOL_ENGINE_SLICER_H

#include "mrtool/engine/store.h"

/* Consecutive rows of one page. */
typedef struct {
    Page *page; /* held */
    uint32_t first_row, end_row;
    uint32_t first_group;
    uint32_t run;
} Portion;

typedef ARRAY(Portion) Portions;

typedef struct {
    uint32_t part;
    Text key;
    Item row;
} Position;

typedef struct {
    RunReader reader;
    Portion rest;  /* of its current page, which is NULL after the last */
    Position last; /* of that page */
} RunCursor;

typedef struct {
    const Store *store;
    bool keeps_keys_whole; /* each run has one row of a key, and a slice needs them all */
    size_t slice_size;
    RunCursor *cursors;
    size_t cursor_count;
    RunCursor **heap; /* the cursors that have a page, the one whose page ends first on top */
    size_t heap_count;
} Slicer;

void slicer_start(Slicer *slicer, const Store *store, const Run *runs, size_t count, size_t slice_size,
                  bool keeps_keys_whole);
void slicer_free(Slicer *slicer);

/* Fills `portions`, each run's in order, and adds their pages' size to `*size`. False after the last. */
bool slicer_take(Slicer *slicer, Portions *portions, uint64_t *size);

#endif
