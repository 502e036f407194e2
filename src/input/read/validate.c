#include "mrtool/input/read/validate.h"

#include "mrtool/input/read/diagnostics.h"

/* Accounts for a bad row. `error` says what is wrong with it, if the report may want that. */
static void reject(Reader *reader, size_t row, bool is_skippable, const Error *error, Likeness likeness) {
    const Cursor *cursor = &reader->cursor;
    const ReadOptions *options = cursor->layout->options;
    Report *report = reader->report;
    Text line = reader->format->as_typed(cursor, row);
    report->is_fatal = !is_skippable || !options->skips_bad_rows;
    if (options->keeps_rejects) {
        buffer_append(&report->rejects, reader->format->has_markup ? line_content(line) : line);
        if (reader->format->has_markup) buffer_append_byte(&report->rejects, '\n');
    }
    if (report->counts.bad++ && !report->is_fatal) return;
    report->error = *error;
    report->error.line = line_number_at(cursor, line.bytes);
    report->is_skippable = is_skippable;
    report->is_first_row = report->counts.rows + row == 0;
    report->likeness = opens_with_total(line) ? LIKENESS_TOTAL : likeness;
    if (reader->format->suggest) reader->format->suggest(cursor, row, &report->error);
}

/* Wording an error takes longer than reading a row, and only the first of those that are skipped is shown. */
static bool wants_words(const Reader *reader, bool is_skippable) {
    return !reader->report->counts.bad || !is_skippable;
}

static void reject_malformed(Reader *reader, size_t row) {
    Error error;
    error_set(&error, STATUS_FAILED, "\"%s\" ",
              shown(line_content(reader->format->as_typed(&reader->cursor, row))).string);
    reject(reader, row, reader->format->diagnose(&reader->cursor, row, &error), &error, LIKENESS_TITLE);
}

/* Which kind an open field takes depends on where the block starts, so no other kind may be skipped. */
static bool is_question(const Cursor *cursor, size_t field, size_t row) {
    Text text = rows_texts(&cursor->rows, field)[row];
    return rows_values(&cursor->rows, field)[row].error >= PARSE_WHICH_MARK ||
           (cursor->layout->fields[field].kind == KIND_OPEN &&
            (is_spelled_as_number(text) || time_kind_of(text) != KIND_INVALID));
}

static bool has_kind(const Cursor *cursor, size_t field, size_t row, Kind kind) {
    const Field *spec = &cursor->layout->fields[field];
    return (spec->kind != KIND_TEXT || spec->missing_texts) &&
           rows_values(&cursor->rows, field)[row].kind == kind;
}

/* Returns whether it did. A question comes before any other fault. */
static bool reject_if_invalid(Reader *reader, size_t row) {
    const Cursor *cursor = &reader->cursor;
    size_t chosen = SIZE_MAX;
    bool is_skippable = true;
    for (size_t field = 0; field < cursor->layout->field_count && is_skippable; field++) {
        if (!has_kind(cursor, field, row, KIND_INVALID)) continue;
        is_skippable = !is_question(cursor, field, row);
        if (chosen == SIZE_MAX || !is_skippable) chosen = field;
    }
    if (chosen == SIZE_MAX) return false;
    Error error;
    if (wants_words(reader, is_skippable))
        diagnose_field(cursor, row, chosen, reader->fields.items[chosen].kind, &error);
    bool is_misspelled = rows_values(&cursor->rows, chosen)[row].error == PARSE_SPELLING;
    reject(reader, row, is_skippable, &error, is_misspelled ? LIKENESS_HEADER : LIKENESS_NONE);
    return true;
}

static size_t count_missing(const Cursor *cursor, Role role, size_t row) {
    const Schema *schema = &cursor->layout->schema;
    const Term *terms = cursor->layout->terms + schema_first(schema, role);
    size_t count = 0;
    for (const Term *term = terms; term < terms + schema->counts[role]; term++) {
        if (term->test != TEST_NONE && term->test != TEST_COMPARE) continue;
        count += has_kind(cursor, term->left.field, row, KIND_MISSING) ||
                 (term->has_right && has_kind(cursor, term->right.field, row, KIND_MISSING));
    }
    return count;
}

static bool keeps_unconverted_row(Reader *reader, size_t row) {
    const Layout *layout = reader->cursor.layout;
    RowCounts *counts = &reader->report->counts;
    if (reject_if_invalid(reader, row)) return false;
    size_t missing = count_missing(&reader->cursor, ROLE_VALUE, row);
    bool is_complete = count_missing(&reader->cursor, ROLE_TIME, row) == 0 &&
                       (missing == 0 || missing < layout->schema.counts[ROLE_VALUE] || layout->keeps_missing);
    counts->incomplete += !is_complete;
    counts->missing_values += is_complete ? missing : 0;
    return is_complete;
}

static bool passes_over(Reader *reader, size_t row) {
    RowCounts *counts = &reader->report->counts;
    SkipReason reason =
        reader->format->skip_reason ? reader->format->skip_reason(&reader->cursor, row) : SKIP_NONE;
    if (!reason) return false;
    counts->skipped[reason]++;
    counts->odd_comments += reason == SKIP_COMMENT && !reader->cursor.layout->syntax.opens_with_comments &&
                            !reader->cursor.layout->options->comment;
    counts->rows--;
    return true;
}

static bool keeps_row(Reader *reader, size_t row) {
    RowCounts *counts = &reader->report->counts;
    unsigned status = reader->cursor.rows.statuses[row];
    if (status & ROW_MALFORMED)
        reject_malformed(reader, row);
    else if (status & ROW_LEFT_OUT)
        counts->left_out++;
    else if (status & ROW_LACKS_FIELD)
        counts->lacking++;
    else
        return !(status & ROW_UNCONVERTED) || keeps_unconverted_row(reader, row);
    return false;
}

static void keep_only(Rows *rows, const Layout *layout, const uint16_t *kept, size_t count) {
    size_t first_moved = 0;
    while (first_moved < count && kept[first_moved] == first_moved) first_moved++;
    for (size_t i = first_moved; i < count; i++) rows->records[i] = rows->records[kept[i]];
    for (size_t field = layout->filter_field_count; field < layout->field_count; field++) {
        Text *texts = rows_texts(rows, field);
        Value *values = rows_values(rows, field);
        for (size_t i = first_moved; i < count; i++) texts[i] = texts[kept[i]];
        if (layout->fields[field].kind == KIND_TEXT && !layout->fields[field].missing_texts) continue;
        for (size_t i = first_moved; i < count; i++) values[i] = values[kept[i]];
    }
    rows->count = count;
}

/* A total that is not the last record is data, so each batch replaces what the one before found. */
static void note_last_record(Reader *reader, size_t row, bool is_kept) {
    const Cursor *cursor = &reader->cursor;
    const ReadOptions *options = cursor->layout->options;
    /* With --layout-from the last split is marked. Without it any might be the last, so each is asked about.
     */
    if (!cursor->layout->syntax.may_have_total || (options->is_inner_split && options->layout_from)) return;
    Text line = reader->format->as_typed(cursor, row);
    reader->report->total_line = is_kept && opens_with_total(line) ? line_number_at(cursor, line.bytes) : 0;
}

/* Lists the rows whose status is from `least` to `most`, with no branch to mispredict. */
static size_t list_rows(const Rows *rows, unsigned least, unsigned most, uint16_t *listed) {
    size_t count = 0;
    for (size_t row = 0, end = rows->count; row < end; row++) {
        listed[count] = (uint16_t)row;
        count += rows->statuses[row] - least <= most - least;
    }
    return count;
}

/* What becomes of a row that had a closer look, unless it is kept and has the status 0. */
enum { DROPPED = ROW_LEFT_OUT + 1, PASSED_OVER };

/* Returns how many of the rows were looked at. */
static size_t judge_flagged_rows(Reader *reader) {
    Rows *rows = &reader->cursor.rows;
    uint16_t flagged[BATCH_ROWS];
    size_t count = list_rows(rows, ROW_LEFT_OUT + 1, UINT8_MAX, flagged);
    for (const uint16_t *row = flagged; row < flagged + count; row++) {
        if (passes_over(reader, *row))
            rows->statuses[*row] = PASSED_OVER;
        else
            rows->statuses[*row] = keeps_row(reader, *row) ? 0 : DROPPED;
        if (reader->report->is_fatal) return *row;
    }
    return rows->count;
}

static void drop_flagged_rows(Reader *reader) {
    Rows *rows = &reader->cursor.rows;
    RowCounts *counts = &reader->report->counts;
    size_t end = judge_flagged_rows(reader), left_out = 0;
    for (size_t row = 0; row < end; row++) left_out += rows->statuses[row] == ROW_LEFT_OUT;
    counts->left_out += left_out;
    counts->rows += rows->count;
    while (end && rows->statuses[end - 1] == PASSED_OVER) end--;
    if (end) note_last_record(reader, end - 1, rows->statuses[end - 1] == 0);
    uint16_t kept[BATCH_ROWS];
    keep_only(rows, reader->cursor.layout, kept, list_rows(rows, 0, 0, kept));
    memset(rows->statuses, 0, sizeof rows->statuses);
    rows->has_statuses = false;
}

void validate_rows(Reader *reader) {
    const Rows *rows = &reader->cursor.rows;
    if (rows->has_statuses) {
        drop_flagged_rows(reader);
    } else if (rows->count) {
        reader->report->counts.rows += rows->count;
        note_last_record(reader, rows->count - 1, true);
    }
}
