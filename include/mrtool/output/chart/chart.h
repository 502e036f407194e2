/* Chart: lines over time, a panel for each key, kept in bounded memory.
 *
 * A panel's time is cut into buckets, which double in width whenever the series outgrows them. Each keeps
 * the lowest and the highest point of each line, so no peak is lost however many points there are. */
#ifndef MRTOOL_OUTPUT_CHART_CHART_H
#define MRTOOL_OUTPUT_CHART_CHART_H

#include "mrtool/base/arena.h"
#include "mrtool/output/chart/axis.h"
#include "mrtool/value/value.h"

/* At least half of the buckets are in use, which is about one for each pixel. */
enum { PANEL_LIMIT = 12, BUCKET_COUNT = 1536 };

typedef struct {
    double x, y;
} Point;

typedef struct {
    Point lowest, highest;
    bool is_used;
} Bucket;

typedef struct {
    Text key; /* columns have a NUL between each two */
    AxisKind axis;
    double origin, bucket_width; /* the width is 0 until the time first advances */
    double last;                 /* the latest time */
    uint64_t point_count;
    Bucket *buckets; /* line l has those from l * BUCKET_COUNT */
} Panel;

typedef struct {
    const Text *labels; /* one for each line */
    size_t line_count;
    Panel panels[PANEL_LIMIT];
    uint64_t key_count; /* may pass PANEL_LIMIT */
    Arena arena;
} Chart;

/* A chart is all zeros but for its labels at first. */
void chart_start_key(Chart *chart, Text key);

static inline bool chart_is_full(const Chart *chart) { return chart->key_count > PANEL_LIMIT; }

/* Adds a row of the current key: its times, in order, and a height for each line (NaN for none). */
void chart_add(Chart *chart, const Value *times, size_t time_count, const double *heights);

void chart_to_svg(const Chart *chart, Buffer *out);
void chart_free(Chart *chart);

#endif
