/* Different texts are sorted only so that those of several runs can be told from their repeats. Where one
 * table has them all, it is enough to count them. */
#ifndef MRTOOL_ENGINE_AGGREGATE_DISTINCT_COUNTS_H
#define MRTOOL_ENGINE_AGGREGATE_DISTINCT_COUNTS_H

#include "mrtool/engine/sort/run_builder.h"

/* `texts` has keys with a tag and a text. Writes a run of those keys with the tag alone, each with one entry
 * whose prefix is its number of texts. */
void write_distinct_counts(const KeyTable *texts, RunBuilder *builder);

#endif
