#include "mrtool/input/head.h"

#include <stdio.h>

/* The head is read in growing steps, since most samples are short. */
enum { FIRST_STEP = 64 * 1024 };

static const char *find_declared_encoding(Source *source) {
    const ReadOptions *options = source->input->options;
    Text start = stream_peek(&source->stream, 256);
    const Format *format = choose_format((Text){start.bytes, smaller(start.length, 256)}, options);
    Text name = format->declared_encoding ? format->declared_encoding(start) : empty_text();
    snprintf(source->declared_encoding, sizeof source->declared_encoding, "%.*s", (int)name.length,
             name.bytes);
    return name.length ? source->declared_encoding : NULL;
}

void head_open(Source *source) {
    const Input *input = source->input;
    source->is_open = true;
    stream_open(&source->stream, source->path, &source->fault);
    if (source->fault.status) return;
    const char *encoding = input->shared ? input->shared->layout.encoding : input->options->encoding;
    if (!encoding && !input->shared) encoding = find_declared_encoding(source);
    if (encoding && !source->fault.status) stream_convert(&source->stream, encoding);
    source->is_fault_at_end = source->stream.descriptor >= 0;
}

void refuse_long_record(Source *source) {
    error_set(&source->fault, STATUS_FAILED, "%s", stop_message(STOP_AT_LONG_RECORD));
    source->stream.has_ended = true;
    source->stream.taken = source->stream.ahead.length;
}

/* The readers count on the last line having its end. After a fault that line is incomplete instead. */
static Text peek(Source *source, size_t size) {
    Stream *stream = &source->stream;
    Text text = stream_peek(stream, size);
    if (!stream->has_ended || source->fault.status || text.length == 0 || text_end(text)[-1] == '\n')
        return text;
    buffer_append_byte(&stream->ahead, '\n');
    return stream_peek(stream, size);
}

/* The next line with its end, or nothing at the input's end. */
static Text peek_line(Source *source) {
    size_t limit = source->input->record_limit + 2;
    for (Text text = peek(source, 0);; text = peek(source, clamped(2 * text.length, FIRST_STEP, limit))) {
        size_t length = first_line_length(text);
        if (source->stream.has_ended || (length && length < text.length)) return (Text){text.bytes, length};
        if (text.length > limit) refuse_long_record(source);
    }
}

static void skip(Source *source, Text text, Buffer *preamble) {
    if (preamble) buffer_append(preamble, text);
    stream_skip(&source->stream, text.length);
    source->preamble_size += text.length;
}

static void skip_lines(Source *source, Text lines, SkipReason reason, Buffer *preamble) {
    size_t count = count_lines(lines);
    source->before.lines += count;
    source->before.skipped[reason] += count;
    skip(source, lines, preamble);
}

static Text leading_blank_lines(Source *source) {
    Text text = peek(source, FIRST_STEP / 2), rest = text;
    while (rest.length && (is_space(rest.bytes[0]) || text_starts_with(rest, TEXT(BYTE_ORDER_MARK))))
        rest = text_after(rest, is_space(rest.bytes[0]) ? 1 : 3);
    return (Text){text.bytes, whole_lines_length(
                                  (Text){text.bytes, smaller(text.length - rest.length + 1, text.length)})};
}

static void skip_to_sample(Source *source, Buffer *preamble) {
    const ReadOptions *options = source->input->options;
    uint64_t count = options->is_later_split ? 0 : options->skipped_lines;
    for (Text line; count && (line = peek_line(source)).length; count--)
        skip_lines(source, line, SKIP_BY_FLAG, preamble);
    for (Text lines; (lines = leading_blank_lines(source)).length;)
        skip_lines(source, lines, SKIP_BLANK, preamble);
}

static Head read_head(Source *source) {
    const ReadOptions *options = source->input->options;
    Text text = peek(source, FIRST_STEP);
    for (size_t size = FIRST_STEP; !source->stream.has_ended && sample_wants_more(text);)
        text = peek(source, size *= 4);
    /* A first line that is longer than the sample is read whole, except where lines are not records. */
    size_t length = first_line_length(text);
    if ((length == 0 || length == text.length) && !text_holds(text, '\0') &&
        !choose_format(sample_text(text), options)->has_markup)
        peek_line(source);
    Head head = {peek(source, 0), source->stream.has_ended && !source->fault.status, source->path,
                 source->stream.encoding, source->before.lines};
    if (head.is_whole) head.text.length = length_before_last_lines(head.text, options->skipped_last);
    return head;
}

/* The split that starts the file has the same first lines as that, though perhaps not their ends. */
static void skip_shared_preamble(Source *source) {
    Text expected = buffer_text(&source->input->shared->preamble);
    Text text = peek(source, 2 * expected.length + FIRST_STEP), rest = text;
    while (expected.length) {
        Text line = take_line(&rest);
        if (line.length == 0 || !text_equal(line_content(take_line(&expected)), line_content(line))) return;
    }
    skip_lines(source, text_between(text.bytes, rest.bytes), SKIP_HEADER, NULL);
}

void head_settle(Source *source, Buffer *preamble) {
    const Input *input = source->input;
    source->layout = input->shared ? &input->shared->layout : &source->own_layout;
    if (input->shared) {
        skip_shared_preamble(source);
        return;
    }
    skip_to_sample(source, preamble);
    Head head = read_head(source);
    Error error = {0};
    if (input->bind(input->context, &head, &source->own_layout, &error)) {
        row_counts_add(&source->before, &source->own_layout.syntax.preamble);
        skip(source, (Text){head.text.bytes, source->own_layout.syntax.preamble_length}, preamble);
        return;
    }
    source->own_layout.syntax.format = NULL;
    source->own_layout.schema.columns = NULL;
    source->before.lines += count_lines(head.text);
    source->is_fault_at_end &= source->fault.status != STATUS_DONE;
    if (!source->fault.status) source->fault = error;
    source->stream.has_ended = true;
    source->stream.taken = source->stream.ahead.length;
}

void shared_layout_load(SharedLayout *shared, const Input *input) {
    ReadOptions options = *input->options;
    options.is_later_split = false;
    Input whole_file = *input;
    whole_file.options = &options;
    *shared = (SharedLayout){0};
    Source *source = source_create(options.layout_from, &whole_file);
    head_open(source);
    head_settle(source, &shared->preamble);
    if (source->fault.status) fail_in_file(source_name(source), &source->fault);
    shared->layout = source->own_layout;
    source->own_layout = (Layout){0};
    source_free(source);
}

void shared_layout_free(SharedLayout *shared) {
    arena_free(&shared->layout.arena);
    buffer_free(&shared->preamble);
}
