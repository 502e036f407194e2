/* Store: the sorted runs. Their pages stay in memory while the budget lasts and then go to a few temporary
 * files, which have no names. Where ties matter, each run holds a stretch of the input, so their order
 * settles them. */
#ifndef MRTOOL_ENGINE_SPILL_STORE_H
#define MRTOOL_ENGINE_SPILL_STORE_H

#include "mrtool/engine/sort/page.h"
#include "mrtool/engine/spill/budget.h"

#include <pthread.h>

/* Pages that lie together. */
typedef struct {
    char *memory; /* NULL if they are in a file */
    int descriptor;
    uint64_t offset, size;
} Extent;

typedef struct {
    Uint128 number;
    ARRAY(Extent) extents;
    uint64_t size, row_count;
    size_t largest_page;
} Run;

/* Writes to one file wait for each other, but descriptors may be scarce. */
enum { SPILL_FILE_LIMIT = 4 };

typedef struct {
    int descriptor;
    uint64_t size;
} SpillFile;

typedef struct {
    const Budget *budget;
    const char *folder;
    atomic_size_t resident_size;
    pthread_mutex_t lock; /* guards what follows while workers run */
    ARRAY(Run) runs;
    ARRAY(Arena) arenas; /* that hold the resident pages */
    SpillFile files[SPILL_FILE_LIMIT];
    size_t spilling_writers; /* so far; they take the files in turn */
    uint64_t spilled_size;
} Store;

void store_start(Store *store, const Budget *budget, const char *folder);
void store_free(Store *store);

/* Takes the run over and empties `*run`. */
void store_add(Store *store, Run *run);

/* Puts the runs in order of number, once all are there. */
void store_order_runs(Store *store);

/* Moves the pages of `later` to the end of `run`. */
void run_append(Run *run, Run *later);

/* RunWriter: one worker's means of writing runs. */
typedef struct {
    Store *store;
    Run run;
    uint64_t runs_written;
    PageDraft draft;
    SpillFile *file; /* NULL until it spills */
    Buffer outgoing; /* pages on their way there */
    Arena arena;
    CACHE_LINE_GAP;
} RunWriter;

/* Rows come in order, and keys and blobs are padded. */
void run_writer_add(RunWriter *writer, uint32_t part, Text key, const SortEntry *rows, size_t count);

/* Completes `writer->run`, which the caller then takes. */
void run_writer_end(RunWriter *writer);

/* Leaves the resident pages with the store. */
void run_writer_free(RunWriter *writer);

/* RunReader: gives a run's pages in order. */
typedef struct {
    const Run *run;
    size_t extent;
    uint64_t offset; /* within it */
} RunReader;

/* A padded page that the caller holds, or NULL after the last. */
Page *run_reader_next(RunReader *reader, const Store *store);
void page_hold(Page *page);
void page_release(Page *page);

#endif
