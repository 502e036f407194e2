#include "mrtool/input/guess.h"
#include "mrtool/input/lines.h"
#include "mrtool/input/missing.h"
#include "mrtool/input/names.h"
#include "mrtool/input/traits.h"

static size_t highest_position(const Request *request) {
    size_t highest = 0;
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) {
        for (size_t i = 0; i < request->selections[role].count; i++) {
            int position = request->selections[role].items[i].position;
            if (position > 0) highest = larger(highest, (size_t)position);
        }
    }
    return highest;
}

/* Last columns that are always empty are dropped, unless a flag asks for them. */
static void settle_width(const Sample *sample, Layout *layout) {
    const SampleLines *lines = &sample->rows;
    size_t widths[SAMPLE_LINES], ignored;
    for (size_t i = 0; i < lines->count; i++) widths[i] = lines->items[i].width;
    size_t commonest = commonest_width(widths, lines->count, &ignored);
    layout->width = clamped(highest_position(sample->request), 1, commonest);
    for (size_t i = 0; i < lines->count; i++) {
        if (lines->items[i].width == commonest)
            layout->width = larger(layout->width, lines->items[i].filled_width);
    }
    layout->has_spare_columns = layout->width < commonest;
}

static bool is_data(Text field, bool at_usual_width) {
    if (field.length == 0) return false;
    return (at_usual_width && starts_like_number(field)) || is_spelled_as_number(field) ||
           time_kind_of(field) != KIND_INVALID;
}

/* As in country,2022,2023. */
static bool data_are_only_years(const SampleLine *line, bool at_usual_width) {
    uint64_t previous = 0, year;
    size_t years = 0;
    for (size_t i = 0; i < line->stored; i++) {
        Text field = line->fields[i];
        if (!is_data(field, at_usual_width)) continue;
        if (i == 0 || field.length != 4 || !text_to_count(field, 2099, &year) || year < 1900) return false;
        if (years++ && year != previous + 1 && year != previous - 1) return false;
        previous = year;
    }
    return years >= 2;
}

static bool holds_data(const SampleLine *line, bool at_usual_width) {
    for (size_t i = 0; i < line->stored; i++) {
        if (is_data(line->fields[i], at_usual_width)) return true;
    }
    return false;
}

static bool holds_flagged_name(const Sample *sample, const SampleLine *line) {
    for (size_t i = 0; i < line->stored; i++) {
        if (is_name_given_by_flag(line->fields[i], sample->request)) return true;
    }
    return false;
}

static bool looks_like_data(const Sample *sample, const SampleLine *line, size_t width) {
    if (holds_flagged_name(sample, line)) return false;
    bool at_usual_width = line_fits(line, width);
    return (holds_data(line, at_usual_width) || count_loose_numbers(sample, line) > 0) &&
           !data_are_only_years(line, at_usual_width);
}

static size_t count_filled(const Sample *sample, const SampleLine *line) {
    size_t filled = 0;
    for (size_t i = 0; i < line->stored; i++) filled += !is_missing_text(line->fields[i], sample->request);
    return filled;
}

/* Whether this is where the table starts, with either its header or a record. */
static bool starts_table(const Sample *sample, const SampleLine *line, size_t width) {
    if (count_loose_numbers(sample, line) > 0) return true;
    if (!line_fits(line, width)) return false;
    /* pandas leaves the name of its index column empty, which in two columns is half of the line. */
    bool names_indexed_value =
        width == 2 && line->fields[0].length == 0 && is_usual_name(line->fields[1], sample->request);
    return looks_like_data(sample, line, width) || 2 * count_filled(sample, line) > width ||
           names_indexed_value;
}

static bool continues_header(const Sample *sample, const SampleLine *line, size_t width) {
    Text first = line->fields[0];
    return !looks_like_data(sample, line, width) &&
           (first.length == 0 || is_usual_name(first, sample->request));
}

/* `line` is not the sample's last. */
static bool is_title(const Sample *sample, const SampleLine *line, const Layout *layout) {
    /* A spreadsheet pads a title to the table's width; the empty row under it tells it from a record. */
    bool is_padded_title =
        line->filled_width == 1 && layout->width > 2 && text_end(line->text) < line[1].text.bytes;
    return (is_padded_title || !line_fits(line, layout->width)) &&
           !looks_like_data(sample, line, layout->width) &&
           (layout->dialect.separator == SEPARATOR_BLANKS || count_filled(sample, line) == 1);
}

static void pass_over(Layout *layout, const SampleLine *line) {
    layout->passed_lines[layout->passed_count++] = arena_copy(&layout->arena, line_content(line->text));
    layout->inspects_every_line |= holds_data(line, false);
}

static void take_header(Sample *sample, Layout *layout, size_t first, size_t count) {
    SampleLines *rows = &sample->rows;
    sample->header = (SampleLines){rows->items + first, count};
    layout->header_lines = count;
    layout->passed_lines = arena_allocate(&layout->arena, count * sizeof(Text));
    for (size_t i = 0; i < count; i++) pass_over(layout, &sample->header.items[i]);
    layout->title_lines = count_lines(text_between(sample->text.bytes, sample->header.items[0].text.bytes));
    layout->preamble_length = (size_t)(text_end(sample->header.items[count - 1].text) - sample->text.bytes);
    layout->may_have_footer = first > 0;
    *rows = (SampleLines){rows->items + first + count, rows->count - first - count};
}

/* Titles at the very top are cut off. One that follows a record is passed over by its text. */
static void drop_titles(Sample *sample, Layout *layout, size_t table_start) {
    SampleLines *rows = &sample->rows;
    size_t kept = 0;
    layout->passed_lines = arena_allocate(&layout->arena, table_start * sizeof(Text));
    for (size_t i = 0; i < rows->count; i++) {
        const SampleLine *line = &rows->items[i];
        if (i >= table_start || !is_title(sample, line, layout))
            rows->items[kept++] = *line;
        else if (kept)
            pass_over(layout, line);
        else
            layout->preamble_length = (size_t)(text_end(line->text) - sample->text.bytes);
    }
    rows->count = kept;
    layout->title_lines = count_lines((Text){sample->text.bytes, layout->preamble_length});
    layout->may_have_footer = layout->title_lines > 0;
}

/* A title can chance to have the table's width. If a flag names a column, its line is the header. */
static size_t skip_to_flagged_name(const Sample *sample, size_t start, size_t width) {
    const SampleLine *lines = sample->rows.items;
    for (size_t i = start; i < sample->rows.count && !looks_like_data(sample, &lines[i], width); i++) {
        if (holds_flagged_name(sample, &lines[i]))
            return continues_header(sample, &lines[i], width) ? start : i;
    }
    return start;
}

static void find_header(Sample *sample, Layout *layout, bool may_have_header) {
    const SampleLines *lines = &sample->rows;
    size_t start = 0, count = 1;
    while (start < lines->count && !starts_table(sample, &lines->items[start], layout->width)) start++;
    if (start == lines->count) return;
    if (!may_have_header || looks_like_data(sample, &lines->items[start], layout->width)) {
        drop_titles(sample, layout, start);
        return;
    }
    start = skip_to_flagged_name(sample, start, layout->width);
    while (start + count < lines->count &&
           continues_header(sample, &lines->items[start + count], layout->width))
        count++;
    take_header(sample, layout, start, count);
}

void guess_shape(Sample *sample, Layout *layout) {
    const Request *request = sample->request;
    settle_width(sample, layout);
    bool is_mid_file =
        request->is_later_split && looks_like_data(sample, &sample->rows.items[0], layout->width);
    if (request->header == HEADER_FIRST_LINE && !is_mid_file)
        take_header(sample, layout, 0, 1);
    else
        find_header(sample, layout, request->header != HEADER_NONE);
    layout->preamble_lines = count_lines((Text){sample->text.bytes, layout->preamble_length});
    layout->may_have_footer = (layout->may_have_footer || request->skipped_lines) && layout->width > 1;
}
