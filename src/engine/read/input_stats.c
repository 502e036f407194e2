#include "mrtool/engine/read/input_stats.h"

#include <inttypes.h>

static Shown file_of(const Source *source) { return shown_name(source_name(source)); }

/* Only a file's first row can be a header or a title that was not recognised. */
static void append_cure(const InputStats *stats, const Source *source, const Report *report, Error *error) {
    const Layout *layout = source->layout;
    bool is_first =
        report->is_first_row && stats->file.rows == 0 && layout->syntax.format == &delimited_format;
    error_append(error, " (--skip-bad skips such rows");
    if (report->likeness == LIKENESS_TOTAL)
        error_append(error, "; if it is a total under the table, use --skip-last 1");
    else if (is_first && report->likeness == LIKENESS_TITLE && !layout->syntax.passed_count)
        error_append(error, "; if it is a title, use --skip-lines %" PRIu64, error->line);
    else if (is_first && report->likeness == LIKENESS_HEADER && layout->syntax.passed_count)
        error_append(error, "; if it belongs to the header, use --header-lines %zu",
                     layout->syntax.passed_count + 1);
    else if (is_first && report->likeness == LIKENESS_HEADER)
        error_append(error, "; if it is a header, use --header");
    error_append(error, ")");
}

static void note_named_fields(InputStats *stats, const Source *source) {
    const Layout *layout = source->layout;
    Buffer message = {0};
    for (size_t i = 0; i < smaller(layout->field_count, 64); i++, message.length = 0) {
        const char *noun = layout->syntax.format->field_noun;
        if (i == stats->unseen_messages.count) ARRAY_PUSH(stats->unseen_messages, empty_text());
        if (stats->unseen_messages.items[i].length || (stats->fields_seen & field_bit(i))) continue;
        Text element = layout->syntax.element;
        buffer_print(&message,
                     "%s: no %s%s%s has the %s %s; choose %ss with -k, -t or -v. Its first rows have: %s",
                     file_of(source).string, element.length ? "<" : "record", shown(element).string,
                     element.length ? ">" : "", noun, shown(layout->fields[i].name).string, noun,
                     layout->sampled_names.bytes);
        stats->unseen_messages.items[i] = arena_copy(&stats->arena, buffer_text(&message));
    }
    buffer_free(&message);
}

/* A split may well have no record, or none with some field, so only a whole file is judged. */
static void check_records(InputStats *stats, const Source *source) {
    const Syntax *syntax = &source->layout->syntax;
    if (stats->total_line) {
        fail(STATUS_FAILED,
             "%s:%" PRIu64
             ": the last row looks like a total of the others; --skip-last 1 leaves it out, and "
             "--skip-last 0 keeps it",
             file_of(source).string, stats->total_line);
    }
    if (!syntax->format || !syntax->format->field_noun || source->input->shared) return;
    if (stats->file.rows == 0 && stats->other_elements > 1) {
        fail(STATUS_USAGE, "%s: it has no <%s> element (name the one that holds a record with --element)",
             file_of(source).string, shown(syntax->element).string);
    }
    if (stats->file.records) note_named_fields(stats, source);
}

static void close_file(InputStats *stats, const Source *source) {
    RowCounts *file = &stats->file;
    Error fault = source->fault;
    if (source->is_fault_at_end) fault.line = file->lines + 1;
    if (fault.status) fail_in_file(source_name(source), &fault);
    check_records(stats, source);
    row_counts_add(file, &source->after);
    if (source->layout->syntax.format && source->layout->syntax.format->has_markup) {
        uint64_t others = file->records + file->bad + file->skipped[SKIP_BLANK] + file->skipped[SKIP_BY_FLAG];
        file->skipped[SKIP_MARKUP] = file->lines - smaller(file->lines, others);
    }
    if (file->skipped[SKIP_FOOTER] && !stats->counts.skipped[SKIP_FOOTER])
        stats->first_footer = file_of(source);
    row_counts_add(&stats->counts, file);
    stats->is_in_file = false;
    stats->other_elements = 0;
}

static void enter_error(InputStats *stats, const Source *source, const Report *report) {
    Error error = report->error;
    error.line += stats->file.lines;
    if (report->is_fatal && report->is_skippable) append_cure(stats, source, report, &error);
    if (report->is_fatal) fail_in_file(source_name(source), &error);
    if (!stats->first_bad.status)
        error_set(&stats->first_bad, error.status, "%s:%" PRIu64 ": %s", file_of(source).string, error.line,
                  error.message);
}

void input_stats_enter(InputStats *stats, const Source *source, const Report *report, bool is_last) {
    if (!stats->is_in_file) stats->file = source->before;
    stats->is_in_file = true;
    if (report->error.status) enter_error(stats, source, report);
    Error disagreement = {0};
    if (!schema_adopt(&stats->schema, &report->schema, &stats->arena, &disagreement))
        fail_in_file(source_name(source), &disagreement);
    if (stats->rejects) atomic_file_write_lines(stats->rejects, buffer_text(&report->rejects));
    if (report->counts.rows)
        stats->total_line = report->total_line ? stats->file.lines + report->total_line : 0;
    row_counts_add(&stats->file, &report->counts);
    stats->fields_seen |= report->fields_seen;
    stats->other_elements += report->other_elements;
    if (is_last) close_file(stats, source);
}

void input_stats_finish(const InputStats *stats) {
    for (size_t i = 0; i < stats->unseen_messages.count; i++) {
        Text message = stats->unseen_messages.items[i];
        if (message.length && !(stats->fields_seen & field_bit(i))) fail(STATUS_USAGE, "%s", message.bytes);
    }
    const RowCounts *counts = &stats->counts;
    if (counts->bad && counts->rows == rows_skipped(counts))
        fail(STATUS_FAILED, "no usable records are left once the bad rows are skipped; the first is %s",
             stats->first_bad.message);
}

static void add_clause(Buffer *clauses, const char *verb, uint64_t count, const char *noun,
                       const char *rest) {
    if (count)
        buffer_print(clauses, "%s%s %" PRIu64 " %s%s%s", clauses->length ? "; " : "", verb, count, noun,
                     plural(count), rest);
}

void input_stats_print_notes(const InputStats *stats, bool puts_missing_last, Buffer *out) {
    const RowCounts *counts = &stats->counts;
    Buffer clauses = {0};
    add_clause(&clauses, "skipped", counts->lacking, "row", " without an attribute that the job needs");
    add_clause(&clauses, "skipped", counts->incomplete, "row",
               stats->schema.counts[ROLE_TIME] ? " with a missing time or value" : " with a missing value");
    if (puts_missing_last)
        add_clause(&clauses, "put", counts->missing_values, "row", " with a missing value last");
    else
        add_clause(&clauses, "left out", counts->missing_values, "missing value", "");
    add_clause(&clauses, "passed over", counts->odd_comments, "comment",
               " among the rows (--comment none reads them)");
    if (clauses.length) buffer_print(out, "%s\n", clauses.bytes);
    buffer_free(&clauses);
    if (counts->skipped[SKIP_FOOTER])
        buffer_print(out, "passed over the last line of %s%s as a footer\n", stats->first_footer.string,
                     counts->skipped[SKIP_FOOTER] > 1 ? " and of other files" : "");
    if (counts->bad)
        buffer_print(out, "skipped %" PRIu64 " bad row%s; the first is %s\n", counts->bad,
                     plural(counts->bad), stats->first_bad.message);
}

void input_stats_free(InputStats *stats) {
    ARRAY_FREE(stats->unseen_messages);
    arena_free(&stats->arena);
}
