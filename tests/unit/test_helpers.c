/* The small modules: limits, progress, printable bytes, and the chart's axes and thinning. */

#include "support.h"

#include "mrtool/base/machine.h"
#include "mrtool/base/printable.h"
#include "mrtool/base/progress.h"

#include <sys/stat.h>

TEST(the_tightest_cgroup_above_the_process_counts) {
    Scratch scratch;
    scratch_enter(&scratch);
    assert_true(mkdir("a", 0777) == 0 && mkdir("a/b", 0777) == 0);
    write_file("a/memory.max", TEXT("1000\n"));
    write_file("a/b/memory.max", TEXT("max\n"));
    write_file("cpu.max", TEXT("250000 100000\n"));
    assert_int_equal(cgroup_limit(".", "/a/b", "memory.max", NULL), 1000);
    assert_int_equal(cgroup_limit(".", "", "memory.max", NULL), SIZE_MAX);
    assert_int_equal(cgroup_limit(".", "/a/b", "cpu.max", NULL), 3);
    scratch_leave(&scratch);
}

TEST(the_budget_caps_the_threads_and_holds_their_shares) {
    for (size_t memory = LEAST_MEMORY; memory < 100000 * MEBIBYTE; memory *= 3) {
        Tuning tuning = tuning_choose(memory, 64, memory % 2);
        assert_int_equal(tuning.threads, clamped(memory / LEAST_MEMORY, 2, 64));
        assert_true(tuning.threads * tuning.worker_memory < memory &&
                    tuning.greatest_block < tuning.worker_memory);
    }
}

TEST(progress_shows_what_is_left_if_it_knows) {
    char line[80];
    progress_describe(line, sizeof line, "reading", 50000000, 200000000, 25);
    assert_string_equal(line, "mrtool: reading 50.0 MB, 2.0 MB/s, 25%, 1:15 left");
    progress_describe(line, sizeof line, "reading", 50000000, 0, 25);
    assert_string_equal(line, "mrtool: reading 50.0 MB, 2.0 MB/s");
}

TEST(printable_bytes_come_back) {
    Buffer bytes = {0}, text = {0}, back = {0};
    append_as_base64(&text, TEXT("fooba"));
    assert_text(buffer_text(&text), "Zm9vYmE"); /* RFC 4648, section 10 */
    assert_false(append_from_base64(&back, TEXT("Zm9v*mE")) || append_from_base64(&back, TEXT("Zm9vY")) ||
                 append_from_hexadecimal(&back, TEXT("abc")));
    for (int byte = 255; byte >= 0; byte--) {
        buffer_append_byte(&bytes, (char)byte);
        text.length = back.length = 0;
        (byte % 2 ? append_as_base64 : append_as_hexadecimal)(&text, buffer_text(&bytes));
        assert_true((byte % 2 ? append_from_base64 : append_from_hexadecimal)(&back, buffer_text(&text)));
        assert_same_text(buffer_text(&back), buffer_text(&bytes));
    }
    buffer_free(&bytes);
    buffer_free(&text);
    buffer_free(&back);
}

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
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_cgroup_above_the_process_counts),
                                       cmocka_unit_test(the_budget_caps_the_threads_and_holds_their_shares),
                                       cmocka_unit_test(progress_shows_what_is_left_if_it_knows),
                                       cmocka_unit_test(printable_bytes_come_back),
                                       cmocka_unit_test(ticks_are_round),
                                       cmocka_unit_test(thinning_keeps_the_peaks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
