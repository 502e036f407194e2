/* Collector: where one worker groups rows by key, until it *seals* them as a sorted run.
 * A fold's table lasts until its memory is full. A scan's rows are sealed after each block of input too,
 * because a run's number must place all of its rows in the input's order. */
#ifndef MRTOOL_ENGINE_COLLECTOR_H
#define MRTOOL_ENGINE_COLLECTOR_H

#include "mrtool/engine/folding.h"
#include "mrtool/engine/key_table.h"
#include "mrtool/engine/plan.h"
#include "mrtool/engine/store.h"

typedef struct {
    const Plan *plan;
    KeyTable table; /* for a scan, the state counts the key's rows */
    Arena arena;    /* blobs, and whatever states point to */
    Folding folding;
    ARRAY(Item) rows;     /* of a scan, as they came */
    ARRAY(char *) owners; /* each row's state, if the rows have keys */
    ARRAY(Item) sorted;   /* the rows, by key */
    ARRAY(Item) keys;     /* the keys in order */
    uint64_t next_run;
    RunWriter writer;
} Collector;

void collector_start(Collector *collector, const Plan *plan, Store *store);
void collector_free(Collector *collector);

/* Comes before the rows of each block. */
void collector_open_block(Collector *collector, uint64_t ticket);
void collector_close_block(Collector *collector);

/* A BatchSink. */
void collector_add_batch(void *context, const Batch *batch);

/* Adds a scan's row, whose blob is copied, or merges a fold's packed states. False if those are corrupt. */
bool collector_add_item(Collector *collector, Text key, Item item);

void collector_seal(Collector *collector);

#endif
