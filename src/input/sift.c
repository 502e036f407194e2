#include "mrtool/input/complaint.h"
#include "mrtool/input/reader.h"

static Text row_as_typed(const Picker *picker, size_t row) {
    size_t record = picker->rows.records[row];
    return picker->layout->format == FROM_XML ? picker->elements[record]
                                              : scanner_record(&picker->scanner, record);
}

static bool is_passed_over(const Layout *layout, Text line) {
    if (layout->format == FROM_XML) return false;
    for (size_t i = 0; i < layout->passed_count; i++) {
        if (text_equal(line_content(line), layout->passed_lines[i])) return true;
    }
    return line_is_filler(line, layout->dialect.separator);
}

static bool is_footer(const Reader *reader, size_t row, Text line) {
    const Picker *picker = &reader->picker;
    if (!picker->layout->may_have_footer || !reader->is_file_end) return false;
    for (size_t i = 0; i < line.length; i++) {
        if (is_digit(line.bytes[i])) return false;
    }
    Text rest = text_between(text_end(line), text_end(reader->text));
    for (size_t length; (length = first_line_length(rest)); rest = text_after(rest, length)) {
        if (!line_is_filler((Text){rest.bytes, length}, picker->layout->dialect.separator)) return false;
    }
    return scanner_width(&picker->scanner, picker->rows.records[row]) == 1;
}

void reader_locate_problem(Reader *reader, const char *at) {
    reader->report->error_line = count_lines(text_between(reader->text.bytes, at));
}

/* Accounts for a bad row, and returns whether the report wants to hear what is wrong with it. */
static bool reject(Reader *reader, Text line, bool is_skippable) {
    Report *report = reader->report;
    const Request *request = reader->picker.request;
    report->is_fatal = !is_skippable || !request->skips_bad_rows;
    report->is_skippable = is_skippable;
    if (request->keeps_rejects) {
        bool is_element = reader->picker.layout->format == FROM_XML;
        buffer_append(&report->rejects, is_element ? line_content(line) : line);
        if (is_element) buffer_append_byte(&report->rejects, '\n');
    }
    if (report->tally.bad++ && !report->is_fatal) return false;
    reader_locate_problem(reader, line.bytes);
    return true;
}

/* Which kind an open column takes depends on where the piece starts, so no other kind may be skipped. */
static bool is_of_rival_kind(const Picker *picker, size_t column, size_t row) {
    Text field = text_trimmed(picker->rows.fields[column * BATCH_ROWS + row]);
    return picker->layout->schema.columns[column].kind == KIND_OPEN &&
           (is_spelled_as_number(field) || time_kind_of(field) != KIND_INVALID);
}

/* What a row's times and values amount to. */
typedef struct {
    size_t flawed; /* the column to complain of, or SIZE_MAX */
    bool is_question, lacks_time;
    size_t missing_values;
} Findings;

static Findings examine_values(const Reader *reader, size_t row) {
    const Schema *schema = &reader->picker.layout->schema;
    Findings findings = {.flawed = SIZE_MAX};
    for (size_t i = schema_first(schema, ROLE_TIME); i < schema_column_count(schema); i++) {
        const Value *value = &reader->picker.rows.values[i * BATCH_ROWS + row];
        if (schema->columns[i].kind == KIND_TEXT || value_is_present(value)) continue;
        if (value->kind == KIND_MISSING) {
            if (i < schema_first(schema, ROLE_VALUE))
                findings.lacks_time = true;
            else
                findings.missing_values++;
            continue;
        }
        bool is_question = value->error >= PARSE_WHICH_MARK || is_of_rival_kind(&reader->picker, i, row);
        if (findings.flawed == SIZE_MAX || (is_question && !findings.is_question)) findings.flawed = i;
        findings.is_question |= is_question;
    }
    return findings;
}

static bool keeps_doubtful_row(Reader *reader, size_t row, Text line) {
    const Picker *picker = &reader->picker;
    const Schema *schema = &reader->report->schema;
    Tally *tally = &reader->report->tally;
    Findings findings = examine_values(reader, row);
    if (findings.flawed != SIZE_MAX) {
        if (reject(reader, line, !findings.is_question)) {
            complain_of_field(picker, row, findings.flawed, schema->columns[findings.flawed].kind,
                              &reader->report->error);
        }
        return false;
    }
    bool lacks_value =
        findings.missing_values == schema->counts[ROLE_VALUE] && !picker->request->roles->keeps_missing;
    if (findings.lacks_time || lacks_value)
        tally->incomplete++;
    else
        tally->missing_values += findings.missing_values;
    return !findings.lacks_time && !lacks_value;
}

static bool is_empty_loose_field(const Picker *picker, size_t row) {
    const Text *values = picker->rows.fields + schema_first(&picker->layout->schema, ROLE_VALUE) * BATCH_ROWS;
    return picker->layout->is_loose && text_trimmed(values[row]).length == 0;
}

static bool keeps_row(Reader *reader, size_t row) {
    const Picker *picker = &reader->picker;
    Tally *tally = &reader->report->tally;
    Verdict verdict = picker->rows.verdicts[row];
    Text line = row_as_typed(picker, row);
    if ((verdict == ROW_DOUBTFUL && is_empty_loose_field(picker, row)) ||
        is_passed_over(picker->layout, line)) {
        tally->records--;
    } else if (verdict == ROW_DOUBTFUL) {
        return keeps_doubtful_row(reader, row, line);
    } else if (verdict == ROW_LACKS_ATTRIBUTE) {
        tally->lacking++;
    } else if (verdict == ROW_OFF_WIDTH && is_footer(reader, row, line)) {
        tally->records--;
        tally->footers++;
    } else if (reject(reader, line, verdict < ROW_CUT_TAG)) {
        complain_of_row(picker, row, line, &reader->report->error);
    }
    return false;
}

static void keep_only(Rows *rows, size_t column_count, const uint16_t *kept, size_t count) {
    size_t first_moved = 0;
    while (first_moved < count && kept[first_moved] == first_moved) first_moved++;
    for (size_t i = first_moved; i < count; i++) rows->records[i] = rows->records[kept[i]];
    for (size_t column = 0; column < column_count; column++) {
        Text *fields = rows->fields + column * BATCH_ROWS;
        Value *values = rows->values + column * BATCH_ROWS;
        for (size_t i = first_moved; i < count; i++) {
            fields[i] = fields[kept[i]];
            values[i] = values[kept[i]];
        }
    }
    rows->count = count;
}

void reader_sift(Reader *reader) {
    Rows *rows = &reader->picker.rows;
    const Layout *layout = reader->picker.layout;
    uint16_t kept[BATCH_ROWS];
    size_t count = 0;
    for (size_t row = 0; row < rows->count && !reader->report->is_fatal; row++) {
        if (layout->inspects_every_line) rows_judge(rows, row, ROW_DOUBTFUL);
        if (rows->verdicts[row] == ROW_GOOD || keeps_row(reader, row)) kept[count++] = (uint16_t)row;
    }
    keep_only(rows, schema_column_count(&layout->schema), kept, count);
    memset(rows->verdicts, ROW_GOOD, sizeof rows->verdicts);
    rows->needs_sifting = false;
}
