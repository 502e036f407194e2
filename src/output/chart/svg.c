/* Draws a chart as SVG 1.1: the legend on top, then the panels one under the other. */

#include "mrtool/output/chart/chart.h"
#include "mrtool/output/escape.h"

#include <inttypes.h>

enum {
    WIDTH = 960,
    LEFT = 96,
    RIGHT = 64,
    PLOT_WIDTH = WIDTH - LEFT - RIGHT,
    TITLE_HEIGHT = 30,
    PLOT_HEIGHT = 190,
    PANEL_HEIGHT = TITLE_HEIGHT + PLOT_HEIGHT + 30,
    LEGEND_COLUMNS = 5,
    LINE_HEIGHT = 22,
    LABEL_LIMIT = 100,
};

/* Grey for the values, then Okabe and Ito's palette for colour-blind readers, and dashes when it runs out. */
static void print_stroke(Buffer *out, size_t line) {
    static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                          "#E69F00", "#56B4E9", "#000000"};
    if (line == 0)
        buffer_print(out, " stroke=\"#999999\" stroke-width=\"1.2\"");
    else
        buffer_print(out, " stroke=\"%s\" stroke-width=\"1.8\"", colours[(line - 1) % COUNT_OF(colours)]);
    if (line > COUNT_OF(colours))
        buffer_print(out, " stroke-dasharray=\"%zu 3\"", 4 * ((line - 1) / COUNT_OF(colours)));
}

static void print_label(Buffer *out, double x, double y, const char *attributes, Text label) {
    buffer_print(out, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    size_t length = smaller(label.length, LABEL_LIMIT);
    while (length && length < label.length && (label.bytes[length] & 0xC0) == 0x80) length--;
    for (Text columns = {label.bytes, length}; columns.bytes;) {
        escape_for_xml(out, text_split(&columns, '\0'));
        if (columns.bytes) buffer_print(out, " / ");
    }
    buffer_print(out, "%s</text>\n", length < label.length ? "..." : "");
}

static size_t legend_height(const Chart *chart) {
    return 8 + LINE_HEIGHT * ((chart->line_count + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS);
}

static void print_legend(const Chart *chart, Buffer *out) {
    for (size_t line = 0; line < chart->line_count; line++) {
        size_t x = LEFT + line % LEGEND_COLUMNS * (PLOT_WIDTH / LEGEND_COLUMNS),
               y = LINE_HEIGHT * (1 + line / LEGEND_COLUMNS);
        buffer_print(out, "<path d=\"M%zu %zuh24\"", x, y - 4);
        print_stroke(out, line);
        buffer_print(out, "/>\n");
        print_label(out, (double)x + 30, (double)y, "", chart->labels[line]);
    }
}

typedef struct {
    Axis time, height;
} Axes;

static double x_of(const Axes *axes, double time) {
    return (double)LEFT + (double)PLOT_WIDTH * axis_share(&axes->time, time);
}
static double y_of(const Axes *axes, double height) {
    return (double)TITLE_HEIGHT + (double)PLOT_HEIGHT * (1 - axis_share(&axes->height, height));
}

static void make_axes(Axes *axes, const Panel *panel, size_t line_count) {
    double low = panel->buckets[0].lowest.y, high = low;
    for (const Bucket *bucket = panel->buckets; bucket < panel->buckets + line_count * BUCKET_COUNT;
         bucket++) {
        if (bucket->is_used && bucket->lowest.y < low) low = bucket->lowest.y;
        if (bucket->is_used && bucket->highest.y > high) high = bucket->highest.y;
    }
    axis_make(&axes->time, panel->axis, panel->origin, panel->last);
    axis_make(&axes->height, AXIS_OF_NUMBERS, low - (high - low) / 20, high + (high - low) / 20);
}

static void print_grid(const Axes *axes, Buffer *out) {
    for (const Tick *tick = axes->height.ticks; tick < axes->height.ticks + axes->height.tick_count; tick++) {
        buffer_print(out, "<path d=\"M%d %.1fh%d\" stroke=\"#E8E8E8\"/>\n", LEFT, y_of(axes, tick->at),
                     PLOT_WIDTH);
        print_label(out, LEFT - 8, y_of(axes, tick->at) + 4, " text-anchor=\"end\"", text_of(tick->label));
    }
    for (const Tick *tick = axes->time.ticks; tick < axes->time.ticks + axes->time.tick_count; tick++) {
        buffer_print(out, "<path d=\"M%.1f %dv%d\" stroke=\"#E8E8E8\"/>\n", x_of(axes, tick->at),
                     TITLE_HEIGHT, PLOT_HEIGHT);
        print_label(out, x_of(axes, tick->at), TITLE_HEIGHT + PLOT_HEIGHT + 17,
                    " text-anchor=\"middle\" font-size=\"11\"", text_of(tick->label));
    }
    buffer_print(out,
                 "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#BBBBBB\"/>\n",
                 LEFT, TITLE_HEIGHT, PLOT_WIDTH, PLOT_HEIGHT);
}

static void print_point(const Axes *axes, Point point, Buffer *out) {
    buffer_print(out, "%.1f,%.1f ", x_of(axes, point.x), y_of(axes, point.y));
}

static void print_line(const Axes *axes, const Bucket *buckets, size_t line, Buffer *out) {
    size_t count = 0;
    Point last = {0};
    buffer_print(out, "<polyline fill=\"none\" stroke-linejoin=\"round\" points=\"");
    for (const Bucket *bucket = buckets; bucket < buckets + BUCKET_COUNT; bucket++) {
        if (!bucket->is_used) continue;
        bool rises = bucket->lowest.x <= bucket->highest.x;
        Point first = rises ? bucket->lowest : bucket->highest;
        last = rises ? bucket->highest : bucket->lowest;
        bool is_pair = first.x != last.x || first.y != last.y;
        print_point(axes, first, out);
        if (is_pair) print_point(axes, last, out);
        count += 1 + (size_t)is_pair;
    }
    if (count == 1)
        buffer_print(out, "\"/>\n<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%zu\" fill=\"none", x_of(axes, last.x),
                     y_of(axes, last.y), 2 + line);
    buffer_print(out, "\"");
    print_stroke(out, line);
    buffer_print(out, "/>\n");
}

static void print_panel(const Chart *chart, size_t index, Buffer *out) {
    const Panel *panel = &chart->panels[index];
    Axes axes;
    make_axes(&axes, panel, chart->line_count);
    buffer_print(out, "<g transform=\"translate(0 %zu)\">\n", legend_height(chart) + index * PANEL_HEIGHT);
    print_label(out, LEFT, TITLE_HEIGHT - 8, " font-size=\"14\" font-weight=\"bold\"", panel->key);
    print_grid(&axes, out);
    for (size_t line = 0; line < chart->line_count; line++)
        print_line(&axes, panel->buckets + line * BUCKET_COUNT, line, out);
    buffer_print(out, "</g>\n");
}

void chart_to_svg(const Chart *chart, Buffer *out) {
    size_t panel_count = smaller(chart->key_count, PANEL_LIMIT),
           bottom = legend_height(chart) + panel_count * PANEL_HEIGHT;
    size_t height = bottom + (chart_is_full(chart) || panel_count == 0 ? LINE_HEIGHT + 8 : 0);
    buffer_print(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222222\">\n"
        "<title>Moving averages</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#FFFFFF\"/>\n",
        WIDTH, height, WIDTH, height);
    print_legend(chart, out);
    for (size_t i = 0; i < panel_count; i++) print_panel(chart, i, out);
    if (chart_is_full(chart)) {
        buffer_print(out, "<text x=\"%d\" y=\"%zu\">The first %d of %" PRIu64 " keys.</text>\n", LEFT,
                     bottom + 16, PANEL_LIMIT, chart->key_count);
    }
    if (panel_count == 0) print_label(out, LEFT, (double)bottom + 16, "", TEXT("No rows."));
    buffer_print(out, "</svg>\n");
}
