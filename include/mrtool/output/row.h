/* RowWriter: formats rows into memory, a cell at a time, in the run's form. Every text must be padded.
 * A table's rows leave here as tab-separated cells; the sink lines them up. */
#ifndef MRTOOL_OUTPUT_ROW_H
#define MRTOOL_OUTPUT_ROW_H

#include "mrtool/base/vector.h"
#include "mrtool/output/format.h"
#include "mrtool/value/average.h"
#include "mrtool/value/value.h"

/* The rows from `offset` on belong to `part`. */
typedef struct {
    size_t offset, part;
} PartStart;

typedef struct {
    const OutputFormat *form;
    OutputKind kind;
    char separators[2]; /* after the first cell, and after the others */
    char specials[3];   /* besides controls, the bytes that this form may have to escape */
    bool checks_utf8;

    Buffer bytes;
    ARRAY(PartStart) parts;
    uint64_t row_count;
    size_t column; /* cells so far in this row, each followed by its separator */
    Buffer key;    /* the cells that start each row */
    size_t key_columns;
    Buffer keys_to_check; /* packed, for the sink's KeyCheck */
    Buffer scratch;

    /* Called between rows when `bytes` has passed `limit`; it must empty the writer. */
    size_t limit;
    void (*overflow)(void *context);
    void *context;
} RowWriter;

void row_writer_start(RowWriter *writer, const OutputFormat *form);
void row_writer_free(RowWriter *writer);

/* Forgets the rows, but stays in the current part. */
void row_writer_empty(RowWriter *writer);

/* Parts only rise. */
void row_set_part(RowWriter *writer, size_t part);

/* Announces a key, once, so that no other is printed like it. */
void row_check_key(RowWriter *writer, Text key);

/* The cells, with a NUL between each two, that row_of_cells() repeats from now on. */
void row_set_key(RowWriter *writer, Text key, size_t columns);

/* A ragged row may have more fields than there are labels. */
void row_label_extra_cell(RowWriter *writer);

HOT_INLINE char *row_open_cell(RowWriter *writer, size_t room) {
    if (UNLIKELY(writer->kind == TO_JSONL)) {
        if (writer->column < writer->form->labels.count) {
            Text prefix = writer->form->json_prefixes[writer->column];
            return copy_padded(buffer_room(&writer->bytes, prefix.length + 32 + room), prefix);
        }
        row_label_extra_cell(writer);
    }
    return buffer_room(&writer->bytes, room);
}

HOT_INLINE void row_close_cell(RowWriter *writer, char *end) {
    char separator = writer->separators[writer->column++ > 0];
    buffer_end_at(&writer->bytes, end + 1);
    *end = separator;
}

HOT_INLINE void row_decimal(RowWriter *writer, Decimal number, TrailingZeros zeros) {
    row_close_cell(writer, decimal_print(row_open_cell(writer, NUMBER_ROOM), number, zeros));
}

HOT_INLINE void row_sum(RowWriter *writer, const Sum *sum) {
    row_close_cell(writer, sum_print(row_open_cell(writer, NUMBER_ROOM), sum));
}

HOT_INLINE void row_average(RowWriter *writer, const Average *average, int precision) {
    char *out = row_open_cell(writer, NUMBER_ROOM);
    Text text;
    averages_print(average, 1, precision, out, &text);
    row_close_cell(writer, out + text.length);
}

HOT_INLINE void row_value(RowWriter *writer, const Value *value) {
    bool is_quoted = writer->kind == TO_JSONL && value->kind != KIND_NUMBER;
    char *out = row_open_cell(writer, NUMBER_ROOM);
    *out = '"';
    out = value_print(out + is_quoted, value);
    *out = '"';
    row_close_cell(writer, out + is_quoted);
}

void row_text(RowWriter *writer, Text text);

/* Several cells of text, with a NUL between each two. */
void row_texts(RowWriter *writer, Text texts);

/* An empty text that must not pass for an absent one. */
void row_empty_text(RowWriter *writer);

/* An empty cell, or null. */
void row_absent(RowWriter *writer);

/* A number or a time that has been printed already; NULL bytes if it is absent. */
typedef struct {
    const char *bytes;
    uint32_t length;
    bool is_time;
} Cell;

void row_cell(RowWriter *writer, Cell cell);

void row_end_specially(RowWriter *writer);

HOT_INLINE void row_end(RowWriter *writer) {
    if (UNLIKELY(writer->kind == TO_JSONL || (writer->kind == TO_CSV && writer->column == 1)))
        row_end_specially(writer);
    size_t length = writer->bytes.length;
    writer->column = 0;
    writer->row_count++;
    writer->bytes.bytes[length - 1] = '\n';
    if (UNLIKELY(length > writer->limit)) writer->overflow(writer->context);
}

/* A whole row: the key, then the cells, of which there is at least one. */
HOT_INLINE void row_of_cells(RowWriter *writer, const Cell *cells, size_t count) {
    char *out = copy_padded(buffer_room(&writer->bytes, writer->key.length + 32 + count * NUMBER_ROOM),
                            buffer_text(&writer->key));
    if (UNLIKELY(writer->kind == TO_JSONL)) {
        buffer_end_at(&writer->bytes, out);
        writer->column = writer->key_columns;
        for (size_t i = 0; i < count; i++) row_cell(writer, cells[i]);
    } else {
        /* Keeping the place in a register makes this twice as fast as closing each cell. */
        char separator = writer->separators[writer->key_columns > 0];
        for (size_t i = 0; i < count; i++, separator = writer->separators[1]) {
            if (LIKELY(cells[i].bytes)) out = copy_padded(out, (Text){cells[i].bytes, cells[i].length});
            *out++ = separator;
        }
        buffer_end_at(&writer->bytes, out);
        writer->column = writer->key_columns + count;
    }
    row_end(writer);
}

#endif
