#include "mrtool/output/row.h"

#include "mrtool/output/escape.h"

void row_writer_start(RowWriter *writer, const OutputFormat *form) {
    static const char separators[][2] = {[TO_TSV] = {'\t', '\t'},
                                         [TO_CSV] = {',', ','},
                                         [TO_JSONL] = {',', ','},
                                         [TO_TABLE] = {'\t', '\t'},
                                         [TO_KV] = {'\t', ','}};
    static const char specials[COUNT_OF(separators)][2] = {[TO_CSV] = {',', '"'}, [TO_JSONL] = {'"', '\\'}};
    *writer = (RowWriter){.form = form,
                          .kind = form->kind,
                          .checks_utf8 = form->kind == TO_JSONL || form->escapes_controls,
                          .limit = SIZE_MAX};
    memcpy(writer->separators, separators[form->kind], 2);
    memcpy(writer->specials, specials[form->kind], 2);
    buffer_room(&writer->bytes, 0);
    buffer_room(&writer->key, 0);
    ARRAY_PUSH(writer->parts, (PartStart){0, 0});
}

void row_writer_free(RowWriter *writer) {
    buffer_free(&writer->bytes);
    buffer_free(&writer->key);
    ARRAY_FREE(writer->parts);
}

void row_writer_empty(RowWriter *writer) {
    writer->parts.items[0].part = writer->parts.items[writer->parts.count - 1].part;
    writer->parts.count = 1;
    writer->bytes.length = writer->row_count = 0;
}

void row_set_part(RowWriter *writer, size_t part) {
    if (writer->parts.items[writer->parts.count - 1].part != part)
        ARRAY_PUSH(writer->parts, (PartStart){writer->bytes.length, part});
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
    Vector specials = vector_at_most(bytes, 0x1F) | vector_equal(bytes, writer->specials[0]) |
                      vector_equal(bytes, writer->specials[1]);
    return writer->checks_utf8 ? specials | ~vector_at_most(bytes, 0x7E) : specials;
}

HOT_INLINE size_t ordinary_length(const RowWriter *writer, Text text) {
    for (size_t at = 0; at < text.length; at += 16) {
        unsigned found = vector_mask(special_bytes(writer, vector_load(text.bytes + at)));
        if (found) return smaller(at + lowest_bit(found), text.length);
    }
    return text.length;
}

static void escape_for_csv_on_terminal(RowWriter *writer, Text text) {
    Buffer harmless = {0};
    escape_for_terminal(&harmless, text);
    escape_for_csv(&writer->bytes, buffer_text(&harmless), writer->form->is_verbatim);
    buffer_free(&harmless);
}

static void write_escaped(RowWriter *writer, Text text) {
    Buffer *out = &writer->bytes;
    buffer_end_at(out, row_open_cell(writer, 0));
    if (writer->kind == TO_JSONL)
        escape_for_json(out, text);
    else if (writer->kind == TO_CSV && writer->form->escapes_controls)
        escape_for_csv_on_terminal(writer, text);
    else if (writer->kind == TO_CSV)
        escape_for_csv(out, text, writer->form->is_verbatim);
    else if (writer->form->escapes_controls)
        escape_for_terminal(out, text);
    else
        escape_for_tsv(out, text);
    row_close_cell(writer, buffer_room(out, 1));
}

HOT_INLINE void write_unescaped(RowWriter *writer, Text text, bool is_string) {
    bool is_quoted = is_string && writer->kind == TO_JSONL;
    char *out = row_open_cell(writer, text.length + 40);
    *out = '"';
    out = copy_padded(out + is_quoted, text);
    *out = '"';
    row_close_cell(writer, out + is_quoted);
}

void row_cell(RowWriter *writer, Cell cell) {
    if (cell.bytes)
        write_unescaped(writer, (Text){cell.bytes, cell.length}, cell.is_time);
    else
        row_absent(writer);
}

/* The text holds no special byte. */
HOT_INLINE void write_ordinary(RowWriter *writer, Text text) {
    if (UNLIKELY(writer->kind == TO_CSV && may_start_formula(text.bytes[0])))
        write_escaped(writer, text);
    else
        write_unescaped(writer, text, true);
}

void row_text(RowWriter *writer, Text text) {
    if (LIKELY(ordinary_length(writer, text) == text.length))
        write_ordinary(writer, text);
    else
        write_escaped(writer, text);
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

void row_texts(RowWriter *writer, Text texts) {
    if (writer->kind != TO_JSONL && writer->kind != TO_KV && write_all_ordinary(writer, texts)) return;
    for (;;) {
        Text text = {texts.bytes, ordinary_length(writer, texts)};
        if (LIKELY(text.length == texts.length || texts.bytes[text.length] == '\0')) {
            write_ordinary(writer, text);
        } else {
            text = text_between(texts.bytes, find_either(text_end(text), text_end(texts), '\0', '\0'));
            write_escaped(writer, text);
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
