#include "mrtool/engine/window/row_printer.h"

#include "mrtool/engine/operator.h"
#include "mrtool/engine/sort/passing.h"

static size_t value_kept_as(const Schema *schema, const SchemaColumn *kept) {
    const SchemaColumn *values = schema_columns(schema, ROLE_VALUE);
    for (size_t i = 0; i < schema->counts[ROLE_VALUE]; i++) {
        if (values[i].index == kept->index && text_equal(values[i].name, kept->name) &&
            values[i].kind == KIND_NUMBER)
            return i;
    }
    return SIZE_MAX;
}

void row_printer_start(RowPrinter *printer, const Query *query, const Schema *schema) {
    enum { CELLS_AT_ONCE = 256 }; /* they stay in the first-level cache */
    size_t kept = schema->counts[ROLE_KEEP];
    *printer = (RowPrinter){.query = query,
                            .schema = schema,
                            .codec = codec_for_windows(schema),
                            .result_count = query_cell_count(query, schema->counts[ROLE_VALUE]),
                            .kept_values = allocate(kept * sizeof(size_t))};
    printer->width = printer->result_count + (schema->passing ? 0 : schema->counts[ROLE_TIME] + kept);
    printer->capacity = larger(CELLS_AT_ONCE / printer->width, 1);
    printer->cells = allocate(printer->capacity * printer->width * sizeof(Cell));
    for (size_t i = 0; i < kept; i++)
        printer->kept_values[i] = value_kept_as(schema, &schema_columns(schema, ROLE_KEEP)[i]);
}

void row_printer_free(RowPrinter *printer) {
    free(printer->cells);
    free(printer->kept_values);
    arena_free(&printer->arena);
}

HOT_INLINE void print_times(RowPrinter *printer, const DoneRow *rows, size_t count, size_t time_count) {
    const size_t width = printer->width;
    PrintedMonth month = {0};
    char *out = arena_allocate(&printer->arena, count * time_count * NUMBER_ROOM);
    Cell *cells = printer->cells;
    for (size_t i = 0; i < count; i++) {
        OrderReader reader = order_reader(rows[i].entry);
        for (size_t column = 0; column < time_count; column++) {
            Value time;
            codec_time(&reader, rows[i].entry, column, &time);
            const char *start = out;
            out = time.kind == KIND_NUMBER ? decimal_print(out, time.number, DROP_ZEROS)
                                           : timestamp_print_next(out, &time.timestamp, &month);
            cells[i * width + column] =
                (Cell){start, (uint32_t)(out - start), time.kind == KIND_NUMBER ? CELL_NUMBER : CELL_TIME};
        }
    }
    arena_shrink_last(&printer->arena, out);
}

/* In JSON, a kept column that was read as a number is one. */
static void write_kept(const RowPrinter *printer, SortEntry entry, RowWriter *out) {
    for (size_t i = 0; i < printer->schema->counts[ROLE_KEEP]; i++) {
        Value value = {.kind = KIND_TEXT};
        if (out->kind == TO_JSONL && printer->kept_values[i] != SIZE_MAX)
            codec_number(&printer->codec, entry, printer->kept_values[i], &value);
        if (value.kind == KIND_TEXT)
            row_text(out, codec_text(&printer->codec, entry, i, NULL));
        else if (value.kind == KIND_NUMBER)
            row_number(out, value.number);
        else
            row_absent(out);
    }
}

HOT_INLINE void write_row(const RowPrinter *printer, SortEntry entry, const Cell *cells, RowWriter *out) {
    const RowCodec *codec = &printer->codec;
    if (printer->schema->passing) {
        pass_row(printer->schema, ROLE_TIME, false, entry,
                 codec_text(codec, entry, codec->text_count - 1, NULL), cells, out);
        return;
    }
    row_start_with_key(out);
    row_cells(out, cells, codec->time_count);
    write_kept(printer, entry, out);
    row_cells(out, cells + printer->width - printer->result_count, printer->result_count);
    row_end(out);
}

static void enter_key(RowPrinter *printer, const Slice *slice, const DoneRow *row, LastRows *last,
                      RowWriter *out) {
    Text key = key_of_row(slice, row);
    if (row->starts_key && last) last_rows_write(last, out);
    if (row->starts_key) announce_key(out, key, &printer->key_count);
    row_set_part(out, slice_is_partial(slice) ? slice->part : slice->groups.items[row->group].part);
    if (!printer->schema->passing)
        row_set_key(last ? &last->draft : out, key, printer->schema->counts[ROLE_KEY]);
}

HOT_FUNCTION static void write_shown_rows(RowPrinter *printer, const DoneRow *rows, const Result *results,
                                          size_t count, const Slice *slice, LastRows *last, RowWriter *out) {
    const size_t width = printer->width, first_result = width - printer->result_count;
    if (printer->codec.shape_count == 1)
        print_times(printer, rows, count, 1);
    else
        print_times(printer, rows, count, printer->codec.shape_count);
    for (size_t i = 0; i < printer->result_count; i++)
        results_print(results + i, printer->result_count, count, printer->query->precision,
                      printer->cells + first_result + i, width, &printer->arena);
    for (size_t i = 0, end; i < count; i = end) {
        if (UNLIKELY(rows[i].starts_key)) enter_key(printer, slice, &rows[i], last, out);
        end = i + 1;
        if (printer->codec.text_count == 0 && !last) {
            while (end < count && !rows[end].starts_key) end++;
            row_each_with_key(out, printer->cells + i * width, width, end - i);
            continue;
        }
        write_row(printer, rows[i].entry, printer->cells + i * width, last ? &last->draft : out);
        if (last) last_rows_take(last);
    }
    arena_reset(&printer->arena);
}

/* Where every row is shown, one with enough after it need not even be formatted. */
static inline bool is_wanted(const Query *query, const DoneRow *row) {
    return row->is_shown &&
           (!query->last || row->rows_after < query->last || query->drops_rows_without_results ||
            (query->wants_full_frames && query->is_centered));
}

void row_printer_write(RowPrinter *printer, const Slice *slice, const DoneRow *rows, const Result *results,
                       size_t count, LastRows *last, RowWriter *out) {
    if (count && !rows[0].starts_key && slice_is_partial(slice)) enter_key(printer, slice, rows, last, out);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first;
             end < smaller(count, first + printer->capacity) && is_wanted(printer->query, &rows[end]);)
            end++;
        if (end > first)
            write_shown_rows(printer, rows + first, results + first * printer->result_count, end - first,
                             slice, last, out);
        else if (rows[end++].starts_key)
            enter_key(printer, slice, &rows[first], last, out);
    }
}
