#include "mrtool/plan/plot.h"

#include "mrtool/functions/functions.h"

#include <math.h>

static void add_line(Plot *plot, PlotLine line, Text label) {
    plot->has_more_lines = plot->chart.line_count == LINE_LIMIT;
    if (plot->has_more_lines) return;
    plot->lines[plot->chart.line_count] = line;
    plot->labels[plot->chart.line_count++] = arena_copy(&plot->chart.arena, label);
}

static void add_band(Plot *plot, size_t mean, size_t spread, Text spread_label) {
    Buffer label = {0};
    for (int deviations = 2; deviations >= -2; deviations -= 4, label.length = 0) {
        buffer_print(&label, "%+d %.*s", deviations, (int)spread_label.length, spread_label.bytes);
        add_line(plot, (PlotLine){.index = mean, .deviations = deviations, .spread = spread},
                 buffer_text(&label));
    }
    buffer_free(&label);
}

void plot_start(Plot *plot, const Query *query, const Schema *schema, const OutputFormat *format) {
    size_t count = query_cell_count(query, schema->counts[ROLE_VALUE]), calls = query->calls.count, mean = 0;
    const Text *labels = format->labels.items + format->labels.count - count;
    *plot = (Plot){.chart.labels = plot->labels, .time_count = smaller(schema->counts[ROLE_TIME], 2)};
    for (size_t i = 0; i < schema->counts[ROLE_VALUE]; i++) {
        Text name = schema_columns(schema, ROLE_VALUE)[i].name;
        add_line(plot, (PlotLine){.is_value = true, .index = i}, name.length ? name : TEXT("value"));
    }
    while (mean < calls && query->calls.items[mean].function != &mean_function) mean++;
    for (size_t i = 0, call = 0; i < count; i++, call = call + 1 < calls ? call + 1 : 0) {
        const Function *function = query->calls.items[call].function;
        if (mean < calls && (function == &stdev_function || function == &pstdev_function))
            add_band(plot, i - call + mean, i, labels[i]);
        else
            add_line(plot, (PlotLine){.index = i}, labels[i]);
    }
}

static double height_of(const PlotLine *line, const ObservedRow *row) {
    if (line->is_value)
        return row->values[line->index].kind == KIND_NUMBER
                   ? decimal_to_double(row->values[line->index].number)
                   : (double)NAN;
    double height = result_to_double(&row->results[line->index]);
    return line->deviations ? height + line->deviations * result_to_double(&row->results[line->spread])
                            : height;
}

bool plot_observe(void *context, const ObservedRow *row) {
    Plot *plot = context;
    if (row->starts_key) chart_start_key(&plot->chart, row->key);
    if (chart_is_full(&plot->chart)) return false;
    double heights[LINE_LIMIT];
    for (size_t i = 0; i < plot->chart.line_count; i++) heights[i] = height_of(&plot->lines[i], row);
    chart_add(&plot->chart, row->times, plot->time_count, heights);
    return true;
}
