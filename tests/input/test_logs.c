/* The scanners of logs against plain parsers, on good lines and on lines with a few bytes changed. */

#include "naive_logs.h"
#include "support.h"

#include "mrtool/input/jsonl/strings.h"

static Text spoiled(Random *random, Buffer *line, const char *alphabet) {
    for (size_t changes = random_below(random, 3); changes && line->length; changes--) {
        size_t place = random_below(random, line->length);
        if (random_below(random, 5))
            line->bytes[place] = alphabet[random_below(random, strlen(alphabet))];
        else
            line->length = place;
    }
    buffer_append_byte(line, '\n');
    *buffer_room(line, 1) = '\0';
    return buffer_text(line);
}

TEST(json_lines_agree_with_the_grammar) {
    static const char *const names[] = {"v",       "a", "a.v",
                                        "\\u0076", "",  "a name that is longer than any hint can hold"};
    static const char *const values[] = {"0",
                                         "-12.5e+3",
                                         "12345678901234567890",
                                         "true",
                                         "null",
                                         "\"\"",
                                         "[]",
                                         "{ }",
                                         "\"\\\",\\\"v\\\":9,\\\\\"",
                                         "{\"v\":1}",
                                         "[{\"v\":2}, [3]]",
                                         "{\"a\": {\"v\":4}, \"v\" : [5]}"};
    Random random = {21};
    Buffer line = {0};
    JsonScanner *scanner = allocate_zeroed(1, sizeof *scanner);
    json_scanner_reset(scanner);
    for (int round = 0; round < 60000; round++, line.length = 0) {
        buffer_print(&line, "{");
        for (size_t i = 0, count = random_below(&random, 5); i < count; i++) {
            const char *name = RANDOM_ITEM(&random, names), *blank = random_below(&random, 4) ? "" : " ";
            buffer_print(&line, "%s%s\"%s\":%s%s", i ? "," : "", blank, name, blank,
                         RANDOM_ITEM(&random, values));
        }
        buffer_print(&line, "}");
        if (!json_scanner_agrees(scanner, spoiled(&random, &line, "{}[]\",:\\ \t0.e-v")))
            fail_test("%s", line.bytes);
    }
    json_scanner_free(scanner);
    free(scanner);
    buffer_free(&line);
}

TEST(json_escapes_are_decoded) {
    Arena arena = {0};
    assert_text(json_decoded(TEXT("\\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9"), &arena), "\"\\/\b\f\n\r\té");
    assert_text(json_decoded(TEXT("\\uD834\\uDD1E"), &arena), "\xF0\x9D\x84\x9E"); /* RFC 8259, section 7 */
    assert_text(json_decoded(TEXT("\\uD834\\u0041"), &arena), "\xED\xA0\xB4"
                                                              "A");
    arena_free(&arena);
}

TEST(access_logs_agree_with_a_regular_expression) {
    static const char *const clients[] = {"192.0.2.1 - -", "2001:db8::1 id bob", "host.example.com - -"};
    static const char *const requests[] = {"GET /a?b=\\\"c\\\" HTTP/1.1", "-", "", "\\x16\\x03\\\\"};
    static const char *const ends[] = {"200 5", "- -", "404 - \"-\" \"A (b; c) \\\"d\\\"\"",
                                       "200 17 \"\" \"-\" 0.25 urt=\"1, 2\""};
    Random random = {22};
    Buffer line = {0};
    for (int round = 0; round < 3000; round++, line.length = 0) {
        buffer_print(&line, "%s [10/Oct/2020:13:55:36 -0700] ", RANDOM_ITEM(&random, clients));
        buffer_print(&line, "\"%s\" ", RANDOM_ITEM(&random, requests));
        buffer_print(&line, "%s", RANDOM_ITEM(&random, ends));
        if (!log_scanner_agrees(spoiled(&random, &line, "[]\"\\ \t-0x"))) fail_test("%s", line.bytes);
    }
    buffer_free(&line);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(json_lines_agree_with_the_grammar),
                                       cmocka_unit_test(json_escapes_are_decoded),
                                       cmocka_unit_test(access_logs_agree_with_a_regular_expression)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
