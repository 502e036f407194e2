#include "mrtool/input/sample.h"

#include "mrtool/input/scanner.h"
#include "mrtool/input/xml.h"

/* Bounds on what a freak line or element can make the table hold. */
enum { STORED_FIELD_LIMIT = 1 << 16, ATTRIBUTE_LIMIT = 256 };

Text sample_text(Text head) {
    Text rest = {head.bytes, smaller(head.length, SAMPLE_SIZE)};
    if (head.length > SAMPLE_SIZE) rest.length = larger(whole_lines_length(rest), first_line_length(head));
    if (rest.length == 0) return (Text){head.bytes, smaller(head.length, SAMPLE_SIZE)};
    for (size_t lines = 0, length; lines < SAMPLE_LINES && (length = first_line_length(rest)); lines++) {
        rest = text_after(rest, length);
    }
    return text_between(head.bytes, rest.bytes);
}

static SampleLine split_record(const Scanner *scanner, size_t record, Arena *arena) {
    SampleLine line = {.text = scanner_record(scanner, record), .width = scanner_width(scanner, record)};
    line.stored = smaller(line.width, STORED_FIELD_LIMIT);
    line.fields = arena_allocate(arena, line.stored * sizeof(Text));
    for (size_t i = 0; i < line.stored; i++) {
        line.fields[i] = text_trimmed(scanner_field(scanner, scanner->firsts.items[record] + i, arena));
        if (line.fields[i].length) line.filled_width = i + 1;
    }
    if (line.stored < line.width) line.filled_width = line.width;
    return line;
}

static void add_records(Sample *sample, Scanner *scanner) {
    while (scanner_advance(scanner, SAMPLE_SIZE)) {
        for (size_t record = 0; record < scanner->record_count && sample->rows.count < SAMPLE_LINES;
             record++) {
            if (line_is_filler(scanner_record(scanner, record), scanner->dialect.separator)) continue;
            sample->rows.items[sample->rows.count++] = split_record(scanner, record, &sample->arena);
        }
    }
}

void sample_split(Sample *sample, Dialect dialect) {
    Scanner scanner = {0};
    sample->rows = (SampleLines){arena_allocate(&sample->arena, SAMPLE_LINES * sizeof(SampleLine)), 0};
    scanner_start(&scanner, sample->text, dialect);
    add_records(sample, &scanner);
    if (sample->rows.count == 0) {
        /* The first quote never closes. A layout is still needed, for the reader to report that line. */
        scanner_start(&scanner, scanner.rest, (Dialect){dialect.separator, false});
        add_records(sample, &scanner);
    }
    scanner_free(&scanner);
}

static size_t attribute_index(SampleLine *names, Text name) {
    size_t index = 0;
    while (index < names->width && !text_equal(names->fields[index], name)) index++;
    if (index == names->width && index < ATTRIBUTE_LIMIT) {
        names->fields[index] = name;
        names->stored = names->filled_width = ++names->width;
    }
    return index;
}

static SampleLine split_element(XmlScanner *scanner, SampleLine *names, Arena *arena) {
    Text fields[ATTRIBUTE_LIMIT + 1] = {{0}}, name, value;
    while (xml_next_attribute(scanner, &name, &value) == XML_ATTRIBUTE) {
        fields[attribute_index(names, name)] = text_trimmed(xml_decoded(value, arena));
    }
    size_t size = names->width * sizeof(Text);
    return (SampleLine){.fields = memcpy(arena_allocate(arena, size), fields, size), .stored = names->width};
}

void sample_split_xml(Sample *sample, Text element) {
    Arena *arena = &sample->arena;
    SampleLine *names = arena_allocate_zeroed(arena, 1, sizeof *names);
    names->fields = arena_allocate(arena, ATTRIBUTE_LIMIT * sizeof(Text));
    sample->header = (SampleLines){names, 1};
    sample->rows = (SampleLines){arena_allocate(arena, SAMPLE_LINES * sizeof(SampleLine)), 0};
    XmlScanner scanner = {.at = sample->text.bytes, .end = text_end(sample->text), .element = element};
    while (sample->rows.count < SAMPLE_LINES && xml_next_record(&scanner)) {
        sample->rows.items[sample->rows.count++] = split_element(&scanner, names, arena);
    }
    for (size_t i = 0; i < sample->rows.count; i++)
        sample->rows.items[i].width = sample->rows.items[i].filled_width = names->width;
}

Text sample_field(const SampleLine *line, int64_t index) {
    if (index < 0) index += (int64_t)line->filled_width;
    return index >= 0 && (size_t)index < line->stored && line->fields[index].length ? line->fields[index]
                                                                                    : TEXT("");
}

size_t commonest_width(size_t *widths, size_t count, size_t *occurrences) {
    size_t best = 0;
    *occurrences = 0;
    /* Each pass counts one width and keeps the others. Most samples need one or two. */
    while (count) {
        size_t width = widths[0], others = 0;
        for (size_t i = 0; i < count; i++) {
            if (widths[i] != width) widths[others++] = widths[i];
        }
        if (count - others > *occurrences || (count - others == *occurrences && width > best)) {
            best = width;
            *occurrences = count - others;
        }
        count = others;
    }
    return best;
}
