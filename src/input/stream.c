#include "mrtool/input/stream.h"

#include "mrtool/base/files.h"
#include "mrtool/base/system.h"
#include "mrtool/input/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool open_converter(const char *encoding, iconv_t *converter) {
    *converter = iconv_open("UTF-8", encoding);
    return (intptr_t)*converter != -1;
}

bool encoding_is_known(const char *encoding) {
    iconv_t converter;
    return encoding[0] && open_converter(encoding, &converter) && iconv_close(converter) == 0;
}

void stream_report_errno(Stream *stream, const char *verb) {
    stream->has_ended = true;
    if (!stream->fault->status)
        error_set(stream->fault, STATUS_FAILED, "cannot %s it: %s", verb, strerror(errno));
}

void stream_report_cut(Stream *stream) {
    if (!stream->fault->status)
        error_set(stream->fault, STATUS_FAILED,
                  "it was cut short while being read (run again once it is whole)");
}

void stream_close(Stream *stream) {
    decompressor_stop(&stream->decompressor);
    if (stream->descriptor > STDIN_FILENO && close(stream->descriptor) != 0)
        stream_report_errno(stream, "close");
    if (stream->encoding) iconv_close(stream->converter);
    buffer_free(&stream->raw);
    buffer_free(&stream->ahead);
    *stream = (Stream){
        .descriptor = -1, .has_ended = true, .fault = stream->fault, .bytes_read = stream->bytes_read};
}

static void decompress(Stream *stream, const char *path) {
    int file = stream->descriptor;
    stream->descriptor = decompressor_start(&stream->decompressor, path, file, stream->fault);
    stream->has_ended = stream->descriptor < 0;
    close(file);
}

void stream_open(Stream *stream, const char *path, Error *fault) {
    *stream =
        (Stream){.descriptor = is_standard_stream(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
                 .fault = fault};
    struct stat status;
    if (stream->descriptor < 0 || fstat(stream->descriptor, &status) != 0) {
        stream_report_errno(stream, "open");
        return;
    }
    if (compressed_extension_length(path))
        decompress(stream, path);
    else if (S_ISREG(status.st_mode) &&
             (!is_standard_stream(path) || lseek(stream->descriptor, 0, SEEK_CUR) == 0))
        stream->size = (uint64_t)status.st_size;
    else if (S_ISFIFO(status.st_mode))
        widen_pipe(stream->descriptor);
}

static void read_raw(Stream *stream, Buffer *out, size_t size) {
    size_t count = 0;
    struct stat status;
    if (!read_fully(stream->descriptor, buffer_room(out, size), size, &count))
        stream_report_errno(stream, "read");
    out->length += count;
    stream->bytes_read += count;
    stream->has_ended |= count < size;
    if (count < size) decompressor_finish(&stream->decompressor, stream->fault);
    /* A log that was rotated by truncation must not pass for a complete one. */
    if (count < size && stream->bytes_read < stream->size && fstat(stream->descriptor, &status) == 0 &&
        (uint64_t)status.st_size < stream->size)
        stream_report_cut(stream);
}

static void convert_raw(Stream *stream, Buffer *out) {
    char *in = stream->raw.bytes, *at;
    size_t left = stream->raw.length, room, converted;
    do {
        at = buffer_room(out, room = 2 * left + 64);
        converted = iconv(stream->converter, &in, &left, &at, &room);
        buffer_end_at(out, at);
    } while (converted == (size_t)-1 && errno == E2BIG);
    if (left && (errno == EILSEQ || stream->has_ended) && !stream->fault->status) {
        error_set(stream->fault, STATUS_FAILED,
                  "the bytes \"%s\" are not %s (name the file's real encoding with --encoding)",
                  shown((Text){in, smaller(left, 4)}).string, shown(text_of(stream->encoding)).string);
        stream->has_ended = true;
    }
    buffer_drop_front(&stream->raw, stream->raw.length - left);
    if (!stream->has_ended) return;
    /* A converter may hold a letter back, in case an accent follows. */
    at = buffer_room(out, room = 64);
    iconv(stream->converter, NULL, NULL, &at, &room);
    buffer_end_at(out, at);
}

void stream_convert(Stream *stream, const char *encoding) {
    if (!open_converter(encoding, &stream->converter)) {
        error_set(stream->fault, STATUS_FAILED,
                  "its encoding, \"%s\", is unknown (name the real one with --encoding)",
                  shown(text_of(encoding)).string);
        stream_close(stream);
        return;
    }
    stream->encoding = encoding;
    stream->raw = stream->ahead;
    stream->ahead = (Buffer){0};
    if (stream->raw.length) convert_raw(stream, &stream->ahead);
}

static void read_more(Stream *stream, Buffer *out, size_t size) {
    for (size_t wanted = out->length + size; !stream->has_ended && out->length < wanted;) {
        read_raw(stream, stream->encoding ? &stream->raw : out, stream->encoding ? 64 * KIBIBYTE : size);
        if (stream->encoding) convert_raw(stream, out);
    }
}

Text stream_peek(Stream *stream, size_t size) {
    Buffer *ahead = &stream->ahead;
    buffer_room(ahead, 0);
    if (!stream->has_ended && ahead->length - stream->taken <= size) {
        buffer_drop_front(ahead, stream->taken);
        stream->taken = 0;
        read_more(stream, ahead, size + 1 - ahead->length);
    }
    return text_after(buffer_text(ahead), stream->taken);
}

void stream_read(Stream *stream, Buffer *out, size_t size) {
    size_t ready = smaller(stream->ahead.length - stream->taken, size);
    if (ready) buffer_append(out, (Text){stream->ahead.bytes + stream->taken, ready});
    stream->taken += ready;
    if (ready && stream->taken == stream->ahead.length) {
        buffer_free(&stream->ahead);
        stream->taken = 0;
    }
    read_more(stream, out, size - ready);
}
