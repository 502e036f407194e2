/* The access logs of Apache and nginx. */

#include "mrtool/input/access_log/scanner.h"

static const char *const extra_names[] = {"query", "protocol", NULL};

static bool is_log_line(Text text) {
    LogLine line;
    return log_scan_text(text, &line).fault != LOG_BROKEN;
}

static bool recognise(Text sample, const ReadOptions *options) {
    (void)options;
    return opens_with_such_lines(sample, is_log_line);
}

/* In the common format with fields added, the ninth and tenth are no referer and agent. */
static SampleRow *make_names(size_t width, size_t named, Arena *arena) {
    static const char *const names[] = {"client", "ident",  "user",  "time",    "method",
                                        "path",   "status", "bytes", "referer", "agent"};
    SampleRow *row = arena_allocate(arena, sizeof *row);
    *row = (SampleRow){.fields = arena_allocate(arena, named * sizeof(Text)),
                       .stored = named,
                       .width = width,
                       .filled_width = named};
    for (size_t i = 0; i < named; i++) row->fields[i] = arena_copy(arena, text_of(names[i]));
    return row;
}

static bool describe_lines(Description *description, Error *error) {
    (void)error;
    Arena *arena = &description->arena;
    Table table = {.syntax.width = LOG_REFERER,
                   .rows.items = arena_allocate(arena, SAMPLE_LINES * sizeof(SampleRow))};
    bool is_combined = false;
    LogLine line;
    for (Text rest = description->sample, text;
         table.rows.count < SAMPLE_LINES && (text = take_line(&rest)).length;) {
        if (log_scan_text(text, &line).fault) continue;
        log_split_request(&line);
        size_t size = line.width * sizeof(Text);
        table.rows.items[table.rows.count++] = (SampleRow){
            text, memcpy(arena_allocate(arena, size), line.fields, size), line.width, line.width, line.width};
        table.syntax.width = larger(table.syntax.width, line.width);
        is_combined |= line.width > LOG_AGENT && line.fields[LOG_AGENT].bytes[-1] == '"';
    }
    /* A log that is empty, or has no good line yet, may be of either format. */
    if (table.rows.count == 0) table.syntax.width = LOG_AGENT + 1;
    size_t named = is_combined || table.rows.count == 0 ? LOG_AGENT + 1 : LOG_REFERER;
    table.names = (SampleRows){make_names(table.syntax.width, named, arena), 1};
    ARRAY_PUSH(description->readings, table);
    return true;
}

typedef struct {
    LineRecords records;
    LogScanner scanner;
    LogLine line;
    ARRAY(int32_t) indexes; /* of each field among the line's */
    bool needs_request;
} AccessLog;

static void start(Cursor *cursor) {
    AccessLog *state = cursor->state;
    line_records_start(cursor);
    log_scanner_start(&state->scanner, cursor->text);
    state->indexes.count = 0;
    state->needs_request = false;
    for (size_t i = 0; i < cursor->layout->field_count; i++) {
        const Field *field = &cursor->layout->fields[i];
        int32_t index = field->index == FIELD_OF_FILE_NAME ? LOG_CLIENT : field->index;
        if (index == FIELD_BY_NAME)
            index = text_equal_ignoring_case(field->name, text_of(extra_names[0])) ? LOG_QUERY : LOG_PROTOCOL;
        state->needs_request |=
            index <= LOG_PATH - LOG_REFERER || index == LOG_METHOD || index == LOG_PATH || index >= LOG_QUERY;
        ARRAY_PUSH(state->indexes, index);
    }
}

HOT_INLINE LineScan pick_fields(Cursor *cursor, const char *at, Text *texts) {
    AccessLog *state = cursor->state;
    LogLine *line = &state->line;
    LineScan scan = log_scan_line(&state->scanner, at, line);
    if (UNLIKELY(scan.fault)) return scan;
    if (state->needs_request) log_split_request(line);
    for (size_t i = 0; i < state->indexes.count; i++, texts += cursor->rows.capacity) {
        int32_t index = state->indexes.items[i];
        size_t place = (size_t)index + (index < 0 ? line->width : 0);
        *texts = place < line->width || cursor->layout->fields[i].index == FIELD_BY_NAME ? line->fields[place]
                                                                                         : empty_text();
    }
    return scan;
}

HOT_FUNCTION static bool next(Cursor *cursor) { return line_records_next(cursor, pick_fields); }

static void free_state(void *state) { ARRAY_FREE(((AccessLog *)state)->indexes); }

static bool diagnose(const Cursor *cursor, size_t row, Error *error) {
    static const char *const words[] = {
        [LOG_BROKEN] = "is cut off, or is not in the common or combined log format",
        [LOG_HAS_PREFIX] = "has more than client, ident and user before its time; take the extra field off, "
                           "as with cut -d ' ' -f 2-, or read it with -d ' '",
        [LOG_TOO_WIDE] = "has more than the limit of 1,000 fields"};
    error_append(error, "%s", words[line_records_fault(cursor, row)]);
    return true;
}

const Format access_log_format = {
    .name = "access",
    .line_passing = PASS_LOG_LINE,
    .extra_names = extra_names,
    .recognise = recognise,
    .describe = describe_lines,
    .last_record_end = line_records_last_record_end,
    .state_size = sizeof(AccessLog),
    .start = start,
    .next = next,
    .free = free_state,
    .as_typed = line_records_as_typed,
    .skip_reason = line_records_skip_reason,
    .diagnose = diagnose,
};
