/* How the memory budget is shared out. No size here changes a byte of the output. */
#ifndef MRTOOL_ENGINE_TUNING_H
#define MRTOOL_ENGINE_TUNING_H

#include "mrtool/base/basics.h"

#define LEAST_MEMORY (16 * MEBIBYTE)

typedef struct {
    size_t threads;
    size_t worker_memory;               /* a worker seals a run when what it has collected reaches this */
    size_t resident_memory;             /* for sealed runs; further pages are spilled */
    size_t least_block, greatest_block; /* bytes of input in one task */
    size_t keys_a_run;                  /* of a fold */
    size_t page_size;
    size_t merge_memory; /* for one page of each run that is being merged */
    size_t slice_size;   /* bytes of pages in one task of a merge */
    size_t output_size;  /* formatted rows that a task may hold */
} Tuning;

/* `memory` and `threads` are 0 for their defaults. */
Tuning tuning_choose(size_t memory, size_t threads, bool is_fold);

/* `size` is that of the whole input, or an estimate of it. */
size_t tuning_block_size(const Tuning *tuning, uint64_t size);

#endif
