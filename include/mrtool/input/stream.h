/* Stream: the bytes of one file or pipe, converted to UTF-8 if an encoding is named.
 * A fault ends the stream and is kept, so that what came before it can be reported first. */
#ifndef MRTOOL_INPUT_STREAM_H
#define MRTOOL_INPUT_STREAM_H

#include "mrtool/base/buffer.h"
#include "mrtool/base/message.h"

#include <iconv.h>

typedef struct {
    int descriptor;
    bool has_ended;
    Error *fault;        /* the owner's; its message does not name the file */
    uint64_t bytes_read; /* before conversion */
    uint64_t size;       /* of a regular file when it was opened, else 0 */
    const char *encoding;
    iconv_t converter;
    Buffer raw; /* read but not yet converted */
} Stream;

bool encoding_is_known(const char *encoding);

/* "-" is standard input. */
void stream_open(Stream *stream, const char *path, const char *encoding, Error *fault);

/* Appends at least `size` bytes, and exactly so many unless converting, or else ends and closes. */
void stream_read(Stream *stream, Buffer *out, size_t size);

/* Ends a stream early. */
void stream_close(Stream *stream);

#endif
