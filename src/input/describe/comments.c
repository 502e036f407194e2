/* A line that starts with # or % is a comment if it is no row of the table: it is off the width, or the first
 * column otherwise holds numbers or times. Once a file opens with comments, every line with that mark
 * is one. */

#include "mrtool/input/delimited/non_records.h"
#include "mrtool/input/describe/phases.h"

static char mark_of(Text line, const ReadOptions *options) {
    if (!options->comment) return comment_mark_of(line);
    return (char)(starts_with_mark(line, options->comment) ? options->comment : '\0');
}

Text opening_marked_lines(Text text, const ReadOptions *options) {
    const char *end = text.bytes;
    Text rest = text;
    for (Text line; (line = take_line(&rest)).length;) {
        if (mark_of(line, options))
            end = rest.bytes;
        else if (line_content(line).length)
            break;
    }
    return text_between(text.bytes, end);
}

static bool starts_with_values(const Description *description, const Table *table) {
    ColumnType type = {0};
    SampleRows rows = rows_after(table->rows, table->rows.count > 1); /* the first may be the header */
    for (size_t i = 0; i < smaller(rows.count, 100); i++) {
        Kind kind = kind_of_field(sample_field(&rows.items[i], 0), description->options);
        if (comment_mark_of(rows.items[i].text) || kind == KIND_MISSING) continue;
        if (is_value_kind(kind))
            type.counts[kind]++;
        else
            type.texts++;
    }
    if (commonest_kind(&type) == KIND_OPEN && !type.texts && table->rows.count)
        return is_value_kind(kind_of_field(sample_field(&table->rows.items[0], 0), description->options));
    return is_value_kind(prevailing_kind(&type));
}

static void add_mark(Syntax *syntax, char mark) {
    if (mark && !strchr(syntax->comment_marks, mark))
        syntax->comment_marks[strlen(syntax->comment_marks)] = mark;
}

bool opens_with_comments(Description *description, const Table *table, Text opening) {
    if (opening.length == 0) return false;
    if (description->options->comment || starts_with_values(description, table)) return true;
    for (Text rest = opening, line; (line = take_line(&rest)).length;) {
        SampleRows split = sample_split(line, table->syntax.dialect, &description->arena);
        if (split.count == 0) continue;
        if (fields_named_by(line).bytes) return true;
        /* With no other line to go by, a mark that stands alone opens prose. */
        if (table->rows.count ? !row_fits(split.items, table->syntax.width)
                              : is_blank(line_content(line).bytes[1]))
            return true;
    }
    return false;
}

static void settle_rule(Description *description, Table *table) {
    const ReadOptions *options = description->options;
    Syntax *syntax = &table->syntax;
    table->comment = options->comment;
    if (options->comment) {
        if (options->comment != COMMENT_NONE) add_mark(syntax, options->comment);
        return;
    }
    syntax->has_comments_off_width = !options->is_ragged;
    Text opening = opening_marked_lines(description->sample, options);
    for (Text line; syntax->opens_with_comments && (line = take_line(&opening)).length;)
        add_mark(syntax, comment_mark_of(line));
    if (strlen(syntax->comment_marks) == 1) table->comment = syntax->comment_marks[0];
    if (!starts_with_values(description, table)) return;
    add_mark(syntax, '#');
    add_mark(syntax, '%');
}

/* One flag pins the rule if all of the sample's marked lines are rows, or all are comments with one mark. */
static void pin_rule(Table *table, char flag, bool *is_mixed) {
    *is_mixed |= table->comment && table->comment != flag;
    table->comment = (char)(*is_mixed ? '\0' : flag);
}

void find_comments(Description *description, Table *table) {
    const ReadOptions *options = description->options;
    SampleRows *rows = &table->rows;
    size_t kept = 0;
    settle_rule(description, table);
    bool is_mixed = table->syntax.opens_with_comments && !table->comment;
    for (const SampleRow *row = rows->items; row < ARRAY_END(*rows); row++) {
        char mark = mark_of(row->text, options);
        bool is_comment =
            mark && line_is_comment(&table->syntax, row->text, row_fits(row, table->syntax.width));
        if (mark) pin_rule(table, (char)(is_comment ? mark : COMMENT_NONE), &is_mixed);
        if (!is_comment) rows->items[kept++] = *row;
    }
    rows->count = kept;
}

/* The rows' own separator is tried first, then blanks. */
static bool split_names(Description *description, const Table *table, Text names, SampleRow *row) {
    Buffer line = {0};
    buffer_print(&line, "%.*s\n", (int)names.length, names.bytes);
    Text kept = arena_copy(&description->arena, buffer_text(&line));
    buffer_free(&line);
    Dialect dialects[] = {table->syntax.dialect, {SEPARATOR_BLANKS, true}};
    for (size_t i = 0; i < (table->syntax.fields_comment.bytes ? 2U : 1U); i++) {
        SampleRows split = sample_split(kept, dialects[i], &description->arena);
        if (split.count == 0 || (table->rows.count && !row_fits(split.items, table->syntax.width))) continue;
        *row = split.items[0];
        return true;
    }
    return false;
}

bool find_names_in_comments(Description *description, Table *table, Text comments, SampleRow *names) {
    Text last = {0};
    for (Text line; (line = take_line(&comments)).length;) {
        Text fields = fields_named_by(line);
        if (fields.bytes) table->syntax.fields_comment = arena_copy(description->lasting, fields);
        if (mark_of(line, description->options)) last = line_content(line);
    }
    if (table->syntax.fields_comment.bytes)
        return split_names(description, table, table->syntax.fields_comment, names);
    if (last.length < 2 || table->rows.count == 0) return false;
    /* A first column may be called # or %. */
    bool is_name = last.bytes[1] == table->syntax.dialect.separator && last.bytes[1] != SEPARATOR_BLANKS;
    for (size_t start = !is_name; start <= 1; start++) {
        if (split_names(description, table, text_trimmed(text_after(last, start)), names))
            return judge_header(description, names, table->rows, table->syntax.width) != HEADER_NO;
    }
    return false;
}
