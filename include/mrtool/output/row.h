/* RowWriter: formats rows into memory, a cell at a time, in the run's form. Every text must be padded.
 * A table's rows leave here as tab-separated cells; the sink lines them up. */
#ifndef MRTOOL_OUTPUT_ROW_H
#define MRTOOL_OUTPUT_ROW_H

#include "mrtool/base/vector.h"
#include "mrtool/output/format.h"
#include "mrtool/value/result.h"

/* The rows from `offset` on belong to `part`. */
typedef struct {
    size_t offset, part;
} PartStart;

typedef struct {
    const OutputFormat *form;
    OutputKind kind;
    char separators[2];   /* after the first cell, and after the others */
    Vector specials[3];   /* besides controls, the bytes that this form may have to escape */
    Vector last_ordinary; /* greater bytes need a check of their UTF-8 */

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

/* The cells, with a NUL between each two, that row_start_with_key() repeats from now on. */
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

void row_number(RowWriter *writer, Decimal number);
void row_text(RowWriter *writer, Text text);

/* Several cells of text, with a NUL between each two. */
void row_texts(RowWriter *writer, Text texts);

/* An empty cell, or null. */
void row_absent(RowWriter *writer);

/* An empty text is written so that it does not pass for an absent cell. */
void row_cell(RowWriter *writer, Cell cell);

/* A whole row that is one line of a log, with perhaps one more field, which in JSON has the last label. */
void row_of_log_line(RowWriter *writer, Text line, bool is_json, Cell added);

/* Keeps `count` whole rows, with their line ends, that the caller has put in the room up to `end`. */
static inline void row_end_lines(RowWriter *writer, const char *end, size_t count) {
    buffer_end_at(&writer->bytes, end);
    writer->row_count += count;
    if (UNLIKELY(writer->bytes.length > writer->limit)) writer->overflow(writer->context);
}

/* A whole row that another writer has formatted, with its line end. */
void row_formatted(RowWriter *writer, Text line);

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

HOT_INLINE void row_start_with_key(RowWriter *writer) {
    buffer_end_at(&writer->bytes, copy_padded(buffer_room(&writer->bytes, writer->key.length + 32),
                                              buffer_text(&writer->key)));
    writer->column = writer->key_columns;
}

void row_cells(RowWriter *writer, const Cell *cells, size_t count);

/* Whole rows, each of which is the key and then `width` cells. */
void row_each_with_key(RowWriter *writer, const Cell *cells, size_t width, size_t count);

#endif
