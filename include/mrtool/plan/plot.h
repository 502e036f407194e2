/* Plot: draws the rows of a window operator as a chart. Each value is a line, and so is each result; but a
 * standard deviation beside a mean of the same window is a band of two deviations around that. */
#ifndef MRTOOL_PLAN_PLOT_H
#define MRTOOL_PLAN_PLOT_H

#include "mrtool/output/chart/chart.h"
#include "mrtool/plan/plan.h"

/* More could not be told apart, and each takes memory in every panel. */
enum { LINE_LIMIT = 24 };

typedef struct {
    bool is_value;
    size_t index;   /* among the row's values, or its results */
    int deviations; /* of a band's edge, from the mean at `index` */
    size_t spread;  /* the result that is that deviation */
} PlotLine;

typedef struct {
    Chart chart;
    size_t time_count;
    PlotLine lines[LINE_LIMIT];
    Text labels[LINE_LIMIT];
    bool has_more_lines;
} Plot;

/* The format has its labels. */
void plot_start(Plot *plot, const Query *query, const Schema *schema, const OutputFormat *format);

/* For a RowObserver. */
bool plot_observe(void *plot, const ObservedRow *row);

#endif
