/* The quick and the general attribute readers must agree, and a block's cut must change no record. */

#include "fuzz.h"

#include "mrtool/input/xml/scanner.h"

static XmlStep take_attribute(XmlScanner *scanner, Hints *hints, Text *value) {
    const char *start = scanner->at;
    Text name;
    NameHint *hint = hints ? hints_find(hints, 0, start, 0) : NULL;
    if (hint && xml_hinted_attribute(scanner, hint, value)) return XML_ATTRIBUTE;
    XmlStep step = xml_next_attribute(scanner, &name, value);
    if (hints && step == XML_ATTRIBUTE) xml_add_hint(hints, 0, start, *value);
    return step;
}

/* Returns false if the scanner stopped at a fault. */
static bool describe(Text xml, bool is_quick, Buffer *out) {
    Arena arena = {0};
    Hints hints;
    hints_clear(&hints);
    XmlScanner scanner = {.at = xml.bytes, .end = text_end(xml), .element = TEXT("row")};
    while (xml_next_record(&scanner)) {
        Text value;
        XmlStep step;
        for (const char *start = scanner.at;
             (step = take_attribute(&scanner, is_quick ? &hints : NULL, &value)) == XML_ATTRIBUTE;
             start = scanner.at) {
            buffer_append(out, text_between(start, value.bytes));
            buffer_append(out, xml_decoded(value, &arena));
        }
        buffer_append_byte(out, (char)step);
    }
    if (scanner.stop) buffer_append_byte(out, '!');
    arena_free(&arena);
    return !scanner.stop;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    Buffer text = exact_copy(data + 1, size - 1, true), whole = {0}, halves = {0};
    size_t cut = whole_markup_length((Text){text.bytes, text.length * data[0] / 255});
    describe(buffer_text(&text), false, &whole);
    if (describe((Text){text.bytes, cut}, true, &halves))
        describe(text_after(buffer_text(&text), cut), true, &halves);
    require(text_equal(buffer_text(&whole), buffer_text(&halves)));
    buffer_free(&text);
    buffer_free(&whole);
    buffer_free(&halves);
    return 0;
}
