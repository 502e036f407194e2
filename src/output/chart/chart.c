#include "mrtool/output/chart/chart.h"

#include <math.h>

void chart_start_key(Chart *chart, Text key) {
    chart->key_count++;
    if (chart_is_full(chart)) return;
    chart->panels[chart->key_count - 1] = (Panel){
        .key = arena_copy(&chart->arena, key),
        .buckets = arena_allocate_zeroed(&chart->arena, chart->line_count * BUCKET_COUNT, sizeof(Bucket))};
}

/* Decimals reach further than doubles do, and differences must stay finite. */
static double drawable(double number) {
    const double reach = 1e300;
    if (number > reach) return reach;
    return number < -reach ? -reach : number;
}

static double seconds_of(const Timestamp *timestamp, int64_t microseconds) {
    return (double)microseconds / 1e6 + timestamp->nanoseconds / 1e9;
}

/* A second column adds the time of day: a clock time, or an hour. */
static double time_of_day(const Value *time) {
    if (time->kind == KIND_CLOCK)
        return seconds_of(&time->timestamp, time->timestamp.microseconds - MICROSECONDS_A_DAY);
    double hour = time->kind == KIND_NUMBER ? decimal_to_double(time->number) : 0;
    return hour >= 0 && hour < 24 ? hour * 3600 : 0;
}

/* The first row decides whether whole numbers are drawn as the dates that they spell. */
static double position_of(Panel *panel, const Value *times, size_t time_count) {
    if (time_count == 0) return (double)panel->point_count + 1;
    Timestamp timestamp = times[0].timestamp;
    bool is_time =
        times[0].kind != KIND_NUMBER || timestamp_from_number(times[0].number, UNIT_ANY, &timestamp);
    if (panel->point_count == 0 && is_time)
        panel->axis = times[0].kind == KIND_CLOCK ? AXIS_OF_CLOCK : AXIS_OF_DATES;
    if (panel->axis == AXIS_OF_NUMBERS) return drawable(decimal_to_double(times[0].number));
    if (!is_time) return panel->last;
    return seconds_of(&timestamp, timestamp_local(&timestamp)) +
           (time_count > 1 ? time_of_day(&times[1]) : 0);
}

static void include(Bucket *bucket, Point point) {
    if (!bucket->is_used || point.y < bucket->lowest.y) bucket->lowest = point;
    if (!bucket->is_used || point.y >= bucket->highest.y) bucket->highest = point;
    bucket->is_used = true;
}

static void widen_buckets(Panel *panel, size_t line_count) {
    for (Bucket *line = panel->buckets; line < panel->buckets + line_count * BUCKET_COUNT;
         line += BUCKET_COUNT) {
        for (size_t i = 1; i < BUCKET_COUNT; i++) {
            if (!line[i].is_used) continue;
            include(&line[i / 2], line[i].lowest);
            include(&line[i / 2], line[i].highest);
            line[i].is_used = false;
        }
    }
    panel->bucket_width *= 2;
}

void chart_add(Chart *chart, const Value *times, size_t time_count, const double *heights) {
    Panel *panel = &chart->panels[chart->key_count - 1];
    double x = position_of(panel, times, time_count);
    if (panel->point_count++ == 0) panel->origin = panel->last = x;
    if (x < panel->last) x = panel->last; /* the clock was put back */
    panel->last = x;
    double elapsed = x - panel->origin;
    if (panel->bucket_width == 0) panel->bucket_width = elapsed / ((double)BUCKET_COUNT / 2.0);
    while (panel->bucket_width > 0 && elapsed / panel->bucket_width >= (double)BUCKET_COUNT)
        widen_buckets(panel, chart->line_count);
    size_t index = panel->bucket_width > 0 ? (size_t)(elapsed / panel->bucket_width) : 0;
    for (size_t line = 0; line < chart->line_count; line++) {
        if (!isnan(heights[line]))
            include(&panel->buckets[line * BUCKET_COUNT + index], (Point){x, drawable(heights[line])});
    }
}

void chart_free(Chart *chart) { arena_free(&chart->arena); }
