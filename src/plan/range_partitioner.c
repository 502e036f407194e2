#include "mrtool/plan/range_partitioner.h"

/* A split belongs with the values below it. */
size_t place_in_range(const void *context, const Value *value, uint64_t rank, uint64_t count) {
    const Plan *plan = context;
    if (plan->split_count == 0) return (size_t)((Uint128)rank * plan->part_count / count);
    if (!value_is_present(value)) return plan->split_count;
    size_t below = 0, end = plan->split_count;
    while (below < end) {
        size_t middle = below + (end - below) / 2;
        if (value_compare(&plan->splits[middle], value) < 0)
            below = middle + 1;
        else
            end = middle;
    }
    return plan->query.is_reversed ? plan->split_count - below : below;
}

void check_splits(const Plan *plan, const Schema *schema) {
    Kind kind = plan->split_count ? schema_columns(schema, ROLE_VALUE)->kind : KIND_OPEN;
    if (kind != KIND_OPEN && plan->splits[0].kind != kind)
        fail(STATUS_USAGE, "each of --splits must be %s, as the values are", kind_name(kind));
}
