#include "mrtool/engine/tuning.h"

#include "mrtool/base/machine.h"

Tuning tuning_choose(size_t memory, size_t threads, bool is_fold) {
    if (memory == 0) memory = larger(machine_memory() / 2, LEAST_MEMORY);
    if (threads == 0) threads = machine_processors();
    Tuning tuning = {.threads = smaller(threads, larger(memory / LEAST_MEMORY, 2))};
    /* Each thread has buffers and partly filled blocks. Those of the first two fit the 32 MiB of grace. */
    memory -= (larger(tuning.threads, 2) - 2) * 6 * MEBIBYTE;
    size_t share = memory / 8 * (is_fold ? 7 : 6) / tuning.threads;
    /* A fold gains from keeping its table for as long as it can. A scan seals a run for each block anyway. */
    tuning.worker_memory = is_fold ? share : smaller(share, 256 * MEBIBYTE);
    tuning.resident_memory = memory - tuning.threads * tuning.worker_memory;
    tuning.least_block = 256 * KIBIBYTE; /* half and twice this were within 5% */
    tuning.greatest_block = is_fold ? tuning.least_block : tuning.worker_memory / 8;
    tuning.keys_a_run = smaller(1 << 17, share / 512); /* 8 MiB of entries; a tenth faster than all at once */
    tuning.page_size = clamped(share / 1024, 4 * KIBIBYTE, (is_fold ? 16 : 32) * KIBIBYTE);
    /* A slice can get a page of every run at once, and takes several times their size to work on. */
    tuning.merge_memory = tuning.worker_memory / 8;
    tuning.slice_size = smaller(256 * KIBIBYTE, share / 32);
    tuning.output_size = smaller(4 * MEBIBYTE, share / 8);
    return tuning;
}

/* Small blocks are sorted in the cache, but each is one more run to merge. From 12 to 96 blocks on two
 * threads, range-sort gained a quarter and the keyed scans held level. */
size_t tuning_block_size(const Tuning *tuning, uint64_t size) {
    return clamped(size / larger(96, 8 * tuning->threads), tuning->least_block, tuning->greatest_block);
}
