#include "mrtool/output/sink.h"

void sink_start(Sink *sink, AtomicFile *output, size_t part_count, OutputKind kind, Text header) {
    *sink =
        (Sink){.output = output, .part_count = part_count, .header = header, .is_table = kind == TO_TABLE};
    if (sink->is_table) aligner_start(&sink->aligner);
}

static void write_aligned(Sink *sink) {
    atomic_file_write(sink->output, buffer_text(&sink->aligned));
    sink->aligned.length = 0;
}

/* Alignment can make rows many times longer, so a table is written a little at a time. */
static void write_lines(Sink *sink, Text lines) {
    if (!sink->is_table) atomic_file_write(sink->output, lines);
    while (sink->is_table && lines.length) {
        const char *enough = lines.bytes + smaller(lines.length - 1, 32 * KIBIBYTE);
        size_t length = (size_t)(find_either(enough, text_end(lines), '\n', '\n') + 1 - lines.bytes);
        aligner_add(&sink->aligner, (Text){lines.bytes, length}, &sink->aligned);
        lines = text_after(lines, length);
        if (sink->aligned.length > 256 * KIBIBYTE) write_aligned(sink);
    }
}

static void end_part(Sink *sink) {
    if (!sink->is_table || !sink->started) return;
    aligner_end(&sink->aligner, &sink->aligned);
    write_aligned(sink);
}

static void start_parts(Sink *sink, size_t count) {
    for (; sink->started < count; sink->started++) {
        end_part(sink);
        if (sink->part_count) atomic_file_start_part(sink->output);
        write_lines(sink, sink->header);
    }
}

void sink_take(Sink *sink, RowWriter *writer) {
    for (Unpacker keys = {buffer_text(&writer->keys_to_check), false}; keys.rest.length;)
        key_check_add(&sink->key_check, unpack_text(&keys), sink->part_count <= 1);
    for (size_t i = 0; i < writer->parts.count; i++) {
        PartStart start = writer->parts.items[i];
        size_t end = i + 1 < writer->parts.count ? writer->parts.items[i + 1].offset : writer->bytes.length;
        if (end == start.offset) continue;
        start_parts(sink, start.part + 1);
        write_lines(sink, (Text){writer->bytes.bytes + start.offset, end - start.offset});
    }
    sink->row_count += writer->row_count;
    row_writer_empty(writer);
}

void sink_finish(Sink *sink) {
    start_parts(sink, larger(sink->part_count, 1));
    end_part(sink);
    aligner_free(&sink->aligner);
    buffer_free(&sink->aligned);
    key_check_free(&sink->key_check);
}
