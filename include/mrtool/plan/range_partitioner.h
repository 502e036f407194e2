/* Which part file a sorted row goes to: by the plan's splits, else in ranges of even size. */
#ifndef MRTOOL_PLAN_RANGE_PARTITIONER_H
#define MRTOOL_PLAN_RANGE_PARTITIONER_H

#include "mrtool/plan/plan.h"

/* For a RangePartitioner whose context is a Plan. */
size_t place_in_range(const void *context, const Value *value, uint64_t rank, uint64_t count);

/* Ends the run unless the splits are of the values' kind. */
void check_splits(const Plan *plan, const Schema *schema);

#endif
