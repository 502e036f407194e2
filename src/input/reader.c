#include "mrtool/input/reader.h"

#include "mrtool/input/convert.h"

static void make_room(Reader *reader, size_t column_count) {
    if (column_count <= reader->column_capacity) return;
    Rows *rows = &reader->picker.rows;
    free(rows->fields);
    free(rows->values);
    rows->fields = allocate_zeroed(column_count * BATCH_ROWS, sizeof(Text));
    rows->values = allocate_zeroed(column_count * BATCH_ROWS, sizeof(Value));
    reader->column_capacity = column_count;
}

static void start(Reader *reader, const Piece *piece, Report *report) {
    Picker *picker = &reader->picker;
    const Schema *schema = &piece->layout->schema;
    size_t size = schema_column_count(schema) * sizeof(Column);
    report->schema = *schema;
    report->schema.columns = memcpy(arena_allocate(&report->arena, size), schema->columns, size);
    make_room(reader, schema_column_count(schema));
    reader->report = report;
    reader->text = piece->text;
    reader->is_file_end = piece->is_file_end;
    picker->layout = piece->layout;
    picker->request = piece->request;
    picker->line_count = picker->attributes_seen = picker->xml.other_starts = 0;
    picker->stop = STOP_NONE;
    if (piece->layout->format == FROM_XML)
        xml_start(picker, piece->text);
    else
        delimited_start(picker, piece->text);
}

static void trim_column(Text *fields, size_t count) {
    for (size_t row = 0; row < count; row++) {
        Text field = fields[row];
        if (UNLIKELY((unsigned char)field.bytes[0] <= ' ' || (unsigned char)text_end(field)[-1] <= ' '))
            fields[row] = text_trimmed(field);
    }
}

static void convert(Reader *reader) {
    Rows *rows = &reader->picker.rows;
    const Schema *schema = &reader->report->schema;
    for (size_t i = 0; i < schema_column_count(schema); i++) {
        Text *fields = rows->fields + i * BATCH_ROWS;
        if (schema->columns[i].index == COLUMN_OF_FILE_NAME) {
            for (size_t row = 0; row < rows->count; row++) fields[row] = reader->picker.layout->file_key;
        } else if (schema->columns[i].kind == KIND_TEXT) {
            trim_column(fields, rows->count);
        } else {
            convert_column(&reader->picker, i, &schema->columns[i]);
        }
    }
}

/* The first `count` columns of a row with a NUL between each two, which sorts before any byte of a field. */
static Text join_columns(Reader *reader, size_t row, size_t count, bool with_file_name) {
    Rows *rows = &reader->picker.rows;
    const Column *columns = reader->report->schema.columns;
    size_t room = 32;
    for (size_t i = 0; i < count; i++) room += rows->fields[i * BATCH_ROWS + row].length + 1;
    char *joined = arena_allocate(&rows->arena, room), *out = joined;
    for (size_t i = 0; i < count; i++) {
        if (!with_file_name && columns[i].index == COLUMN_OF_FILE_NAME) continue;
        out = copy_padded(out, rows->fields[i * BATCH_ROWS + row]);
        *out++ = '\0';
    }
    return text_between(joined, out - 1);
}

static const Text *gather_keys(Reader *reader) {
    size_t key_count = reader->report->schema.counts[ROLE_KEY];
    if (key_count <= 1) return key_count ? reader->picker.rows.fields : NULL;
    for (size_t row = 0; row < reader->picker.rows.count; row++)
        reader->keys[row] = join_columns(reader, row, key_count, true);
    return reader->keys;
}

static void gather_whole_rows(Reader *reader, Batch *batch) {
    Picker *picker = &reader->picker;
    const Schema *schema = batch->schema;
    Text *texts = picker->rows.fields + schema_first(schema, ROLE_VALUE) * BATCH_ROWS;
    for (size_t row = 0; row < batch->count && !schema->is_bare; row++) {
        reader->whole_rows[row] = picker->layout->format == FROM_XML
                                      ? join_columns(reader, row, schema_column_count(schema), false)
                                      : delimited_whole_row(picker, picker->rows.records[row]);
    }
    if (schema->is_bare) trim_column(texts, batch->count);
    batch->texts = texts;
    batch->rows = schema->is_bare ? texts : reader->whole_rows;
}

static Batch make_batch(Reader *reader) {
    const Rows *rows = &reader->picker.rows;
    const Schema *schema = &reader->report->schema;
    Batch batch = {.schema = schema,
                   .count = rows->count,
                   .keys = gather_keys(reader),
                   .times = rows->values + schema_first(schema, ROLE_TIME) * BATCH_ROWS,
                   .values = rows->values + schema_first(schema, ROLE_VALUE) * BATCH_ROWS};
    if (reader->picker.request->roles->passes_rows) gather_whole_rows(reader, &batch);
    return batch;
}

static void finish(Reader *reader) {
    const Picker *picker = &reader->picker;
    Report *report = reader->report;
    report->line_count = picker->line_count;
    report->attributes_seen = picker->attributes_seen;
    report->other_elements = picker->xml.other_starts;
    if (!picker->stop || report->is_fatal) return;
    error_set(&report->error, STATUS_FAILED, "%s", stop_message(picker->stop));
    reader_locate_problem(reader, picker->stop_at);
    report->is_fatal = true;
    report->is_skippable = false;
}

void reader_read(Reader *reader, const Piece *piece, Report *report, BatchSink *sink, void *context) {
    Picker *picker = &reader->picker;
    bool (*next)(Picker *) = piece->layout->format == FROM_XML ? xml_next : delimited_next;
    for (start(reader, piece, report); next(picker); arena_reset(&picker->rows.arena)) {
        report->tally.records += picker->rows.count;
        convert(reader);
        if (picker->rows.needs_sifting || piece->layout->inspects_every_line) reader_sift(reader);
        if (report->is_fatal) break;
        Batch batch = make_batch(reader);
        if (batch.count) sink(context, &batch);
    }
    finish(reader);
}

void reader_free(Reader *reader) {
    scanner_free(&reader->picker.scanner);
    arena_free(&reader->picker.rows.arena);
    free(reader->picker.rows.fields);
    free(reader->picker.rows.values);
}

void report_free(Report *report) {
    buffer_free(&report->rejects);
    arena_free(&report->arena);
}
