#include "mrtool/input/source.h"

#include "mrtool/base/files.h"
#include "mrtool/input/head.h"
#include "mrtool/input/paths.h"

#include <errno.h>
#include <unistd.h>

/* Room before a block's bytes for the carry. A longer one takes the bytes instead. */
enum { HEADROOM = 8 * 1024 };

const char *source_name(const Source *source) {
    return is_standard_stream(source->path) ? "standard input" : source->path;
}

Source *source_create(const char *path, const Input *input) {
    Source *source = allocate(sizeof *source);
    *source = (Source){.path = path,
                       .input = input,
                       .turns = TURNS_INITIALIZER,
                       .stream = {.descriptor = -1, .fault = &source->fault}};
    return source;
}

void source_free(Source *source) {
    stream_close(&source->stream);
    buffer_free(&source->carry);
    arena_free(&source->own_layout.arena);
    turns_free(&source->turns);
    free(source);
}

void source_settle(Source *source) {
    if (!source->is_open) head_open(source);
    head_settle(source, NULL);
}

BlockRequest source_request(Source *source, size_t size) {
    if (source->requests == 0) {
        head_open(source);
        if (!source->stream.encoding && !source->stream.has_ended) source->ranged_size = source->stream.size;
    }
    BlockRequest request = {source->requests++, source->requested_size, size, source->has_ended};
    source->requested_size += size;
    if (source->ranged_size == 0) return request;
    request.is_last = source->requested_size >= source->ranged_size;
    request.size = smaller(size, source->ranged_size - request.offset);
    return request;
}

BlockRequest source_request_all(Source *source, size_t size) {
    return (BlockRequest){.number = source->requests++, .size = size + 1, .is_last = true};
}

/* Bytes in a buffer, after at least HEADROOM. */
typedef struct {
    size_t start;
    int cause; /* the errno of a failure */
    bool is_short, has_grown;
} Fetched;

/* One more byte is asked of the last range, which shows whether the file has grown. */
static Fetched fetch_range(const Source *source, BlockRequest request, Buffer *buffer) {
    size_t size = request.size + request.is_last, count = 0;
    bool is_read =
        read_fully_at(source->stream.descriptor, buffer_room(buffer, size), size, request.offset, &count);
    buffer->length += smaller(count, request.size);
    return (Fetched){.start = HEADROOM,
                     .cause = is_read ? 0 : errno,
                     .is_short = count<request.size, .has_grown = count> request.size};
}

/* Returns whether these are the last bytes. */
static bool check_range(Source *source, BlockRequest request, Fetched *fetched, const Buffer *buffer) {
    errno = fetched->cause;
    if (fetched->cause) stream_report_errno(&source->stream, "read");
    if (fetched->is_short) stream_report_cut(&source->stream);
    uint64_t before_records = source->preamble_size - smaller(source->preamble_size, request.offset);
    fetched->start = smaller(HEADROOM + before_records, buffer->length);
    if (request.number == 0) buffer_free(&source->stream.ahead);
    if (request.is_last) lseek(source->stream.descriptor, (off_t)source->ranged_size, SEEK_SET);
    return request.is_last || source->fault.status;
}

static bool read_in_turn(Source *source, BlockRequest request, Buffer *buffer) {
    do stream_read(&source->stream, buffer, request.size);
    while (request.is_last && !stream_is_spent(&source->stream));
    return stream_is_spent(&source->stream);
}

static size_t whole_records(const Source *source, Text text) {
    const Syntax *syntax = &source->layout->syntax;
    return syntax->format ? syntax->format->last_record_end(syntax, text) : text.length;
}

/* The last lines are known only by what follows them, so they wait for it. */
static size_t cut_block(const Source *source, Text text) {
    size_t held = source->input->options->skipped_last + source->layout->syntax.may_have_footer;
    if (held) text.length = length_before_last_lines((Text){text.bytes, whole_lines_length(text)}, held);
    return whole_records(source, text);
}

static size_t cut_last_block(Source *source, Text text, bool is_whole) {
    if (!is_whole) text.length = whole_records(source, text);
    size_t length = length_before_last_lines(text, source->input->options->skipped_last);
    source->after.lines = source->after.skipped[SKIP_BY_FLAG] = count_lines(text_after(text, length));
    return length;
}

/* Leaves the joined text at the end of the buffer that it returns. */
static Buffer *join_to_carry(Source *source, Buffer *buffer, size_t *start) {
    Buffer *carry = &source->carry;
    if (carry->length > *start) {
        buffer_append(carry, text_after(buffer_text(buffer), *start));
        *start = 0;
        return carry;
    }
    *start -= carry->length;
    if (carry->length) memcpy(buffer->bytes + *start, carry->bytes, carry->length);
    return buffer;
}

static void keep_unfinished_record(Source *source, const Buffer *joined, Text text) {
    size_t limit = source->input->record_limit + 2;
    if (text.length >= source->next_cut) source->next_cut = smaller(2 * text.length, limit + 1);
    if (joined != &source->carry) {
        source->carry.length = 0;
        buffer_append(&source->carry, text);
    }
    if (text.length <= limit) return;
    refuse_long_record(source);
    source->has_ended = true;
}

static Block make_block(Source *source, Buffer *buffer, Fetched fetched, bool is_last) {
    Buffer *joined = join_to_carry(source, buffer, &fetched.start);
    bool is_whole = is_last && !source->fault.status && !fetched.has_grown;
    if (is_whole && joined->length > fetched.start && joined->bytes[joined->length - 1] != '\n')
        buffer_append_byte(joined, '\n');
    Text text = text_after(buffer_text(joined), fetched.start);
    size_t length = is_last                          ? cut_last_block(source, text, is_whole)
                    : text.length < source->next_cut ? 0
                                                     : cut_block(source, text);
    source->has_ended = is_last;
    if (length == 0 && !is_last) {
        keep_unfinished_record(source, joined, text);
        return (Block){.text = empty_text()};
    }
    if (joined != buffer) {
        buffer_free(buffer);
        *buffer = *joined;
        *joined = (Buffer){0};
    }
    source->next_cut = source->carry.length = 0;
    if (!is_last) buffer_append(&source->carry, text_after(text, length));
    return (Block){.text = {text.bytes, length},
                   .is_file_end = is_whole && !source->input->options->is_inner_split};
}

Block source_read(Source *source, BlockRequest request, Buffer *buffer) {
    if (buffer->capacity > 2 * request.size + MEBIBYTE) buffer_free(buffer);
    buffer->length = 0;
    buffer_room(buffer, HEADROOM + request.size + 2);
    memset(buffer->bytes + HEADROOM - PADDING, 0, PADDING);
    buffer->length = HEADROOM;
    Fetched fetched =
        source->ranged_size ? fetch_range(source, request, buffer) : (Fetched){.start = HEADROOM};
    turns_await(&source->turns, request.number);
    uint64_t read_before = request.number ? source->stream.bytes_read : 0;
    if (request.number == 0) source_settle(source);
    Block block = {.text = empty_text()};
    if (!source->has_ended) {
        bool is_last = source->ranged_size ? check_range(source, request, &fetched, buffer)
                                           : read_in_turn(source, request, buffer);
        block = make_block(source, buffer, fetched, is_last);
        block.is_last = source->has_ended;
    }
    block.bytes_read = source->ranged_size ? request.size : source->stream.bytes_read - read_before;
    if (source->ranged_size ? request.is_last : block.is_last) stream_close(&source->stream);
    turns_pass(&source->turns);
    return block;
}
