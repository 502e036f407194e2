/* A fold's states for one key, in all its value columns, to and from the one item that stands for them
 * in a run or a stage line. */
#ifndef MRTOOL_ENGINE_FOLDING_H
#define MRTOOL_ENGINE_FOLDING_H

#include "mrtool/engine/job.h"
#include "mrtool/engine/slice.h"

typedef struct {
    const Fold *fold;
    size_t columns;
    Buffer packed;
    Arena arena;    /* for the items made, and for whatever the states point to */
    char *states;   /* of folding_combine() */
    Item collapsed; /* of folding_collapse() */
} Folding;

void folding_start(Folding *folding, const Fold *fold, size_t columns);
void folding_free(Folding *folding);

static inline size_t folding_size(const Folding *folding) {
    return folding->columns * folding->fold->state_size;
}

/* The item is valid until the next call. */
Item folding_pack(Folding *folding, const char *states);

/* Returns false if the item is not one that folding_pack() made. It is read in place, so it
 * must have a blob or be followed by room for another item. */
bool folding_merge(const Folding *folding, char *states, const Item *item, Arena *arena);

/* Merges all the items of a key. The states are valid until the next call. */
const char *folding_combine(Folding *folding, const Item *items, size_t count);

/* The group with its items merged into one, valid until the next call. A scan's stays as it is. */
SliceGroup folding_collapse(Folding *folding, SliceGroup group);

#endif
