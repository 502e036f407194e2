#include "mrtool/input/source.h"

#include "mrtool/base/memory.h"
#include "mrtool/input/lines.h"
#include "mrtool/input/paths.h"

const char *source_name(const Source *source) {
    return is_standard_stream(source->path) ? "standard input" : source->path;
}

static Text pending_text(const Source *source) {
    return text_after(buffer_text(source->pending), source->pending_start);
}

/* A stage line holds a record and its key in printable form, which is longer. */
static size_t record_limit(const Source *source) {
    return source->request->format == FROM_STAGE_LINES ? 6 * RECORD_LIMIT : RECORD_LIMIT;
}

static void abandon(Source *source) {
    stream_close(&source->stream);
    source->pending->length = source->pending_start = 0;
}

static void refuse_long_record(Source *source) {
    error_set(&source->fault, STATUS_FAILED, "%s", stop_message(STOP_AT_LONG_RECORD));
    abandon(source);
}

/* The readers count on the last line having its end. After a fault that line is incomplete instead. */
static void finish_text(const Source *source, Buffer *text, size_t start) {
    if (!source->fault.status && text->length > start && text->bytes[text->length - 1] != '\n')
        buffer_append_byte(text, '\n');
}

/* Makes more than `size` bytes pending, if there are so many. */
static void fill_pending(Source *source, size_t size) {
    if (source->stream.has_ended || pending_text(source).length > size) return;
    buffer_drop_front(source->pending, source->pending_start);
    source->pending_start = 0;
    stream_read(&source->stream, source->pending, size + 1 - source->pending->length);
    if (source->stream.has_ended) finish_text(source, source->pending, 0);
}

/* The next line with its end, or nothing at the input's end. */
static Text peek_line(Source *source) {
    for (;;) {
        Text text = pending_text(source);
        size_t length = first_line_length(text);
        if (source->stream.has_ended || (length && length < text.length)) return (Text){text.bytes, length};
        if (text.length > record_limit(source) + 2) refuse_long_record(source);
        fill_pending(source, clamped(2 * text.length, SAMPLE_SIZE, record_limit(source) + 2));
    }
}

static void drop_line(Source *source, Text line, Buffer *dropped) {
    if (dropped) buffer_append(dropped, line);
    source->pending_start += line.length;
    source->first_line++;
}

static Text leading_blank_line(Source *source) {
    fill_pending(source, 4 * KIBIBYTE);
    Text start = pending_text(source);
    Text line = {start.bytes, first_line_length((Text){start.bytes, smaller(start.length, KIBIBYTE)})};
    return line.length < KIBIBYTE && line_content(line).length == 0 ? line : (Text){0};
}

static void skip_lines(Source *source, Buffer *dropped) {
    uint64_t count = source->request->is_later_split ? 0 : source->request->skipped_lines;
    for (Text line; count && (line = peek_line(source)).length; count--) drop_line(source, line, dropped);
    for (Text line; (line = leading_blank_line(source)).length;) drop_line(source, line, dropped);
}

/* The split that starts the file has the same first lines as the pattern, though perhaps not their ends. */
static void skip_preamble_of_pattern(Source *source) {
    Text expected = buffer_text(&source->pattern->preamble);
    fill_pending(source, 2 * expected.length + SAMPLE_SIZE);
    Text rest = pending_text(source);
    uint64_t lines = 0;
    for (; expected.length; lines++) {
        Text one = {expected.bytes, first_line_length(expected)},
             other = {rest.bytes, first_line_length(rest)};
        if (other.length == 0 || !text_equal(line_content(one), line_content(other))) return;
        expected = text_after(expected, one.length);
        rest = text_after(rest, other.length);
    }
    source->pending_start = source->pending->length - rest.length;
    source->first_line += lines;
}

static void read_head(Source *source, Buffer *dropped) {
    skip_lines(source, dropped);
    fill_pending(source, SAMPLE_SIZE);
    Text head = pending_text(source);
    if (!source->stream.has_ended && !text_holds(head, '\0') && !head_is_xml(head, source->request))
        peek_line(source);
}

static Source *open_stream(const char *path, const Request *request, Buffer *pending) {
    Source *source = allocate(sizeof *source);
    *source = (Source){.path = path, .request = request, .pending = pending, .first_line = 1};
    pending->length = 0;
    buffer_room(pending, 0);
    stream_open(&source->stream, path, request->encoding, &source->fault);
    source->fault_has_line = !source->fault.status;
    return source;
}

Source *source_open(const char *path, const Request *request, const Pattern *pattern, Buffer *pending) {
    Source *source = open_stream(path, request, pending);
    source->pattern = pattern;
    if (pattern)
        skip_preamble_of_pattern(source);
    else
        read_head(source, NULL);
    return source;
}

void source_free(Source *source) {
    stream_close(&source->stream);
    layout_free(&source->own_layout);
    free(source);
}

bool source_is_small(const Source *source, size_t size) {
    return source->stream.has_ended && !source->fault.status && pending_text(source).length <= size;
}

/* Returns how much of the head is not records: all of it, if it has no layout or no columns. */
static size_t settle(Source *source, Text text) {
    source->layout = source->pattern ? &source->pattern->layout : &source->own_layout;
    if (source->pattern) return source->layout->schema.columns ? 0 : text.length;
    Head head = {text, source->stream.has_ended && !source->fault.status, source->path};
    Error error = {0};
    if (layout_settle(&source->own_layout, &head, source->request, &error)) {
        source->first_line += source->own_layout.preamble_lines;
        return source->own_layout.schema.columns || source->layout->format == FROM_STAGE_LINES
                   ? source->own_layout.preamble_length
                   : text.length;
    }
    source->own_layout.schema.columns = NULL;
    if (source->fault.status) {
        source->first_line += count_lines(text);
    } else {
        source->fault = error;
        source->fault_has_line = false;
    }
    stream_close(&source->stream);
    return text.length;
}

void source_settle(Source *source) { source->pending_start += settle(source, pending_text(source)); }

void source_settle_late(Source *source, Text *text) { *text = text_after(*text, settle(source, *text)); }

/* Returns whether the stream was read, which it is only once nothing is pending. */
static bool append_bytes(Source *source, Buffer *out, size_t size) {
    Text pending = pending_text(source);
    pending.length = smaller(pending.length, size);
    buffer_append(out, pending);
    source->pending_start += pending.length;
    if (pending.length == size || source->stream.has_ended) return false;
    stream_read(&source->stream, out, size - pending.length);
    return true;
}

static void put_back(Source *source, Text rest, bool came_from_stream) {
    if (!came_from_stream) {
        source->pending_start -= rest.length;
        return;
    }
    source->pending->length = source->pending_start = 0;
    buffer_append(source->pending, rest);
}

bool source_read(Source *source, Buffer *out, size_t size) {
    size_t start = out->length;
    for (bool came_from_stream = false;;) {
        came_from_stream |= append_bytes(source, out, size);
        Text text = text_after(buffer_text(out), start);
        if (source->stream.has_ended && pending_text(source).length == 0) {
            if (source->fault.status) out->length = start + layout_cut(source->layout, text);
            finish_text(source, out, start);
            return false;
        }
        size_t length = layout_cut(source->layout, text);
        if (length) {
            put_back(source, text_after(text, length), came_from_stream);
            out->length = start + length;
            return true;
        }
        if (text.length > record_limit(source) + 2) refuse_long_record(source);
        size = smaller(text.length, record_limit(source) + 3 - smaller(text.length, record_limit(source)));
    }
}

void pattern_load(Pattern *pattern, const Request *request) {
    Request of_whole_file = *request;
    of_whole_file.is_later_split = false;
    Buffer pending = {0};
    *pattern = (Pattern){0};
    Source *source = open_stream(request->layout_from, &of_whole_file, &pending);
    read_head(source, &pattern->preamble);
    Text head = pending_text(source);
    head.length = settle(source, head);
    if (source->fault.status)
        fail(source->fault.status, "%s: %s", shown_name(source_name(source)).string, source->fault.message);
    buffer_append(&pattern->preamble, head);
    pattern->layout = source->own_layout;
    source->own_layout = (Layout){0};
    source_free(source);
    buffer_free(&pending);
}

void pattern_free(Pattern *pattern) {
    layout_free(&pattern->layout);
    buffer_free(&pattern->preamble);
}
