/* The delimited scanner against its oracle, and the XML scanner. */

#include "naive_scanner.h"
#include "support.h"

#include "mrtool/input/delimited/scanner.h"
#include "mrtool/input/xml/scanner.h"

TEST(the_scanner_agrees_with_a_byte_at_a_time) {
    static const char *const alphabets[] = {"aaaaaaaa,,\n",
                                            "aaaaaa,,\"\"\n\r \t",
                                            "a,\"\n",
                                            "QQQQQQQQQQQQQQQQQQQQQQQQQQQQQa\"\t\n",
                                            "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\",\t \n",
                                            "      \t\ta\"\r\n"};
    Random random = {7};
    Buffer text = {0};
    for (int round = 0; round < 20000; round++, text.length = 0) {
        const char *alphabet = RANDOM_ITEM(&random, alphabets);
        Dialect dialect = {",\t "[round % 3], round % 7 != 0};
        for (size_t left = random_below(&random, 300); left && text.length < 300; left--) {
            char letter = alphabet[random_below(&random, strlen(alphabet))];
            /* Q stands for a well-quoted field, since chance alone makes few chunks of those. */
            if (letter == 'Q')
                buffer_print(&text, "\"%s\"%c", &"x\t,\"\" "[random_below(&random, 4)], dialect.separator);
            else
                buffer_append_byte(&text, letter);
        }
        buffer_append_byte(&text, '\n');
        if (!scanner_agrees(buffer_text(&text), dialect, 1 + random_below(&random, 400)))
            fail_test("round %d: %.*s", round, (int)text.length, text.bytes);
    }
    buffer_free(&text);
}

TEST(lines_end_in_three_ways) {
    Buffer text = {0};
    buffer_room(&text, 0);
    for (size_t lines = 0; lines < 6000; lines += 3) {
        assert_int_equal(count_lines(buffer_text(&text)), lines);
        buffer_append(&text, TEXT("\n\r\nx\r"));
        buffer_append_byte(&text, 'y');
    }
    buffer_free(&text);
}

static void describe_records(Text xml, Buffer *out, Arena *arena) {
    XmlScanner scanner = {.at = xml.bytes, .end = text_end(xml), .element = TEXT("row")};
    while (xml_next_record(&scanner)) {
        Text name, value;
        XmlStep step;
        while ((step = xml_next_attribute(&scanner, &name, &value)) == XML_ATTRIBUTE) {
            value = xml_decoded(value, arena);
            buffer_print(out, "%.*s=%.*s ", (int)name.length, name.bytes, (int)value.length, value.bytes);
        }
        buffer_print(out, step == XML_BROKEN ? "broken|" : "|");
    }
    if (scanner.stop) buffer_print(out, "stop");
}

TEST(xml_reads_the_same_wherever_it_is_cut) {
    static const char *const documents[][2] = {
        {"<r><row a=\"1\" b='2'/><rows a=\"no\"/><row\n a = \"x>y\"\n></row></r>", "a=1 b=2 |a=x>y |"},
        {"<?xml <row a=\"no\"?><!-- <row a=\"no\"/> --><![CDATA[<row a=\"no\"/>]]><row a=\"1\"/>", "a=1 |"},
        {"<row a=\"&lt;&amp;amp;&#x4E2D;&#65;&#0;&nbsp;&\" b=\"x\r\n\ty&#10;\"/>",
         "a=<&amp;中A&#0;&nbsp;& b=x  y\n |"},
        {"<row a=\"lost/><row a=\"2\"/><row a/><row a=\"cut", "broken|a=2 |broken|broken|"},
        {"<row /a=\"1\"/>", "broken|"},
        {"<r\n<row<row a=\"1\"/><", "broken|broken|a=1 |broken|"},
        {"<row an_attribute_whose_name_runs_past_32_bytes=\"a value that is longer than one chunk of "
         "sixty-four bytes, and more\"/><!-- open",
         "an_attribute_whose_name_runs_past_32_bytes=a value that is longer than one chunk of sixty-four "
         "bytes, and more |stop"}};
    Arena arena = {0};
    Buffer records = {0};
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        Text xml = padded(&arena, documents[i][0]);
        for (size_t length = 0; length <= xml.length; length++, records.length = 0) {
            size_t cut = whole_markup_length((Text){xml.bytes, length});
            describe_records((Text){xml.bytes, cut}, &records, &arena);
            describe_records(text_after(xml, cut), &records, &arena);
            assert_text(buffer_text(&records), documents[i][1]);
        }
    }
    buffer_free(&records);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_scanner_agrees_with_a_byte_at_a_time),
                                       cmocka_unit_test(lines_end_in_three_ways),
                                       cmocka_unit_test(xml_reads_the_same_wherever_it_is_cut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
