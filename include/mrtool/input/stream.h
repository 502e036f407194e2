/* Stream: the bytes of one file or pipe, decompressed if its name says so, and converted to UTF-8 if an
 * encoding is named. A fault ends the stream and is kept, so that what came before it can be
 * reported first. */
#ifndef MRTOOL_INPUT_STREAM_H
#define MRTOOL_INPUT_STREAM_H

#include "mrtool/base/buffer.h"
#include "mrtool/input/decompressor.h"

#include <iconv.h>

typedef struct {
    int descriptor;      /* -1 once closed */
    bool has_ended;      /* the file has given all, though some may still lie ahead */
    Error *fault;        /* the owner's; its message does not name the file */
    uint64_t bytes_read; /* before conversion */
    uint64_t size;       /* of a regular file that is read from its start, when it was opened; else 0 */
    Decompressor decompressor;
    const char *encoding;
    iconv_t converter;
    Buffer raw;   /* read but not yet converted */
    Buffer ahead; /* peeked at... */
    size_t taken; /* ...and how much of that has been passed */
} Stream;

bool encoding_is_known(const char *encoding);

/* "-" is standard input. */
void stream_open(Stream *stream, const char *path, Error *fault);

/* Converts from now on, and what has been peeked at too. `encoding` must outlive the stream. */
void stream_convert(Stream *stream, const char *encoding);

/* The padded text that comes next: more than `size` bytes, or all that is left. */
Text stream_peek(Stream *stream, size_t size);
static inline void stream_skip(Stream *stream, size_t size) { stream->taken += size; }

/* Appends about `size` bytes, unless the stream ends. */
void stream_read(Stream *stream, Buffer *out, size_t size);

static inline bool stream_is_spent(const Stream *stream) {
    return stream->has_ended && stream->taken == stream->ahead.length;
}

/* Sets the fault for a regular file that has become shorter. */
void stream_report_cut(Stream *stream);
void stream_report_errno(Stream *stream, const char *verb);

void stream_close(Stream *stream);

#endif
