/* The lengths of sequences, added to the states that count them. */
#ifndef MRTOOL_ENGINE_AGGREGATE_SEQUENCE_COUNTS_H
#define MRTOOL_ENGINE_AGGREGATE_SEQUENCE_COUNTS_H

#include "mrtool/engine/aggregate/hash_aggregate.h"

/* Each key of the table has a tag. It is one different text, or else a sorter's key with its rows. */
void count_sequences(LocalAggregate *states, const KeyTable *table);

/* Different texts are sorted only so that those of several runs can be told from their repeats. If no run
 * has any yet, it is enough to count them. Seals and frees `texts`. */
void seal_distinct_texts(HashAggregate *texts, HashAggregate *states);

#endif
