/* Sorter: holds entries by key as they come, until it seals them as a sorted run. One thread at a time may
 * use it. */
#ifndef MRTOOL_ENGINE_SORT_SORTER_H
#define MRTOOL_ENGINE_SORT_SORTER_H

#include "mrtool/engine/sort/run_builder.h"

typedef struct {
    RunBuilder builder;
    KeyTable table;        /* a key's state counts its rows */
    ARRAY(SortEntry) rows; /* as they came */
    ARRAY(char *) owners;  /* each row's state, if the rows have keys */
    size_t dropped;        /* rows that the table still counts */
    Arena blobs;

    Uint128 next_run; /* the number for the next that is sealed */
} Sorter;

void sorter_start(Sorter *sorter, Engine *engine);

/* Returns where the entries of up to KEYS_AT_ONCE rows go. `keys` is NULL for rows without any, and then
 * always is. */
SortEntry *sorter_admit(Sorter *sorter, const Text *keys, size_t count);

void sorter_drop_last(Sorter *sorter, size_t count);

/* The keys of the rows since it was last sealed. Rows without any have the empty one. */
const KeyTable *sorter_keys(Sorter *sorter);

/* The number of rows that came with one of those. */
static inline size_t *sorter_row_count(char *state) { return (size_t *)(void *)state; }

/* Whether sealing it would take all of its memory. */
bool sorter_is_full(const Sorter *sorter);

void sorter_seal(Sorter *sorter);

/* The memory is then given up too, since the next rows may need it in other proportions. */
void sorter_seal_if_full(Sorter *sorter);

/* For rows without keys: sorts them and keeps the first `count`, not counting repeats if `is_unique`. */
void sorter_keep_first(Sorter *sorter, size_t count, bool is_unique);

/* Forgets the rows. */
void sorter_clear(Sorter *sorter);

/* Seals what is left. */
void sorter_finish(Sorter *sorter);

#endif
