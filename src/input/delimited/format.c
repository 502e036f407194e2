/* Text in columns: CSV, TSV and the like, and columns between blanks. */

#include "mrtool/base/utf8.h"
#include "mrtool/input/delimited/records.h"
#include "mrtool/input/describe/phases.h"

static size_t last_record_end(const Syntax *syntax, Text block) {
    return whole_records_length(block, syntax->dialect);
}

static void free_state(void *state) {
    Delimited *delimited = state;
    scanner_free(&delimited->scanner);
    arena_free(&delimited->unframed);
}

static Text as_typed(const Cursor *cursor, size_t row) {
    const Delimited *state = cursor->state;
    Text line = scanner_record(&state->scanner, cursor->rows.records[row]);
    return (Text){cursor->text.bytes + (line.bytes - state->text.bytes), line.length};
}

static SkipReason skip_reason(const Cursor *cursor, size_t row) {
    return delimited_skip_reason(cursor, cursor->rows.records[row]);
}

static size_t loose_position(const Cursor *cursor, size_t row) {
    const Delimited *state = cursor->state;
    uint32_t record = cursor->rows.records[row];
    return scanner_width(&state->scanner, record) == 1
               ? 0
               : state->ends[row] - state->scanner.firsts.items[record];
}

/* The second byte of a GBK or Shift JIS character can be a bar. */
static bool has_bar_within_character(Text line) {
    for (uint32_t code; line.length > 1;) {
        size_t length = utf8_decode(line, &code);
        if (length == 0 && line.bytes[1] == '|') return true;
        line = text_after(line, length ? length : 2);
    }
    return false;
}

static bool has_unpaired_quote(Text line) {
    bool is_odd = false;
    for (size_t i = 0; i < line.length; i++) is_odd ^= line.bytes[i] == '"';
    line = line_content(line);
    return is_odd && (line.bytes[0] == '"' || text_end(line)[-1] == '"' || text_find(line, TEXT("\t\"")));
}

static const char *likely_cause(const Cursor *cursor, size_t row) {
    Dialect dialect = cursor->layout->syntax.dialect;
    Text line = as_typed(cursor, row);
    if (dialect.separator == '|' && !cursor->layout->encoding && has_bar_within_character(line))
        return "; a bar here may be half of a character, so name the file's encoding, as with --encoding GBK";
    if (dialect.separator == '\t' && dialect.has_quotes && has_unpaired_quote(line))
        return "; a quoted line break is not read between tabs, so if this is one, save the file as CSV";
    return "";
}

static void suggest(const Cursor *cursor, size_t row, Error *error) {
    error_append(error, "%s", likely_cause(cursor, row));
}

static void diagnose_width(const Cursor *cursor, size_t row, Error *error) {
    const Layout *layout = cursor->layout;
    size_t width = delimited_width(cursor, cursor->rows.records[row]);
    error_append(error, "has %zu field%s where most rows have %zu", width, plural(width),
                 layout->syntax.width);
    if (layout->width_rule == WIDTH_FREE_BEFORE_STATUS)
        error_append(error, ", and is no log line that ends in a status");
    else if (width >= layout->least_width && !*likely_cause(cursor, row))
        error_append(error, "; --ragged allows that");
}

static bool diagnose(const Cursor *cursor, size_t row, Error *error) {
    static const char *const words[] = {
        [FAULT_STRAY_QUOTE] = "has text after a closing quote; --no-quotes reads quotes as text",
        [FAULT_SPANS_LINES] = "runs over several lines, so its file cannot be split at line ends (give one "
                              "task the whole file)",
        [FAULT_QUOTE_IN_COMMENT] =
            "is a comment with a quote that runs into the next lines; --no-quotes reads quotes as text",
        [FAULT_NEW_FIELDS] = "names other columns than the file began with (split the file here, as csplit "
                             "does, and give both parts)"};
    DelimitedFault fault = ((const Delimited *)cursor->state)->faults[row];
    if (fault == FAULT_WIDTH)
        diagnose_width(cursor, row, error);
    else
        error_append(error, "%s", words[fault]);
    return fault <= FAULT_STRAY_QUOTE;
}

const Format delimited_format = {
    .name = "text",
    .describe = describe_delimited,
    .last_record_end = last_record_end,
    .state_size = sizeof(Delimited),
    .start = delimited_start,
    .next = delimited_next,
    .free = free_state,
    .as_typed = as_typed,
    .all_fields = delimited_all_fields,
    .skip_reason = skip_reason,
    .diagnose = diagnose,
    .suggest = suggest,
    .loose_position = loose_position,
};
