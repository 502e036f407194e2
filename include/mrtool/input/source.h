/* Source: one input on its way from a stream to blocks of whole records.
 *
 * Call order: source_open() reads the head; source_settle() gives it a layout; source_read() until it
 * returns false; source_free(). A file that is whole in its head may be read first and settled later. */
#ifndef MRTOOL_INPUT_SOURCE_H
#define MRTOOL_INPUT_SOURCE_H

#include "mrtool/input/layout.h"
#include "mrtool/input/stream.h"

/* A layout that several inputs share, because they are splits of one file. */
typedef struct {
    Layout layout;
    Buffer preamble; /* the lines before that file's first record */
} Pattern;

typedef struct {
    const char *path;
    const Request *request;
    const Pattern *pattern; /* or NULL */
    Stream stream;
    Buffer *pending; /* the caller's: read from the stream but not handed out */
    size_t pending_start;
    const Layout *layout; /* NULL until settled */
    Layout own_layout;
    Error fault;         /* why the source ended early */
    bool fault_has_line; /* the fault lies in the line after the last that was handed out */
    uint64_t first_line; /* the number of the line at which the records start */
} Source;

const char *source_name(const Source *source);

/* `pattern` may be NULL. `pending` is scratch space, lent until the last read. */
Source *source_open(const char *path, const Request *request, const Pattern *pattern, Buffer *pending);
void source_free(Source *source);

/* Whether all of the input is in its head, which is no longer than `size`. */
bool source_is_small(const Source *source, size_t size);

/* Settles the layout from the head and drops the titles and header. */
void source_settle(Source *source);

/* The same for a small source whose head source_read() has already given out as `text`. */
void source_settle_late(Source *source, Text *text);

/* Appends about `size` bytes of whole records, each with its line end. Returns whether more will follow. */
bool source_read(Source *source, Buffer *out, size_t size);

/* Settles the layout of the file that --layout-from names, or ends the run. */
void pattern_load(Pattern *pattern, const Request *request);
void pattern_free(Pattern *pattern);

#endif
