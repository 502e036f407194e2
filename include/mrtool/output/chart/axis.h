/* Round places to mark on a chart's axis, and their labels. */
#ifndef MRTOOL_OUTPUT_CHART_AXIS_H
#define MRTOOL_OUTPUT_CHART_AXIS_H

#include "mrtool/value/print_time.h"

/* Times are in seconds, from the same origin as a Timestamp. */
typedef enum { AXIS_OF_NUMBERS, AXIS_OF_DATES, AXIS_OF_CLOCK } AxisKind;

enum { TICK_LIMIT = 16 };

typedef struct {
    double at;
    char label[TIMESTAMP_ROOM];
} Tick;

typedef struct {
    double low, high; /* low < high */
    size_t tick_count;
    Tick ticks[TICK_LIMIT];
} Axis;

/* Covers `low` to `high`, which may be equal. */
void axis_make(Axis *axis, AxisKind kind, double low, double high);

/* From 0 at the low end to 1 at the high. */
static inline double axis_share(const Axis *axis, double at) {
    return (at - axis->low) / (axis->high - axis->low);
}

#endif
