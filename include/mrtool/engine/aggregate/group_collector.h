/* The aggregate operator's first half. Accumulators' states go to a hash aggregate. The sequences that some
 * functions need go under tagged keys: distinct texts to a second hash aggregate, which has no states, and
 * numbers to a sorter. */
#ifndef MRTOOL_ENGINE_AGGREGATE_GROUP_COLLECTOR_H
#define MRTOOL_ENGINE_AGGREGATE_GROUP_COLLECTOR_H

#include "mrtool/engine/operator.h"

void *groups_start(Engine *engine);
void groups_seal(Engine *engine);
Collector *new_group_collector(Engine *engine);

/* A query with no value column is over one whose values are all there, so that count counts rows. */
static inline size_t aggregated_values(const Schema *schema) { return larger(schema->counts[ROLE_VALUE], 1); }

#endif
