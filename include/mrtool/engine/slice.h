/* Slice: a stretch of the merged runs, gathered key by key. */
#ifndef MRTOOL_ENGINE_SLICE_H
#define MRTOOL_ENGINE_SLICE_H

#include "mrtool/engine/slicer.h"

typedef struct {
    Text key;
    uint32_t part;
    const Item *rows; /* in order, ties by run */
    size_t count;
} SliceGroup;

/* The rows that one portion has of one key. */
typedef struct {
    Text key;
    const Item *rows;
    const char *heap;
    uint32_t count, part;
} Share;

/* All zeros is an empty one. Keys and blobs stay in the pages, which it holds until released. */
typedef struct {
    Portions portions;
    ARRAY(SliceGroup) groups;
    ARRAY(Item) rows;
    ARRAY(Share) shares;
    ARRAY(Item) order, scratch;
} Slice;

/* Fills `groups` and `rows` from `portions`. */
void slice_gather(Slice *slice);
void slice_release(Slice *slice);
void slice_free(Slice *slice);

#endif
