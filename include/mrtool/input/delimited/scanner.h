/* The scanner of delimited text. It indexes a window of whole records at a time:
 *
 *     text     a , b b \n c , d \n
 *     marks   -1, 1, 4, 6, 8           field f lies between marks[f] and marks[f + 1]
 *     firsts   0, 2, 4                 record r is the fields from firsts[r] up to firsts[r + 1]
 *
 * The text is padded and starts at a record's start. A CR at its end is followed by the file's next byte. */
#ifndef MRTOOL_INPUT_DELIMITED_SCANNER_H
#define MRTOOL_INPUT_DELIMITED_SCANNER_H

#include "mrtool/base/memory.h"
#include "mrtool/input/delimited/quotes.h"
#include "mrtool/input/lines.h"

typedef struct {
    Dialect dialect;
    Text rest; /* not yet scanned */
    Stop stop; /* why the record at the start of `rest` cannot be */

    Text window;
    size_t record_count;
    size_t line_count; /* more than the records if quotes hold line ends */
    bool has_quotes, has_quoted_line_ends;
    bool is_plain; /* with no quote, CR or byte order mark, each field is just what lies between its marks */
    ARRAY(int32_t) marks;
    ARRAY(uint32_t) firsts;
    ARRAY(int32_t) strays; /* where text follows a closing quote, in order */
} Scanner;

/* A scanner is all zeros at first, and can be started again. */
void scanner_start(Scanner *scanner, Text text, Dialect dialect);
void scanner_free(Scanner *scanner);

/* Indexes the records of about the next `size` bytes, and at least one. False at the end or at a stop. */
bool scanner_advance(Scanner *scanner, size_t size);

static inline size_t scanner_width(const Scanner *scanner, size_t record) {
    return scanner->firsts.items[record + 1] - scanner->firsts.items[record];
}

/* With its line end. */
static inline Text scanner_record(const Scanner *scanner, size_t record) {
    const int32_t *marks = scanner->marks.items;
    const uint32_t *firsts = scanner->firsts.items + record;
    return text_between(scanner->window.bytes + (marks[firsts[0]] + 1),
                        scanner->window.bytes + (marks[firsts[1]] + 1));
}

HOT_INLINE Text marked_text(const char *window, const int32_t *marks) {
    return (Text){window + (marks[0] + 1), (size_t)(marks[1] - marks[0] - 1)};
}

Text scanner_clean_field(const Scanner *scanner, Text field, Arena *arena);

/* Without quotes, CR or byte order mark, but with its blanks. */
HOT_INLINE Text scanner_field(const Scanner *scanner, size_t field, Arena *arena) {
    Text text = marked_text(scanner->window.bytes, scanner->marks.items + field);
    if (scanner->is_plain || text.length == 0) return text;
    text.length -= text_end(text)[-1] == '\r';
    char first = text.bytes[0];
    if (first == '"' && scanner->has_quotes) {
        const char *end = text_end(text);
        if (LIKELY(find_either(text.bytes + 1, end, '"', '"') == end - 1 && text.length > 1))
            return (Text){text.bytes + 1, text.length - 2};
    } else if (LIKELY(!is_blank(first) && first != BYTE_ORDER_MARK[0])) {
        return text;
    }
    return scanner_clean_field(scanner, text, arena);
}

#endif
