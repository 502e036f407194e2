/* The chart's axes and thinning. */

#include "support.h"

#include "mrtool/output/chart/axis.h"
#include "mrtool/output/chart/chart.h"

static void check_ticks(AxisKind kind, double low, double high, const char *expected) {
    Axis axis;
    Buffer labels = {0};
    axis_make(&axis, kind, low, high);
    for (size_t i = 0; i < axis.tick_count; i++) buffer_print(&labels, "%s|", axis.ticks[i].label);
    assert_text(buffer_text(&labels), expected);
    buffer_free(&labels);
}

static double midnight(unsigned year, unsigned month, unsigned day) {
    return (double)(date_to_days((Date){year, month, day}) * SECONDS_A_DAY);
}

TEST(ticks_are_round) {
    check_ticks(AXIS_OF_NUMBERS, -0.13, 0.42, "-0.1|0.0|0.1|0.2|0.3|0.4|");
    check_ticks(AXIS_OF_NUMBERS, 0, 0, "-1.0|-0.5|0.0|0.5|1.0|");
    check_ticks(AXIS_OF_DATES, midnight(2000, 2, 1), midnight(2010, 3, 1), "2002|2004|2006|2008|2010|");
    check_ticks(AXIS_OF_DATES, midnight(2024, 1, 15), midnight(2024, 5, 1),
                "2024-02|2024-03|2024-04|2024-05|");
    check_ticks(AXIS_OF_DATES, midnight(2024, 1, 1), midnight(2024, 1, 20),
                "2024-01-01|2024-01-08|2024-01-15|");
    check_ticks(AXIS_OF_CLOCK, 86400 + 9.4 * 3600, 86400 + 11.4 * 3600, "09:30|10:00|10:30|11:00|");
}

TEST(thinning_keeps_the_peaks) {
    Chart chart = {.labels = &TEXT("value"), .line_count = 1};
    chart_start_key(&chart, TEXT("key"));
    for (int row = 1; row <= 300000; row++)
        chart_add(&chart, NULL, 0, &(double){row == 77777 ? 99 : row % 5 - (row == 200000) * 50});
    size_t used = 0, peaks = 0;
    for (const Bucket *bucket = chart.panels[0].buckets; bucket < chart.panels[0].buckets + BUCKET_COUNT;
         bucket++) {
        used += bucket->is_used;
        peaks += bucket->is_used && ((bucket->highest.y == 99 && bucket->highest.x == 77777) ||
                                     (bucket->lowest.y == -50 && bucket->lowest.x == 200000));
    }
    assert_true(used >= BUCKET_COUNT / 2);
    assert_int_equal(peaks, 2);
    chart_free(&chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ticks_are_round),
                                       cmocka_unit_test(thinning_keeps_the_peaks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
