#include "mrtool/input/stream.h"

#include "mrtool/base/files.h"
#include "mrtool/base/system.h"
#include "mrtool/input/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_converter(const char *encoding, iconv_t *converter) {
    *converter = iconv_open("UTF-8", encoding);
    return (intptr_t)*converter != -1;
}

bool encoding_is_known(const char *encoding) {
    iconv_t converter;
    return encoding[0] && open_converter(encoding, &converter) && iconv_close(converter) == 0;
}

static void record_errno(Stream *stream, const char *verb) {
    if (!stream->fault->status)
        error_set(stream->fault, STATUS_FAILED, "cannot %s it: %s", verb, strerror(errno));
}

void stream_close(Stream *stream) {
    if (stream->has_ended) return;
    stream->has_ended = true;
    if (stream->descriptor > STDIN_FILENO && close(stream->descriptor) != 0) record_errno(stream, "close");
    if (stream->encoding) iconv_close(stream->converter);
    buffer_free(&stream->raw);
}

void stream_open(Stream *stream, const char *path, const char *encoding, Error *fault) {
    *stream = (Stream){.descriptor = is_standard_stream(path) ? STDIN_FILENO : open(path, O_RDONLY),
                       .fault = fault};
    struct stat status;
    if (stream->descriptor < 0 || fstat(stream->descriptor, &status) != 0 ||
        (encoding && !open_converter(encoding, &stream->converter))) {
        record_errno(stream, "open");
        stream_close(stream);
        return;
    }
    stream->encoding = encoding;
    if (S_ISREG(status.st_mode)) stream->size = (uint64_t)status.st_size;
    if (S_ISFIFO(status.st_mode)) widen_pipe(stream->descriptor);
}

/* A log that was rotated by truncation must not pass for a complete one. */
static void check_not_cut_short(Stream *stream) {
    struct stat status;
    if (stream->bytes_read < stream->size && fstat(stream->descriptor, &status) == 0 &&
        (uint64_t)status.st_size < stream->size) {
        error_set(stream->fault, STATUS_FAILED,
                  "it was cut short while being read (run again once it is whole)");
    }
}

/* Returns whether more may follow. */
static bool read_raw(Stream *stream, Buffer *out, size_t size) {
    size_t count = 0;
    if (!read_fully(stream->descriptor, buffer_room(out, size), size, &count)) record_errno(stream, "read");
    out->length += count;
    stream->bytes_read += count;
    if (count < size && !stream->fault->status) check_not_cut_short(stream);
    return count == size;
}

static bool read_converted(Stream *stream, Buffer *out) {
    bool has_more = read_raw(stream, &stream->raw, 64 * KIBIBYTE);
    char *in = stream->raw.bytes;
    size_t left = stream->raw.length, converted;
    do {
        size_t room = 2 * left + 16;
        char *at = buffer_room(out, room);
        converted = iconv(stream->converter, &in, &left, &at, &room);
        buffer_end_at(out, at);
    } while (converted == (size_t)-1 && errno == E2BIG);
    if (left && (errno == EILSEQ || !has_more) && !stream->fault->status) {
        return error_set(stream->fault, STATUS_FAILED,
                         "the bytes \"%s\" are not %s (name the file's real encoding with --encoding)",
                         shown((Text){in, smaller(left, 4)}).string, shown(text_of(stream->encoding)).string);
    }
    buffer_drop_front(&stream->raw, stream->raw.length - left);
    return has_more;
}

void stream_read(Stream *stream, Buffer *out, size_t size) {
    for (size_t wanted = out->length + size; !stream->has_ended && out->length < wanted;) {
        if (!(stream->encoding ? read_converted(stream, out) : read_raw(stream, out, size)))
            stream_close(stream);
    }
}
