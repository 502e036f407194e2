/* Layout: all that was settled about one file, from its flags and its first lines. It is a plain value
 * that never changes afterwards, and the readers only follow it. */
#ifndef MRTOOL_INPUT_LAYOUT_H
#define MRTOOL_INPUT_LAYOUT_H

#include "mrtool/input/quotes.h"
#include "mrtool/input/schema.h"

enum { SAMPLE_LINES = 1000, SAMPLE_SIZE = 1 << 20 };

typedef enum {
    WIDTH_FIXED,
    WIDTH_FREE_BEFORE_STATUS, /* any width is good in a row that ends in an HTTP status */
    WIDTH_FREE,
} WidthRule;

typedef struct {
    Format format;
    Text element;    /* XML: the name of the records */
    Text attributes; /* XML: those that the sample showed, listed for a message */
    Dialect dialect;

    size_t preamble_length; /* the bytes before the first record: titles and header */
    size_t preamble_lines;
    size_t title_lines; /* the lines before the header, or before the first record if there is none */
    size_t header_lines;
    Text *passed_lines; /* the content of lines that are passed over wherever they come */
    size_t passed_count;
    bool inspects_every_line; /* such a line could be mistaken for a good row */
    bool may_have_footer;

    size_t width;
    size_t least_width;     /* a row with fewer fields lacks one of the job's columns */
    bool has_spare_columns; /* most rows end in empty fields past the width */
    WidthRule width_rule;
    bool is_loose; /* every field that is not a key is a row's value */

    DecimalMark mark;
    DateOrder date_order;

    Schema schema; /* has no columns if the file is to be taken as empty */
    Text file_key; /* what -k :file holds */
    Arena arena;   /* owns all of the above */
} Layout;

typedef struct {
    Text text; /* padded, from the first line that is not skipped; at least SAMPLE_SIZE if there is more */
    bool is_whole; /* the file ends here, with a line end */
    const char *name;
} Head;

/* Whether the head can be settled without holding a whole line. */
bool head_is_xml(Text head, const Request *request);

/* An error's message does not name the file. The layout must be freed in either case. */
bool layout_settle(Layout *layout, const Head *head, const Request *request, Error *error);
void layout_free(Layout *layout);

/* Where a block of the file may end: the length of the whole records at its start. */
size_t layout_cut(const Layout *layout, Text block);

/* Appends the flags that pin the layout, quoted for a POSIX shell. `lines_above` came before the head. */
void layout_explain(const Layout *layout, const Request *request, uint64_t lines_above, Buffer *out);

#endif
