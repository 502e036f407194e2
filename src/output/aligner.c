#include "mrtool/output/aligner.h"

#include "mrtool/base/message.h"
#include "mrtool/base/utf8.h"

#include "mrtool/value/read_number.h"

#include <wchar.h>

/* One freak cell must not put a screenful of blanks in every row. */
enum { MEASURED_ROWS = 1000, MEASURED_SIZE = 4 << 20, WIDTH_LIMIT = 256, GUTTER = 2 };

void aligner_start(Aligner *aligner) {
    *aligner = (Aligner){.utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)};
    if (!aligner->utf8) fail_to("load", "the locale C.UTF-8, which --to table needs");
}

void aligner_free(Aligner *aligner) {
    ARRAY_FREE(aligner->columns);
    buffer_free(&aligner->held);
    if (aligner->utf8) freelocale(aligner->utf8);
}

static size_t unicode_width(const Aligner *aligner, Text cell) {
    locale_t before = uselocale(aligner->utf8);
    size_t width = 0;
    while (cell.length) {
        uint32_t code;
        cell = text_after(cell, larger(utf8_decode(cell, &code), 1));
        int columns = wcwidth((wchar_t)code);
        width += columns < 0 ? 1 : (size_t)columns;
    }
    uselocale(before);
    return width;
}

static inline size_t cell_width(const Aligner *aligner, Text cell) {
    for (size_t at = 0; at < cell.length; at += 16) {
        unsigned wide = vector_mask(~vector_at_most(vector_load(cell.bytes + at), 0x7F));
        if (wide && at + lowest_bit(wide) < cell.length) return unicode_width(aligner, cell);
    }
    return cell.length;
}

static inline Text take_cell(Text *lines) {
    Text cell = text_between(lines->bytes, find_either(lines->bytes, text_end(*lines), '\t', '\n'));
    *lines = text_after(*lines, cell.length + 1);
    return cell;
}

static void measure(Aligner *aligner, Text lines) {
    for (size_t row = 0, index = 0; lines.length && row <= MEASURED_ROWS;) {
        Text cell = take_cell(&lines);
        if (index == aligner->columns.count) ARRAY_PUSH(aligner->columns, (AlignedColumn){0});
        AlignedColumn *column = &aligner->columns.items[index++];
        column->width = larger(column->width, smaller(cell_width(aligner, cell), WIDTH_LIMIT));
        column->holds_text |= row > 0 && cell.length && !is_spelled_as_number(text_trimmed(cell));
        if (*text_end(cell) != '\n') continue;
        row++;
        index = 0;
    }
}

/* Blanks are owed until a cell follows them, so that no line ends in any. */
static void align(const Aligner *aligner, Text lines, Buffer *out) {
    for (size_t index = 0, owed = 0; lines.length;) {
        Text cell = take_cell(&lines);
        AlignedColumn column =
            index < aligner->columns.count ? aligner->columns.items[index] : (AlignedColumn){0};
        size_t slack = column.width - smaller(cell_width(aligner, cell), column.width);
        if (!column.holds_text) owed += slack;
        char *at = buffer_room(out, owed + cell.length + 48);
        if (cell.length) {
            for (size_t i = 0; i < owed; i += 16) vector_store(at + i, vector_of(' '));
            at = copy_padded(at + owed, cell);
            owed = 0;
        }
        owed += GUTTER + (column.holds_text ? slack : 0);
        index++;
        if (*text_end(cell) == '\n') {
            *at++ = '\n';
            index = owed = 0;
        }
        buffer_end_at(out, at);
    }
}

static void release_held(Aligner *aligner, Buffer *out) {
    measure(aligner, buffer_text(&aligner->held));
    align(aligner, buffer_text(&aligner->held), out);
    aligner->held.length = aligner->held_rows = 0;
    aligner->is_measured = true;
}

void aligner_add(Aligner *aligner, Text lines, Buffer *out) {
    while (!aligner->is_measured && lines.length) {
        Text line = text_between(lines.bytes, find_either(lines.bytes, text_end(lines), '\n', '\n') + 1);
        buffer_append(&aligner->held, line);
        lines = text_after(lines, line.length);
        if (++aligner->held_rows > MEASURED_ROWS || aligner->held.length > MEASURED_SIZE)
            release_held(aligner, out);
    }
    align(aligner, lines, out);
}

void aligner_end(Aligner *aligner, Buffer *out) {
    if (!aligner->is_measured) release_held(aligner, out);
    aligner->is_measured = false;
    aligner->columns.count = 0;
}
