#include "mrtool/input/delimited/non_records.h"
#include "mrtool/input/describe/phases.h"

/* Last columns that are always empty are dropped. */
static void settle_width(Table *table, size_t commonest) {
    Syntax *syntax = &table->syntax;
    syntax->width = 1;
    for (size_t i = 0; i < table->rows.count; i++) {
        if (table->rows.items[i].width == commonest)
            syntax->width = larger(syntax->width, table->rows.items[i].filled_width);
    }
    syntax->has_spare_columns = syntax->width < commonest;
}

/* A frame's closing line, such as (2 rows), comes after the rows and is none of them. */
static void drop_row_counts(Table *table) {
    size_t kept = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        if (!line_counts_rows(&table->syntax, table->rows.items[i].text))
            table->rows.items[kept++] = table->rows.items[i];
    }
    table->rows.count = kept;
}

static Table split_by(Description *description, const Syntax *frame, const Separator *separator, Text text,
                      Text opening) {
    Table table = {.syntax = *frame, .rows = separator->rows, .is_fallback = separator->is_fallback};
    size_t width = separator->width, ignored;
    table.syntax.dialect = separator->dialect;
    if (frame->has_rules) {
        drop_row_counts(&table);
        width = commonest_width(table.rows, 1, &ignored);
    }
    settle_width(&table, width);
    table.syntax.opens_with_comments = opens_with_comments(description, &table, opening);
    if (opening.length && !table.syntax.opens_with_comments) {
        bool had_rows = table.rows.count > 0;
        table.rows = sample_split(text, separator->dialect, &description->arena);
        settle_width(&table, had_rows ? width : commonest_width(table.rows, 1, &ignored));
    }
    return table;
}

/* A last row that opens with Total is in doubt, unless the sample shows that such rows are data. */
static bool may_have_total(const Description *description, const Table *table) {
    if (description->options->has_skipped_last || table->rows.count < 2) return false;
    for (size_t i = 0; i + description->is_whole < table->rows.count; i++) {
        if (opens_with_total(table->rows.items[i].text) &&
            (i + 2 < table->rows.count || !description->is_whole))
            return false;
    }
    return true;
}

static size_t list_separators(Description *description, const Syntax *frame, Text text,
                              Separator *separators) {
    const ReadOptions *options = description->options;
    ReadOptions framed = *options;
    framed.separator = '|';
    if (frame->has_frame) description->options = &framed;
    size_t count = find_separators(description, text, separators);
    description->options = options;
    return count;
}

bool describe_delimited(Description *description, Error *error) {
    Syntax frame = {0};
    Text text = description->sample;
    find_frame(&frame, text, description->options->separator);
    if (frame.has_frame) text = remove_frame(text, &description->arena);
    Text opening = opening_marked_lines(text, description->options), body = text_after(text, opening.length);
    bool has_body = length_before_last_lines(body, 1) > 0 || line_content(body).length > 0;
    Separator separators[SEPARATOR_LIMIT];
    size_t count = list_separators(description, &frame, has_body ? body : text, separators);
    for (size_t i = 0; i < count; i++) {
        size_t first = description->readings.count;
        if (!has_body) separators[i].rows.count = 0;
        Table table = split_by(description, &frame, &separators[i], text, opening);
        find_comments(description, &table);
        table.separator_flag = separators[i].flag;
        add_header_readings(description, &table, text);
        for (Table *reading = description->readings.items + first; first < description->readings.count;
             first++, reading++)
            reading->syntax.may_have_total = may_have_total(description, reading);
    }
    const Table *first = description->readings.items;
    return first->rows.count || first->names.count || description->is_whole ||
           error_set(error, STATUS_FAILED, "its first lines hold no record (--skip-lines passes over them)");
}
