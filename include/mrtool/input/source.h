/* Source: one input on its way from a stream to blocks of whole records.
 *
 * Requests for blocks are made in order, and served by several threads. Each fetches its own range of a
 * regular file; only a pipe is read in turn. They then take turns to join their bytes to the rest of the
 * block before, and to cut them at a record's end. The first turn also settles the layout. */
#ifndef MRTOOL_INPUT_SOURCE_H
#define MRTOOL_INPUT_SOURCE_H

#include "mrtool/base/turns.h"
#include "mrtool/input/format.h"
#include "mrtool/input/stream.h"

/* Makes a file's layout. A layout with no format stands for a file with no records. An error's message does
 * not name the file, and the layout must be freed in either case. */
typedef bool Binder(const void *context, const Head *head, Layout *layout, Error *error);

/* A layout that several inputs share, because they are splits of one file. */
typedef struct {
    Layout layout;
    Buffer preamble; /* the lines before that file's first record */
} SharedLayout;

/* How the inputs of a run are read. */
typedef struct {
    const ReadOptions *options;
    Binder *bind;
    const void *context;
    size_t record_limit;
    const SharedLayout *shared; /* or NULL */
} Input;

typedef struct {
    const char *path;
    const Input *input;
    Stream stream;
    bool is_open;
    char declared_encoding[64];

    /* These belong to whoever makes the requests. */
    uint64_t requests, requested_size;
    uint64_t ranged_size; /* of a file that is read by ranges, else 0 */
    atomic_bool has_ended;

    /* These belong to whoever has the turn. */
    Turns turns;
    const Layout *layout; /* NULL until settled */
    Layout own_layout;
    uint64_t preamble_size;
    Buffer carry;    /* what followed the last block's last record */
    size_t next_cut; /* a long record is not searched for its end again until the carry is this long */
    RowCounts before, after; /* lines that are in no block */
    Error fault;             /* why the source ended early */
    bool is_fault_at_end;    /* it lies in the line after the last block */
} Source;

typedef struct {
    uint64_t number, offset;
    size_t size;
    bool is_last;
} BlockRequest;

typedef struct {
    Text text;        /* padded whole records, each with its line end; perhaps none */
    bool is_last;     /* of its source, which may have a fault */
    bool is_file_end; /* the file ended with it, and is whole */
    size_t bytes_read;
} Block;

const char *source_name(const Source *source);

Source *source_create(const char *path, const Input *input);
void source_free(Source *source);

/* Asks for about `size` more bytes. */
BlockRequest source_request(Source *source, size_t size);

/* Asks for all of a small file, which is then even opened by whoever serves the request. */
BlockRequest source_request_all(Source *source, size_t size);

/* Every request must be served. The block lies in `buffer`. */
Block source_read(Source *source, BlockRequest request, Buffer *buffer);

/* Opens the file and settles its layout, as the first turn does. */
void source_settle(Source *source);

/* Settles the layout of the file that --layout-from names, or ends the run. */
void shared_layout_load(SharedLayout *shared, const Input *input);
void shared_layout_free(SharedLayout *shared);

#endif
