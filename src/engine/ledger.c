#include "mrtool/engine/ledger.h"

#include <inttypes.h>

enum { NEAR_THE_TOP = 20 };

static Shown file_of(const Source *source) { return shown_name(source_name(source)); }

static _Noreturn void fail_at_row(const Source *source, const Report *report, uint64_t line) {
    bool is_near_top = source->layout->format == FROM_TEXT && line - source->first_line < NEAR_THE_TOP;
    const char *cure =
        is_near_top
            ? " (--skip-bad skips such rows; if it is a header or a title, use --header or --skip-lines)"
            : " (--skip-bad skips such rows)";
    fail(report->error.status, "%s:%" PRIu64 ": %s%s", file_of(source).string, line, report->error.message,
         report->is_skippable ? cure : "");
}

static void add_tally(Tally *total, const Tally *tally) {
    total->records += tally->records;
    total->bad += tally->bad;
    total->incomplete += tally->incomplete;
    total->lacking += tally->lacking;
    total->missing_values += tally->missing_values;
    total->footers += tally->footers;
}

/* A split may well have no row with some attribute, so only a whole file is judged. */
static void check_xml_file(const Ledger *ledger, const Source *source) {
    const Layout *layout = source->layout;
    if (layout->format != FROM_XML || source->pattern) return;
    if (ledger->records == 0 && ledger->other_elements > 1) {
        fail(STATUS_USAGE, "%s: it has no <%s> element (name the one that holds a record with --element)",
             file_of(source).string, shown(layout->element).string);
    }
    for (size_t i = 0; ledger->records && i < schema_column_count(&layout->schema); i++) {
        if (ledger->attributes_seen & attribute_bit(i)) continue;
        fail(STATUS_USAGE,
             "%s: no <%s> has the attribute %s; choose attributes with -k, -t or -v. Its first rows have: %s",
             file_of(source).string, shown(layout->element).string,
             shown(layout->schema.columns[i].name).string,
             layout->attributes.length ? layout->attributes.bytes : "none");
    }
}

static void close_file(Ledger *ledger, const Source *source) {
    const Error *fault = &source->fault;
    if (fault->status && source->fault_has_line) {
        fail(fault->status, "%s:%" PRIu64 ": %s", file_of(source).string, source->first_line + ledger->lines,
             fault->message);
    }
    if (fault->status) fail(fault->status, "%s: %s", file_of(source).string, fault->message);
    check_xml_file(ledger, source);
    ledger->lines = ledger->records = ledger->attributes_seen = ledger->other_elements = 0;
}

void ledger_enter(Ledger *ledger, const Source *source, const Report *report, bool is_file_end) {
    uint64_t line = source->first_line + ledger->lines + report->error_line;
    if (report->is_fatal) fail_at_row(source, report, line);
    Error disagreement;
    if (!schema_adopt(&ledger->schema, &report->schema, &ledger->arena, &disagreement))
        fail(disagreement.status, "%s: %s", file_of(source).string, disagreement.message);
    if (report->tally.bad && !ledger->tally.bad) {
        error_set(&ledger->first_bad, STATUS_DONE, "%s:%" PRIu64 ": %s", file_of(source).string, line,
                  report->error.message);
    }
    if (report->tally.footers && !ledger->tally.footers) ledger->first_footer = file_of(source);
    if (ledger->rejects) atomic_file_write_lines(ledger->rejects, buffer_text(&report->rejects));
    add_tally(&ledger->tally, &report->tally);
    ledger->lines += report->line_count;
    ledger->records += report->tally.records;
    ledger->attributes_seen |= report->attributes_seen;
    ledger->other_elements += report->other_elements;
    if (is_file_end) close_file(ledger, source);
}

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

static void add_clause(Buffer *clauses, const char *verb, uint64_t count, const char *noun,
                       const char *rest) {
    if (count)
        buffer_print(clauses, "%s%s %" PRIu64 " %s%s%s", clauses->length ? "; " : "", verb, count, noun,
                     plural(count), rest);
}

void ledger_write_notes(const Ledger *ledger, const Request *request) {
    const Tally *tally = &ledger->tally;
    Buffer clauses = {0};
    add_clause(&clauses, "skipped", tally->lacking, "row", " without an attribute that the job needs");
    add_clause(&clauses, "skipped", tally->incomplete, "row",
               request->roles->time ? " with a missing time or value" : " with a missing value");
    if (request->roles->keeps_missing)
        add_clause(&clauses, "put", tally->missing_values, "row", " with a missing value last");
    else
        add_clause(&clauses, "left out", tally->missing_values, "missing value", "");
    if (clauses.length) note("%s", clauses.bytes);
    buffer_free(&clauses);
    if (tally->footers)
        note("passed over the last line of %s%s as a footer", ledger->first_footer.string,
             tally->footers > 1 ? " and of other files" : "");
    if (tally->bad)
        note("skipped %" PRIu64 " bad row%s; the first is %s", tally->bad, plural(tally->bad),
             ledger->first_bad.message);
}

void ledger_free(Ledger *ledger) { arena_free(&ledger->arena); }
