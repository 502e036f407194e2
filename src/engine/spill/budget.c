#include "mrtool/engine/spill/budget.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/base/machine.h"

/* Each thread has buffers and partly filled blocks. Those of the first two fit the 32 MiB of grace. */
#define THREAD_OVERHEAD (6 * MEBIBYTE)

/* Threads beyond the processors only wait for each other, but a few keep the cores busy while others read. */
static size_t choose_threads(size_t memory, size_t asked) {
    size_t processors = machine_processors(), threads = asked ? smaller(asked, 2 * processors) : processors;
    return smaller(threads, larger(memory / LEAST_MEMORY, 2));
}

Budget budget_choose(size_t memory, size_t threads, Consumers consumers) {
    if (memory == 0) memory = larger(machine_memory() / 2, LEAST_MEMORY);
    Budget budget = {.threads = choose_threads(memory, threads), .resident_memory = memory};
    /* Their memory is their own, but xz and zstd can take this much each. */
    budget.decompressors = clamped(memory / (128 * MEBIBYTE), 1, smaller(budget.threads, CHILD_LIMIT / 2));
    memory -= (larger(budget.threads, 2) - 2) * THREAD_OVERHEAD;
    size_t portion = memory / 8 * (consumers.has_sorter ? 6 : 7) /
                     larger(consumers.hash_aggregates + consumers.has_sorter, 1);
    size_t share = portion / larger(budget.threads, 1);
    /* A table gains from lasting as long as it can. A sorter gains little from runs longer than this. */
    budget.sorter_memory = smaller(share, 256 * MEBIBYTE);
    /* A larger table spares more keys the trip to a shared partition, but every worker holds one. */
    budget.local_table_size = smaller(share / 4, 24 * MEBIBYTE);
    budget.table_memory = portion - budget.threads * budget.local_table_size;
    budget.resident_memory = memory - consumers.hash_aggregates * portion -
                             consumers.has_sorter * budget.threads * budget.sorter_memory;
    /* A smaller block stays in the cache from reading to parsing; a larger one takes fewer turns. */
    budget.least_block = 256 * KIBIBYTE;
    budget.greatest_block =
        larger(consumers.seals_each_block ? budget.sorter_memory / 8 : 0, budget.least_block);
    budget.run_size = smaller(8 * MEBIBYTE, share / 8);
    budget.page_size = clamped(share / 1024, 4 * KIBIBYTE, (consumers.has_sorter ? 32 : 16) * KIBIBYTE);
    /* A slice can get a page of every run at once, and takes several times their size to work on. */
    budget.merge_memory = smaller(share, 256 * MEBIBYTE) / 8;
    budget.slice_size = smaller(256 * KIBIBYTE, share / 32);
    budget.output_size = smaller(4 * MEBIBYTE, share / 8);
    return budget;
}

/* Small blocks are sorted in the cache, but each is one more run to merge. */
size_t budget_block_size(const Budget *budget, uint64_t size) {
    return clamped(size / larger(160, 8 * budget->threads), budget->least_block, budget->greatest_block);
}
