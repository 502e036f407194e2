/* The scanner of XML whose records are the attributes of one kind of element. It checks no nesting, so a
 * dump may be read from any element on. Every text here must be padded. */
#ifndef MRTOOL_INPUT_XML_H
#define MRTOOL_INPUT_XML_H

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

XmlStep xml_next_attribute(XmlScanner *scanner, Text *name, Text *value);

/* Replaces references, and tabs and line ends by blanks, as XML 1.0 (3.3.3) prescribes. */
Text xml_decoded(Text value, Arena *arena);

bool looks_like_xml(Text sample, Text element);

/* The length of the text before the last tag that is not in a comment. */
size_t whole_markup_length(Text text);

#endif
