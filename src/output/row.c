#include "mrtool/output/row.h"

#include "mrtool/output/escape.h"
#include "mrtool/output/key_check.h"

void row_writer_start(RowWriter *writer, const OutputFormat *form) {
    static const char separators[][2] = {[TO_TSV] = {'\t', '\t'},
                                         [TO_CSV] = {',', ','},
                                         [TO_JSONL] = {',', ','},
                                         [TO_TABLE] = {'\t', '\t'},
                                         [TO_KV] = {'\t', ','}};
    static const char specials[COUNT_OF(separators)][3] = {
        [TO_TSV] = {'"'}, [TO_CSV] = {'"', ',', ';'}, [TO_JSONL] = {'"', '\\'}, [TO_KV] = {'"', ','}};
    *writer = (RowWriter){.form = form,
                          .kind = form->kind,
                          .last_ordinary =
                              vector_of(form->kind == TO_JSONL || form->escapes_controls ? '~' : '\xFF'),
                          .limit = SIZE_MAX};
    memcpy(writer->separators, separators[form->kind], 2);
    for (size_t i = 0; i < COUNT_OF(writer->specials); i++)
        writer->specials[i] = vector_of(specials[form->kind][i]);
    buffer_room(&writer->bytes, 0);
    buffer_room(&writer->key, 0);
    ARRAY_PUSH(writer->parts, (PartStart){0, 0});
}

void row_writer_free(RowWriter *writer) {
    buffer_free(&writer->bytes);
    buffer_free(&writer->key);
    buffer_free(&writer->keys_to_check);
    buffer_free(&writer->scratch);
    ARRAY_FREE(writer->parts);
}

void row_writer_empty(RowWriter *writer) {
    writer->parts.items[0].part = writer->parts.items[writer->parts.count - 1].part;
    writer->parts.count = 1;
    writer->bytes.length = writer->keys_to_check.length = writer->row_count = 0;
}

void row_set_part(RowWriter *writer, size_t part) {
    if (writer->parts.items[writer->parts.count - 1].part != part)
        ARRAY_PUSH(writer->parts, (PartStart){writer->bytes.length, part});
}

void row_check_key(RowWriter *writer, Text key) {
    if (writer->kind != TO_CSV && writer->kind != TO_JSONL && key_needs_check(key))
        pack_text(&writer->keys_to_check, key);
}

void row_set_key(RowWriter *writer, Text key, size_t columns) {
    size_t start = writer->bytes.length;
    if (columns == 1)
        row_text(writer, key);
    else if (columns)
        row_texts(writer, key);
    Text cells = text_after(buffer_text(&writer->bytes), start);
    writer->key.length = 0;
    if (columns)
        buffer_end_at(&writer->key, copy_padded(buffer_room(&writer->key, cells.length + 32), cells));
    writer->key_columns = columns;
    writer->bytes.length = start;
    writer->column = 0;
}

void row_label_extra_cell(RowWriter *writer) {
    buffer_print(&writer->bytes, "\"c%zu\":", writer->column + 1);
}

HOT_INLINE Vector special_bytes(const RowWriter *writer, Vector bytes) {
    return vector_at_most(bytes, 0x1F) |
           (Vector)((bytes == writer->specials[0]) | (bytes == writer->specials[1]) |
                    (bytes == writer->specials[2]) | (bytes > writer->last_ordinary));
}

HOT_INLINE size_t ordinary_length(const RowWriter *writer, Text text) {
    for (size_t at = 0; at < text.length; at += 16) {
        unsigned found = vector_mask(special_bytes(writer, vector_load(text.bytes + at)));
        if (found) return smaller(at + lowest_bit(found), text.length);
    }
    return text.length;
}

static void write_csv_cell(RowWriter *writer, Text text) {
    if (writer->form->escapes_controls) {
        escape_for_terminal(&writer->scratch, text);
        text = buffer_text(&writer->scratch);
    }
    escape_for_csv(&writer->bytes, text, writer->form->is_verbatim);
}

/* In kv, commas part the second column of a key from a third. */
static bool needs_quotes(const RowWriter *writer, Text text, Text later) {
    if (writer->kind == TO_TABLE) return false;
    if (writer->kind == TO_TSV || writer->column == 0) return reads_back_as_quoted(text, later);
    size_t keys = writer->form->key_columns;
    return keys > 2 && writer->column < keys && (text_holds(text, ',') || text_starts_with(text, TEXT("\"")));
}

static void write_tabbed_cell(RowWriter *writer, Text text, Text later) {
    if (needs_quotes(writer, text, later)) {
        enclose_in_quotes(&writer->scratch, text);
        text = buffer_text(&writer->scratch);
    }
    (writer->form->escapes_controls ? escape_for_terminal : escape_for_tsv)(&writer->bytes, text);
}

/* `later` are the row's further cells of text, as far as they are known. */
static void write_escaped(RowWriter *writer, Text text, Text later) {
    Buffer *out = &writer->bytes;
    buffer_end_at(out, row_open_cell(writer, 0));
    writer->scratch.length = 0;
    if (writer->kind == TO_JSONL)
        escape_for_json(out, text);
    else if (writer->kind == TO_CSV)
        write_csv_cell(writer, text);
    else
        write_tabbed_cell(writer, text, later);
    row_close_cell(writer, buffer_room(out, 1));
}

static inline bool may_start_formula(char byte) { return vector_mask(formula_starts(vector_of(byte))); }

HOT_INLINE void write_unescaped(RowWriter *writer, Text text, bool is_string) {
    bool is_quoted = is_string && writer->kind == TO_JSONL;
    char *out = row_open_cell(writer, text.length + 40);
    *out = '"';
    out = copy_padded(out + is_quoted, text);
    *out = '"';
    row_close_cell(writer, out + is_quoted);
}

void row_number(RowWriter *writer, Decimal number) {
    row_close_cell(writer, decimal_print(row_open_cell(writer, NUMBER_ROOM), number, DROP_ZEROS));
}

void row_cell(RowWriter *writer, Cell cell) {
    Text text = {cell.bytes, cell.length};
    if (cell.type == CELL_ABSENT)
        row_absent(writer);
    else if (cell.type != CELL_TEXT)
        write_unescaped(writer, text, cell.type == CELL_TIME);
    else if (text.length)
        row_text(writer, text);
    else
        row_close_cell(writer, stpcpy(row_open_cell(writer, 8), "\"\""));
}

/* So many cells that are no texts get their room at once. */
enum { CELLS_AT_ONCE = 64 };

/* Writes cells up to the first text, and returns how many. Keeping the place in a register makes this twice
 * as fast as closing each cell. */
HOT_INLINE size_t put_cells(char **out, const Cell *cells, size_t count, char separator, char later) {
    size_t i = 0;
    for (; i < count && LIKELY(cells[i].type != CELL_TEXT); i++, separator = later) {
        *out = copy_padded(*out, (Text){cells[i].bytes, cells[i].length});
        *(*out)++ = separator;
    }
    return i;
}

HOT_FUNCTION void row_cells(RowWriter *writer, const Cell *cells, size_t count) {
    size_t i = 0, most = smaller(count, CELLS_AT_ONCE);
    if (LIKELY(writer->kind != TO_JSONL)) {
        char *out = buffer_room(&writer->bytes, most * NUMBER_ROOM + 32);
        i = put_cells(&out, cells, most, writer->separators[writer->column > 0], writer->separators[1]);
        buffer_end_at(&writer->bytes, out);
        writer->column += i;
    }
    for (; i < count; i++) row_cell(writer, cells[i]);
}

/* Writes rows for as long as none needs care or more room, and returns how many. */
HOT_INLINE size_t put_rows(RowWriter *writer, const Cell *cells, size_t width, size_t count) {
    const Text key = buffer_text(&writer->key);
    const size_t room = key.length + width * NUMBER_ROOM + 64, capacity = writer->bytes.capacity;
    if (writer->kind == TO_JSONL || width > CELLS_AT_ONCE || width + writer->key_columns == 1 ||
        capacity < room)
        return 0;
    const char separator = writer->separators[writer->key_columns > 0], later = writer->separators[1];
    const char *full = writer->bytes.bytes + smaller(capacity - room, writer->limit);
    char *end = writer->bytes.bytes + writer->bytes.length;
    size_t row = 0;
    for (; row < count && end < full; row++, cells += width) {
        char *out = copy_padded(end, key);
        if (UNLIKELY(put_cells(&out, cells, width, separator, later) < width)) break;
        out[-1] = '\n';
        end = out;
    }
    row_end_lines(writer, end, row);
    return row;
}

HOT_FUNCTION void row_each_with_key(RowWriter *writer, const Cell *cells, size_t width, size_t count) {
    for (size_t row = 0; (row += put_rows(writer, cells + row * width, width, count - row)) < count; row++) {
        row_start_with_key(writer);
        row_cells(writer, cells + row * width, width);
        row_end(writer);
    }
}

void row_of_log_line(RowWriter *writer, Text line, bool is_json, Cell added) {
    Buffer *out = &writer->bytes;
    bool is_added = added.type != CELL_ABSENT;
    line.length -= is_added && is_json;
    (writer->form->escapes_controls ? escape_for_terminal : buffer_append)(out, line);
    if (is_added && is_json) {
        bool is_first = text_end(text_trimmed(line))[-1] == '{';
        buffer_print(out, "%s\"%s\":", is_first ? "" : ",",
                     writer->form->labels.items[writer->form->labels.count - 1].bytes);
    }
    if (is_added && !is_json) buffer_append_byte(out, ' ');
    if (is_added) (is_json ? escape_for_json : escape_for_log)(out, (Text){added.bytes, added.length});
    if (is_added && is_json) buffer_append_byte(out, '}');
    buffer_append_byte(out, '\n');
    row_end(writer);
}

void row_formatted(RowWriter *writer, Text line) {
    row_end_lines(writer, copy_bytes(buffer_room(&writer->bytes, line.length), line.bytes, line.length), 1);
}

/* The text holds no special byte. */
HOT_INLINE void write_ordinary(RowWriter *writer, Text text) {
    if (UNLIKELY(writer->kind == TO_CSV && may_start_formula(text.bytes[0])))
        write_escaped(writer, text, TEXT(""));
    else
        write_unescaped(writer, text, true);
}

void row_text(RowWriter *writer, Text text) {
    if (LIKELY(ordinary_length(writer, text) == text.length))
        write_ordinary(writer, text);
    else
        write_escaped(writer, text, TEXT(""));
}

/* If no cell needs care, the NULs just become separators. */
HOT_INLINE bool write_all_ordinary(RowWriter *writer, Text texts) {
    char *out = buffer_room(&writer->bytes, texts.length + 16);
    const char separator = writer->separators[1];
    const bool guards_formulas = writer->kind == TO_CSV;
    size_t divisions = 0;
    for (size_t at = 0; at < texts.length; at += 16) {
        Vector bytes = vector_load(texts.bytes + at), divides = vector_equal(bytes, '\0');
        Vector needs_care = special_bytes(writer, bytes) & ~divides;
        if (guards_formulas)
            needs_care |= formula_starts(bytes) & vector_equal(vector_load(texts.bytes + at - 1), '\0');
        unsigned valid = (1U << smaller(texts.length - at, 16)) - 1;
        if (UNLIKELY(vector_mask(needs_care) & valid)) return false;
        divisions += count_bits(vector_mask(divides) & valid);
        vector_store(out + at, bytes | (divides & vector_of(separator)));
    }
    if (guards_formulas && may_start_formula(texts.bytes[0])) return false;
    writer->column += divisions;
    row_close_cell(writer, out + texts.length);
    return true;
}

HOT_FUNCTION void row_texts(RowWriter *writer, Text texts) {
    if (writer->kind != TO_JSONL && writer->kind != TO_KV && write_all_ordinary(writer, texts)) return;
    for (;;) {
        Text text = {texts.bytes, ordinary_length(writer, texts)};
        if (LIKELY(text.length == texts.length || texts.bytes[text.length] == '\0')) {
            write_ordinary(writer, text);
        } else {
            text = text_between(texts.bytes, find_either(text_end(text), text_end(texts), '\0', '\0'));
            write_escaped(writer, text, text_after(texts, text.length));
        }
        if (text.length == texts.length) return;
        texts = text_after(texts, text.length + 1);
    }
}

void row_absent(RowWriter *writer) {
    char *out = row_open_cell(writer, 8);
    row_close_cell(writer, writer->kind == TO_JSONL ? stpcpy(out, "null") : out);
}

void row_end_specially(RowWriter *writer) {
    Buffer *out = &writer->bytes;
    /* A CSV row of one empty cell would pass for a blank line. */
    bool is_empty = out->length == 1 || out->bytes[out->length - 2] == '\n';
    if (writer->kind == TO_CSV && !is_empty) return;
    out->length--;
    buffer_append(out, writer->kind == TO_CSV ? TEXT("\"\"\n") : TEXT("}\n"));
}
