/* Where the table starts: which lines are titles, which name the columns, and which is the first record. */

#include "mrtool/input/delimited/non_records.h"
#include "mrtool/input/describe/phases.h"
#include "mrtool/input/missing.h"

/* No header is looked for below this many lines of the table's width. */
enum { SEARCHED_LINES = 20 };

typedef struct {
    size_t line;  /* among the table's rows; those before it are titles */
    size_t count; /* of header lines */
    HeaderVerdict verdict;
    SampleRows names; /* none if the header cannot be lined up with the rows */
    bool is_short;
} Header;

static size_t count_filled(const Description *description, const SampleRow *row) {
    size_t filled = 0;
    for (size_t i = 0; i < row->stored; i++) filled += !is_missing_text(row->fields[i], description->options);
    return filled;
}

static bool holds_values(const Description *description, const SampleRow *row) {
    for (size_t i = 0; i < row->stored; i++) {
        if (is_value_kind(kind_of_field(row->fields[i], description->options))) return true;
    }
    return count_loose_numbers(row, description->options) > 0;
}

static bool holds_known_name(const Description *description, const SampleRow *row) {
    return holds_name_among(row, &description->options->flagged_names) ||
           holds_name_among(row, &description->options->usual_names);
}

/* A spreadsheet pads a title to the table's width. */
static bool is_sparse(const Description *description, const SampleRow *row, size_t width) {
    return 2 * count_filled(description, row) < width + (row->fields[0].length > 0);
}

/* One field with an empty row under it. Another line must follow. */
static bool is_padded_title(const SampleRow *line, size_t width) {
    return line->filled_width == 1 && width > 2 && text_end(line->text) < line[1].text.bytes;
}

static Header header_at(Description *description, const Table *table, size_t line) {
    size_t width = table->syntax.width, end = line + 1;
    SampleRows rows = table->rows;
    Header header = {.line = line,
                     .verdict = judge_header(description, &rows.items[line], rows_after(rows, end), width)};
    while (header.verdict == HEADER_YES && end < smaller(rows.count, line + SEARCHED_LINES) &&
           continues_header(description, &rows.items[end], rows_after(rows, end + 1), width))
        end++;
    header.count = end - line;
    header.names = (SampleRows){rows.items + line, header.count};
    return header;
}

static bool names_flagged_column(const Description *description, SampleRows lines) {
    for (size_t i = 0; i < lines.count; i++) {
        if (holds_name_among(&lines.items[i], &description->options->flagged_names)) return true;
    }
    return false;
}

/* A title can have the table's width: by being padded, or by chance, which a name given by a flag shows. */
static Header find_fitting_header(Description *description, const Table *table, size_t start) {
    const SampleRow *rows = table->rows.items;
    size_t width = table->syntax.width;
    Header header = header_at(description, table, start);
    bool are_sparse = true, are_records = false;
    for (size_t line = start + 1; line < smaller(table->rows.count, start + SEARCHED_LINES); line++) {
        const SampleRow *above = &rows[line - 1];
        are_sparse &= !row_fits(above, width) || is_sparse(description, above, width);
        are_records |=
            row_fits(above, width) && holds_values(description, above) && header.verdict == HEADER_NO;
        if (!are_sparse && (are_records || names_flagged_column(description, header.names))) break;
        if (!row_fits(&rows[line], width)) continue;
        bool is_flagged = names_flagged_column(description, (SampleRows){table->rows.items + line, 1});
        bool is_first_full = are_sparse && !is_sparse(description, &rows[line], width) &&
                             (!are_records || holds_known_name(description, &rows[line]));
        if (!is_first_full && (!is_flagged || holds_values(description, &rows[line]))) continue;
        Header later = header_at(description, table, line);
        if (later.verdict == HEADER_YES && !(names_flagged_column(description, header.names) && !is_flagged))
            return later;
    }
    bool is_title = start + 1 < table->rows.count && is_padded_title(&rows[start], width) &&
                    !holds_known_name(description, &rows[start]);
    return is_title ? (Header){.line = start} : header;
}

static SampleRow *shifted_right(Description *description, const SampleRow *line) {
    SampleRow *row = arena_allocate(&description->arena, sizeof *row);
    *row = (SampleRow){line->text, arena_allocate(&description->arena, (line->stored + 1) * sizeof(Text)),
                       line->stored + 1, line->width + 1, line->filled_width + 1};
    row->fields[0] = empty_text();
    memcpy(row->fields + 1, line->fields, line->stored * sizeof(Text));
    return row;
}

/* A title holds blanks too, so between those only a known name makes a header, unless `is_sure`. */
static SampleRow *split_another_way(Description *description, const Table *table, const SampleRow *line,
                                    bool is_sure) {
    for (const char *separator = "\t;|, "; *separator; separator++) {
        Dialect dialect = {*separator, table->syntax.dialect.has_quotes};
        SampleRows split = sample_split(line->text, dialect, &description->arena);
        bool is_prose = *separator == SEPARATOR_BLANKS || table->syntax.width == 1;
        if (split.count == 1 && split.items->filled_width == table->syntax.width &&
            (!is_prose || is_sure || holds_known_name(description, split.items)))
            return split.items;
    }
    return NULL;
}

/* Under a header one name short, the first column labels the rows. Unquoted numbers may as well be data. */
static HeaderVerdict judge_row_labels(Description *description, const SampleRow *line, SampleRows rows) {
    ColumnType type = column_type(rows, 0, description->options);
    if (prevailing_kind(&type) != KIND_NUMBER || holds_known_name(description, line) ||
        strchr("\" \t", line->text.bytes[0]) || (rows.count >= 3 && column_counts_rows(rows, 0)))
        return HEADER_YES;
    for (size_t i = 0; i < rows.count; i++) {
        uint64_t ignored;
        if (rows.items[i].width != rows.items[0].width ||
            !text_to_count(sample_field(&rows.items[i], 0), INT64_MAX, &ignored))
            return HEADER_NO;
    }
    return count_distinct(rows, &(int64_t){0}, 1) == rows.count ? HEADER_IN_DOUBT : HEADER_NO;
}

/* For a line that is off the table's width. */
static Header line_up(Description *description, const Table *table, size_t index, bool is_sure) {
    SampleRow *line = &table->rows.items[index],
              *names = split_another_way(description, table, line, is_sure);
    SampleRows below = rows_after(table->rows, index + 1);
    Header header = {.line = index, .count = 1};
    if (!names && description->options->is_ragged && line->width > 1) names = line;
    header.is_short = !names && line->filled_width + 1 == table->syntax.width;
    if (header.is_short) names = shifted_right(description, line);
    if (!names) return header;
    header.names = (SampleRows){names, 1};
    header.verdict = judge_header(description, names, below, table->syntax.width);
    if (header.verdict != HEADER_YES && header.is_short) header.verdict = HEADER_NO;
    if (header.verdict == HEADER_YES && header.is_short)
        header.verdict = judge_row_labels(description, line, below);
    return header;
}

static Header find_header(Description *description, const Table *table) {
    const SampleRow *rows = table->rows.items;
    size_t start = 0;
    while (start < table->rows.count && !row_fits(&rows[start], table->syntax.width) &&
           count_loose_numbers(&rows[start], description->options) <= 0)
        start++;
    if (start == table->rows.count) return (Header){0};
    Header header = row_fits(&rows[start], table->syntax.width)
                        ? find_fitting_header(description, table, start)
                        : (Header){.line = start};
    if (header.verdict == HEADER_YES || start == 0) return header;
    Header above = line_up(description, table, start - 1, false);
    return above.verdict >= HEADER_IN_DOUBT ? above : header;
}

static Header take_flagged_header(Description *description, const Table *table) {
    size_t count = smaller(description->options->header_lines, table->rows.count);
    Header header = {.count = count, .names = {table->rows.items, count}};
    if (!row_fits(table->rows.items, table->syntax.width)) header = line_up(description, table, 0, true);
    header.count = count;
    header.verdict = HEADER_YES;
    return header;
}

/* Above a table with no header, a line is a title only if it could not be a damaged row. */
static size_t count_titles(const Description *description, const Table *table) {
    const SampleRow *rows = table->rows.items;
    size_t count = 0, width = table->syntax.width;
    for (; count + 1 < table->rows.count && !holds_values(description, &rows[count]); count++) {
        const SampleRow *line = &rows[count];

        bool is_prose =
            table->syntax.dialect.separator == SEPARATOR_BLANKS || count_filled(description, line) == 1;
        if (!is_prose || (row_fits(line, width) && !is_padded_title(line, width))) break;
    }
    return count;
}

/* Accounts for the lines above the first record. Those that are neither filler nor listed are comments. */
static void count_preamble(Table *table, Text text, SampleRows titles, SampleRows header) {
    RowCounts *counts = &table->syntax.preamble;
    const SampleRow *listed = titles.items, *end = ARRAY_END(header);
    Text rest = {text.bytes, table->syntax.preamble_length};
    for (Text line; (line = take_line(&rest)).length; counts->lines++) {
        while (listed < end && text_end(listed->text) <= line.bytes) listed++;
        SkipReason reason = filler_reason(line, table->syntax.dialect.separator);
        if (listed < end && listed->text.bytes <= line.bytes)
            reason = listed < header.items ? SKIP_TITLE : SKIP_HEADER;
        if (reason == SKIP_TITLE) table->title_lines = counts->lines + 1;
        counts->skipped[reason ? reason : SKIP_COMMENT]++;
    }
}

static void keep_header_lines(Description *description, Table *table, SampleRows lines) {
    Text *passed = arena_allocate(description->lasting, lines.count * sizeof *passed);
    for (size_t i = 0; i < lines.count; i++)
        passed[i] = arena_copy(description->lasting, line_content(lines.items[i].text));
    table->syntax.passed_lines = passed;
    table->syntax.passed_count = table->header_lines = lines.count;
}

static void name_by_comments(Description *description, Table *table, Text comments) {
    SampleRow *names = arena_allocate(&description->arena, sizeof *names);
    if (!find_names_in_comments(description, table, comments, names)) return;
    table->names = (SampleRows){names, 1};
    if (table->rows.count == 0) table->syntax.width = names->width;
    table->has_header = table->syntax.width > 1;
}

static Table table_under(Description *description, const Table *whole, Text text, Header header) {
    const ReadOptions *options = description->options;
    Table table = *whole;
    SampleRows titles = {whole->rows.items, header.line},
               lines = {whole->rows.items + header.line, header.count};
    table.rows = rows_after(whole->rows, header.line + header.count);
    table.names = header.names;
    table.has_header = header.names.count > 0;
    table.syntax.preamble_length =
        table.rows.count ? (size_t)(table.rows.items->text.bytes - text.bytes) : text.length;
    if (!table.rows.count && header.count)
        table.syntax.preamble_length = (size_t)(text_end(lines.items[lines.count - 1].text) - text.bytes);
    count_preamble(&table, text, titles, lines);
    keep_header_lines(description, &table, lines);
    if (!header.count && !options->has_no_header)
        name_by_comments(description, &table, (Text){text.bytes, table.syntax.preamble_length});
    table.has_row_labels =
        table.names.count && table.syntax.width > 1 && first_in_column(table.names, 0).length == 0;
    table.syntax.may_have_footer = (header.line || options->skipped_lines) && table.syntax.width > 1;
    return table;
}

/* With --header, comments that name the columns are the header unless the line under them is one too. */
static bool is_named_by_comments(Description *description, const Table *table, Text text,
                                 bool needs_fields_comment) {
    Table plain = table_under(description, table, text, (Header){0});
    return plain.names.count && (plain.syntax.fields_comment.bytes || !needs_fields_comment);
}

static Header choose_header(Description *description, const Table *table, Text text) {
    const ReadOptions *options = description->options;
    if (options->has_no_header || table->rows.count == 0) return (Header){0};
    if (table->syntax.opens_with_comments && is_named_by_comments(description, table, text, true))
        return (Header){0};
    Header header = find_header(description, table);
    if (!options->header_lines) return header;
    if (header.verdict == HEADER_NO &&
        (options->is_later_split || is_named_by_comments(description, table, text, false)))
        return header;
    return take_flagged_header(description, table);
}

void add_header_readings(Description *description, const Table *table, Text text) {
    Header header = choose_header(description, table, text);
    bool is_open = header.verdict == HEADER_UNKNOWN || header.verdict == HEADER_IN_DOUBT;
    for (int has_header = header.verdict == HEADER_YES; has_header <= (header.verdict != HEADER_NO);
         has_header++) {
        Table reading = table_under(description, table, text,
                                    has_header ? header : (Header){.line = count_titles(description, table)});
        if (is_open) {
            reading.doubtful_line = table->rows.items[header.line].text;
            reading.doubtful_line_number =
                1 + count_lines(text_between(text.bytes, reading.doubtful_line.bytes));
            reading.yields = header.verdict == HEADER_UNKNOWN && !has_header;
        }
        ARRAY_PUSH(description->readings, reading);
    }
}
