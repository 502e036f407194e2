/* The scanner of XML whose records are the attributes of one kind of element. It checks no nesting, so a
 * dump may be read from any element on. Every text here must be padded. */
#ifndef MRTOOL_INPUT_XML_SCANNER_H
#define MRTOOL_INPUT_XML_SCANNER_H

#include "mrtool/base/arena.h"
#include "mrtool/base/vector.h"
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

XmlStep xml_any_attribute(XmlScanner *scanner, Text *name, Text *value);

/* Which of 16 bytes cannot be in an attribute's name. */
static inline unsigned xml_name_ends(const char *at) {
    Vector bytes = vector_load(at);
    return vector_mask(vector_at_most(bytes, '\'') | vector_at_most(bytes - '<', '>' - '<'));
}

static inline uint64_t xml_value_ends(const char *at) {
    uint64_t found = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 64; i += 16) {
        Vector bytes = vector_load(at + i);
        found |= (uint64_t)vector_mask(vector_equal(bytes, '"') | vector_equal(bytes, '<')) << i;
    }
    return found;
}

/* The usual ` name="value"` gives both quotes from one mask, so the next attribute need not wait while the
 * rest is checked. */
HOT_INLINE XmlStep xml_next_attribute(XmlScanner *scanner, Text *name, Text *value) {
    const char *at = scanner->at, *chunk = at, *end = scanner->end;
    uint64_t found = xml_value_ends(at);
    size_t name_length = lowest_bit(xml_name_ends(at + 1) | xml_name_ends(at + 17) << 16 | 1U << 31);
    const char *open = at + name_length + 2;
    if (UNLIKELY(at[0] != ' ' || at[1] == '/' || name_length == 0 || open[-1] != '=' || open[0] != '"'))
        return xml_any_attribute(scanner, name, value);
    for (found &= found - 1; !found && (chunk += 64) < end;) found = xml_value_ends(chunk);
    const char *close = found ? chunk + lowest_bit(found) : end;
    if (UNLIKELY(close >= end || *close != '"')) return xml_any_attribute(scanner, name, value);
    *name = (Text){at + 1, name_length};
    *value = text_between(open + 1, close);
    scanner->at = close + 1;
    return XML_ATTRIBUTE;
}

/* Replaces references, and tabs and line ends by blanks, as XML 1.0 (3.3.3) prescribes. */
Text xml_decoded(Text value, Arena *arena);

/* The length of the text before the last tag that is not in a comment. */
size_t whole_markup_length(Text text);

#endif
