/* Budget: how the memory of a run is shared out. Every size is in bytes, and none changes the output. */
#ifndef MRTOOL_ENGINE_SPILL_BUDGET_H
#define MRTOOL_ENGINE_SPILL_BUDGET_H

#include "mrtool/base/basics.h"

#define LEAST_MEMORY (16 * MEBIBYTE)

typedef struct {
    size_t threads;
    size_t decompressors;               /* that may run side by side */
    size_t least_block, greatest_block; /* of input, in one task */
    size_t sorter_memory;               /* a worker's sorter seals a run when it holds this much */
    size_t local_table_size;            /* a worker's own hash table */
    size_t table_memory;                /* all the partitions of a hash aggregate */
    size_t run_size;                    /* what is sorted at once, where that is free to choose */
    size_t resident_memory;             /* for sealed runs; further pages are spilled */
    size_t page_size;
    size_t merge_memory; /* for one page of each run that is being merged */
    size_t slice_size;   /* of the pages in one task of a merge */
    size_t output_size;  /* of the results, and of the formatted rows, that a task may hold */
} Budget;

/* What collects the rows. */
typedef struct {
    size_t hash_aggregates;
    bool has_sorter;
    bool seals_each_block; /* which is then as large as a run should be */
} Consumers;

/* `memory` and `threads` are 0 for their defaults. */
Budget budget_choose(size_t memory, size_t threads, Consumers consumers);

/* `size` is that of the whole input, or an estimate of it. */
size_t budget_block_size(const Budget *budget, uint64_t size);

#endif
