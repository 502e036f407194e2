/* The small modules: limits, progress and printable bytes. */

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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_cgroup_above_the_process_counts),
                                       cmocka_unit_test(progress_shows_what_is_left_if_it_knows),
                                       cmocka_unit_test(printable_bytes_come_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
