/* The scanner of XML whose records are the attributes of one kind of element. It checks no nesting, so a
 * dump may be read from any element on. Every text here must be padded. */
#ifndef MRTOOL_INPUT_XML_SCANNER_H
#define MRTOOL_INPUT_XML_SCANNER_H

#include "mrtool/base/arena.h"
#include "mrtool/input/hint.h"
#include "mrtool/input/lines.h"

typedef struct {
    const char *at, *end;
    Text element;        /* the name of the elements that are records */
    Stop stop;           /* why scanning ended at `at` */
    size_t other_starts; /* start tags of other elements that were passed */
} XmlScanner;

typedef enum {
    XML_ATTRIBUTE,
    XML_TAG_END,
    XML_BROKEN, /* the tag breaks off, and the scanner is at the next < or at the end */
} XmlStep;

/* Moves past the name of the next record and returns its <, or NULL at the end or at a stop. */
const char *xml_next_record(XmlScanner *scanner);

XmlStep xml_next_attribute(XmlScanner *scanner, Text *name, Text *value);

/* After xml_next_attribute() has gone from `start` to that value. */
static inline NameHint *xml_add_hint(Hints *hints, size_t set, const char *start, Text value) {
    return hints_add(hints, set, text_between(start, value.bytes), 0, value.bytes[-1] == '"');
}

/* Takes the next attribute, whose name fits the hint, if it is whole. */
HOT_INLINE bool xml_hinted_attribute(XmlScanner *scanner, NameHint *hint, Text *value) {
    const char *start = scanner->at + hint->length;
    const char *close = start;
    for (unsigned found; close < scanner->end; close += 32) {
        Vector first = vector_load(close), second = vector_load(close + 16);
        found = vector_mask(vector_equal(first, '"') | vector_equal(first, '<')) |
                vector_mask(vector_equal(second, '"') | vector_equal(second, '<')) << 16;
        if (!found) continue;
        close += lowest_bit(found);
        break;
    }
    if (UNLIKELY(close >= scanner->end || *close != '"')) return false;
    *value = text_between(start, hint_value_end(hint, start, close));
    scanner->at = text_end(*value) + 1;
    return true;
}

/* Replaces references, and tabs and line ends by blanks, as XML 1.0 (3.3.3) prescribes. */
Text xml_decoded(Text value, Arena *arena);

/* The length of the text before the last tag that is not in a comment. */
size_t whole_markup_length(Text text);

#endif
