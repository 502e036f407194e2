#include "mrtool/input/read/reader.h"

#include "mrtool/input/read/convert.h"
#include "mrtool/input/read/terms.h"
#include "mrtool/input/read/validate.h"

/* With many fields a batch has fewer rows, so that it takes no more than this. */
#define BATCH_SIZE (512 * KIBIBYTE)

static void make_room(Reader *reader, const Layout *layout) {
    Rows *rows = &reader->cursor.rows;
    rows->capacity =
        clamped(BATCH_SIZE / (sizeof(Text) + sizeof(Value)) / (layout->field_count + 1), 1, BATCH_ROWS);
    size_t cells = rows->capacity * layout->field_count;
    ARRAY_RESERVE(reader->fields, layout->field_count);
    ARRAY_RESERVE(reader->columns, schema_column_count(&layout->schema));
    if (rows->texts && cells <= reader->cell_capacity) return;
    free(rows->texts);
    free(rows->values);
    rows->texts = allocate_zeroed(cells, sizeof(Text));
    rows->values = allocate_zeroed(cells, sizeof(Value));
    reader->cell_capacity = cells;
}

static void free_format_state(Reader *reader) {
    if (reader->format && reader->format->free) reader->format->free(reader->cursor.state);
    free(reader->cursor.state);
}

static void start(Reader *reader, const Layout *layout, Text text, bool is_file_end) {
    Cursor *cursor = &reader->cursor;
    make_room(reader, layout);
    for (size_t i = 0; i < layout->field_count; i++) reader->fields.items[i] = layout->fields[i];
    if (reader->format != layout->syntax.format) {
        free_format_state(reader);
        reader->format = layout->syntax.format;
        cursor->state = allocate_zeroed(1, reader->format->state_size);
    }
    *cursor = (Cursor){.layout = layout,
                       .text = text,
                       .is_file_end = is_file_end,
                       .rows = cursor->rows,
                       .state = cursor->state};
    reader->format->start(cursor);
}

/* Each row's texts of the first columns, with a NUL between each two, which sorts before any byte of a field.
 */
HOT_INLINE const Text *join_columns(Reader *reader, size_t count, bool with_file_name, Text *joined) {
    const Column *columns = reader->columns.items;
    const size_t row_count = reader->cursor.rows.count;
    size_t room = 32;
    for (size_t i = 0; i < count; i++) {
        for (size_t row = 0; row < row_count; row++) room += columns[i].texts[row].length + 1;
    }
    char *out = arena_allocate(&reader->cursor.rows.arena, room);
    for (size_t row = 0; row < row_count; row++) {
        const char *start = out;
        for (size_t i = 0; i < count; i++) {
            if (!with_file_name && reader->report->schema.columns[i].index == FIELD_OF_FILE_NAME) continue;
            out = copy_padded(out, columns[i].texts[row]);
            *out++ = '\0';
        }
        joined[row] = text_between(start, out - 1);
    }
    return joined;
}

static const Text *gather_keys(Reader *reader, const Batch *batch) {
    size_t key_count = batch->schema->counts[ROLE_KEY];
    if (key_count <= 1) return key_count ? reader->columns.items[0].texts : NULL;
    return join_columns(reader, key_count, true, reader->keys);
}

static const Text *gather_whole_rows(Reader *reader, const Batch *batch) {
    const Schema *schema = batch->schema;
    const Format *format = reader->format;
    if (schema->passing <= PASS_NOTHING || schema->passing == PASS_BARE)
        return schema->passing ? rows_texts(&reader->cursor.rows, layout_value_field(reader->cursor.layout))
                               : NULL;
    if (schema->passing == PASS_FIELDS && !format->all_fields)
        return join_columns(reader, schema_column_count(schema), false, reader->whole_rows);
    for (size_t row = 0; row < batch->count; row++)
        reader->whole_rows[row] = schema->passing == PASS_FIELDS
                                      ? format->all_fields(&reader->cursor, row)
                                      : line_content(format->as_typed(&reader->cursor, row));
    return reader->whole_rows;
}

static Batch project(Reader *reader) {
    const Schema *schema = &reader->report->schema;
    Column *columns = reader->columns.items;
    for (size_t i = 0, count = schema_column_count(schema); i < count; i++)
        columns[i] = term_evaluate(&reader->cursor, &reader->cursor.layout->terms[i]);
    Batch batch = {.schema = schema,
                   .count = reader->cursor.rows.count,
                   .times = columns + schema_first(schema, ROLE_TIME),
                   .values = columns + schema_first(schema, ROLE_VALUE),
                   .kept = columns + schema_first(schema, ROLE_KEEP)};
    batch.keys = gather_keys(reader, &batch);
    batch.rows = gather_whole_rows(reader, &batch);
    return batch;
}

static void convert_and_filter(Reader *reader) {
    Cursor *cursor = &reader->cursor;
    const Layout *layout = cursor->layout;
    for (size_t i = 0; i < layout->filter_field_count; i++)
        convert_field(cursor, i, &reader->fields.items[i]);
    for (size_t i = 0; i < layout->filter_count; i++) term_filter(cursor, &layout->filters[i]);
    for (size_t i = layout->filter_field_count; i < layout->field_count; i++)
        convert_field(cursor, i, &reader->fields.items[i]);
}

static void finish(Reader *reader) {
    const Cursor *cursor = &reader->cursor;
    Report *report = reader->report;
    RowCounts *counts = &report->counts;
    counts->lines = cursor->line_count;
    counts->skipped[SKIP_CONTINUATION] = cursor->continuation_lines;
    counts->records = counts->rows - cursor->extra_rows - counts->bad;
    report->fields_seen = cursor->fields_seen;
    report->other_elements = cursor->other_elements;
    for (size_t i = 0; i < schema_column_count(&report->schema); i++) {
        Kind *kind = &report->schema.columns[i].kind;
        if (*kind == KIND_OPEN) *kind = reader->fields.items[cursor->layout->terms[i].left.field].kind;
    }
    if (!cursor->stop || report->is_fatal) return;
    error_set(&report->error, STATUS_FAILED, "%s", stop_message(cursor->stop));
    report->error.line = line_number_at(cursor, cursor->stop_at);
    report->is_fatal = true;
    report->is_skippable = false;
}

void reader_read(Reader *reader, const Layout *layout, Text text, bool is_file_end, Report *report,
                 BatchSink *sink, void *context) {
    size_t size = schema_column_count(&layout->schema) * sizeof(SchemaColumn);
    report->schema = layout->schema;
    if (layout->schema.columns)
        report->schema.columns = memcpy(arena_allocate(&report->arena, size), layout->schema.columns, size);
    if (!layout->syntax.format) {
        report->counts.lines = report->counts.skipped[SKIP_BLANK] = count_lines(text);
        return;
    }
    reader->report = report;
    Rows *rows = &reader->cursor.rows;
    for (start(reader, layout, text, is_file_end); !report->is_fatal && reader->format->next(&reader->cursor);
         arena_reset(&rows->arena)) {
        convert_and_filter(reader);
        validate_rows(reader);
        if (report->is_fatal || rows->count == 0) continue;
        Batch batch = project(reader);
        sink(context, &batch);
    }
    finish(reader);
}

void reader_free(Reader *reader) {
    free_format_state(reader);
    arena_free(&reader->cursor.rows.arena);
    free(reader->cursor.rows.texts);
    free(reader->cursor.rows.values);
    ARRAY_FREE(reader->fields);
    ARRAY_FREE(reader->columns);
}

void report_free(Report *report) {
    buffer_free(&report->rejects);
    arena_free(&report->arena);
}
