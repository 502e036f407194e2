/* JSON Lines: one object on each line, whose members are the fields. */

#include "mrtool/input/describe/named_fields.h"
#include "mrtool/input/jsonl/scanner.h"
#include "mrtool/input/jsonl/strings.h"

static JsonScanner *new_scanner(size_t learning_limit) {
    JsonScanner *scanner = allocate(sizeof *scanner);
    memset(scanner, 0, offsetof(JsonScanner, hints)); /* the rest is large, and written before it is read */
    json_scanner_reset(scanner);
    scanner->learning_limit = learning_limit;
    return scanner;
}

static void free_scanner(JsonScanner *scanner) {
    json_scanner_free(scanner);
    free(scanner);
}

static JsonFault fault_of(const char *line) {
    if (!text_starts_with(line_content((Text){line, 8}), TEXT("{"))) return JSON_NO_OBJECT;
    JsonScanner *scanner = new_scanner(0);
    JsonFault fault = json_scan_line(scanner, line).fault;
    free_scanner(scanner);
    return fault;
}

/* An object that text follows may be a table's first column, and {1,2} is an array of PostgreSQL's. */
static bool is_json_line(Text line) {
    JsonFault fault = fault_of(line.bytes);
    return fault == JSON_WHOLE || fault == JSON_TOO_DEEP ||
           (fault == JSON_BROKEN && memcmp(line.bytes, "{\"", 2) == 0);
}

static bool is_array(Text sample) {
    Text rest = line_content(take_filled_line(&sample));
    if (!text_take(&rest, TEXT("["))) return false;
    rest = text_trimmed(rest);
    return rest.length == 0 || rest.bytes[0] == '{';
}

static bool is_indented_object(Text sample) {
    Text first = take_filled_line(&sample), second = take_filled_line(&sample);
    if (second.length == 0 || fault_of(first.bytes) != JSON_BROKEN) return false;
    return strchr("{[,", text_end(line_content(first))[-1]) &&
           (is_blank(second.bytes[0]) || second.bytes[0] == '"' || text_end(line_content(second))[-1] == ',');
}

static bool recognise(Text sample, const ReadOptions *options) {
    (void)options;
    return is_array(sample) || is_indented_object(sample) || opens_with_such_lines(sample, is_json_line);
}

HOT_INLINE Text field_text(const JsonPath *path, Arena *arena) {
    Text value = path->value;
    if (value.bytes[0] != '"') return value.bytes[0] == 'n' ? empty_text() : value;
    Text content = {value.bytes + 1, value.length - 2};
    return UNLIKELY(path->has_escapes) ? json_decoded(content, arena) : content;
}

static bool describe_lines(Description *description, Error *error) {
    Text rest = description->sample;
    if (is_array(rest))
        return error_set(error, STATUS_FAILED,
                         "it is one JSON array, not an object on each line (convert it with: jq -c '.[]')");
    if (is_indented_object(rest)) {
        return error_set(error, STATUS_FAILED,
                         "it is indented JSON, not an object on each line (convert it with: jq -c . or, if "
                         "the records are in an array, jq -c '.NAME[]')");
    }
    JsonScanner *scanner = new_scanner(PATH_ROOT + 1 + NAME_LIMIT);
    Text names[PATH_ROOT + 1 + NAME_LIMIT] = {0};
    NamedFields builder;
    named_fields_start(&builder, description);
    for (Text line; (line = take_line(&rest)).length;) {
        if (json_scan_line(scanner, line.bytes).fault) continue;
        for (uint32_t i = PATH_ROOT + 1; i < scanner->paths.count; i++) {
            if (!names[i].bytes) names[i] = arena_copy(&description->arena, scanner->paths.items[i].text);
            if (json_has(scanner, i))
                named_fields_set(&builder, names[i],
                                 field_text(&scanner->paths.items[i], &description->arena));
        }
        if (!named_fields_end_record(&builder)) break;
    }
    named_fields_finish(&builder);
    free_scanner(scanner);
    return true;
}

typedef struct {
    LineRecords records;
    JsonScanner scanner;
    ARRAY(uint32_t) paths; /* of each field */
} JsonLines;

static void start(Cursor *cursor) {
    JsonLines *state = cursor->state;
    line_records_start(cursor);
    json_scanner_reset(&state->scanner);
    state->paths.count = 0;
    for (size_t i = 0; i < cursor->layout->field_count; i++) {
        const Field *field = &cursor->layout->fields[i];
        bool is_member = field->index != FIELD_OF_FILE_NAME;
        ARRAY_PUSH(state->paths, is_member ? json_want(&state->scanner, field->name) : PATH_UNWANTED);
        if (!is_member) cursor->fields_seen |= field_bit(i);
    }
}

HOT_INLINE LineScan pick_members(Cursor *cursor, const char *at, Text *texts) {
    JsonLines *state = cursor->state;
    LineScan scan = json_scan_line(&state->scanner, at);
    for (size_t i = 0; i < state->paths.count && !scan.fault; i++, texts += cursor->rows.capacity) {
        const JsonPath *path = &state->scanner.paths.items[state->paths.items[i]];
        *texts = empty_text();
        if (!json_has(&state->scanner, state->paths.items[i])) continue;
        *texts = field_text(path, &cursor->rows.arena);
        cursor->fields_seen |= field_bit(i);
        if (UNLIKELY(path->has_escapes) && text_holds(*texts, '\0')) scan.fault = JSON_HOLDS_NUL;
    }
    return scan;
}

HOT_FUNCTION static bool next(Cursor *cursor) { return line_records_next(cursor, pick_members); }

static void free_state(void *state) {
    json_scanner_free(&((JsonLines *)state)->scanner);
    ARRAY_FREE(((JsonLines *)state)->paths);
}

static bool diagnose(const Cursor *cursor, size_t row, Error *error) {
    static const char *const words[] = {
        [JSON_NO_OBJECT] = "is not a JSON object",
        [JSON_BROKEN] = "is cut off, or is not valid JSON",
        [JSON_TRAILING_TEXT] =
            "has more after its JSON object; each needs a line of its own, as from jq -c .",
        [JSON_TOO_DEEP] = "is nested deeper than the limit of 1,000",
        [JSON_HOLDS_NUL] = "has \\u0000 in a member that the job reads, and no field can hold a NUL"};
    error_append(error, "%s", words[line_records_fault(cursor, row)]);
    return line_records_fault(cursor, row) != JSON_TOO_DEEP;
}

const Format jsonl_format = {
    .name = "jsonl",
    .field_noun = "member",
    .line_passing = PASS_JSON_LINE,
    .recognise = recognise,
    .describe = describe_lines,
    .last_record_end = line_records_last_record_end,
    .state_size = sizeof(JsonLines),
    .start = start,
    .next = next,
    .free = free_state,
    .as_typed = line_records_as_typed,
    .skip_reason = line_records_skip_reason,
    .diagnose = diagnose,
};
