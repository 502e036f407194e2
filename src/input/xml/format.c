/* XML whose records are the attributes of one kind of element. */

#include "mrtool/input/format.h"
#include "mrtool/input/describe/named_fields.h"
#include "mrtool/input/xml/scanner.h"

static Text element_name(const ReadOptions *options) {
    return text_of(options->element ? options->element : "row");
}

/* Markup in a cell of a table is not enough: the file itself must open with some. */
static bool recognise(Text sample, const ReadOptions *options) {
    sample = line_content(sample);
    if (text_starts_with(sample, TEXT("<?xml"))) return true;
    const char *end = text_end(sample);
    bool opens_with_markup = text_starts_with(sample, TEXT("<"));
    for (const char *open = sample.bytes; open < end && (open = memchr(open, '<', (size_t)(end - open)));
         open++) {
        Text rest = text_between(open + 1, end);
        if (!text_take(&rest, element_name(options)) || rest.length == 0 || !is_space(rest.bytes[0]))
            continue;
        Text before = text_trimmed(text_between(sample.bytes, open));
        if (before.length == 0 || (opens_with_markup && text_end(before)[-1] == '>')) return true;
        if (is_line_end(text_end(before)[-1]) &&
            (opens_with_markup || text_find(before, TEXT("/>")) || !text_holds(before, '"')))
            return true;
    }
    return false;
}

/* A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
static Text declared_encoding(Text start) {
    const char *close = text_find(start, TEXT("?>"));
    if (!close || !text_take(&start, TEXT("<?xml"))) return empty_text();
    XmlScanner scanner = {.at = start.bytes, .end = close};
    for (Text name, value; xml_next_attribute(&scanner, &name, &value) == XML_ATTRIBUTE;) {
        static const char *const unconverted[] = {"utf-8", "utf8", "us-ascii", "utf-16", "utf-32", NULL};
        if (text_equal(name, TEXT("encoding")) && !text_is_among(value, unconverted)) return value;
    }
    return empty_text();
}

static bool describe_elements(Description *description, Error *error) {
    (void)error;
    Text element = arena_copy(description->lasting, element_name(description->options)), name, value;
    XmlScanner scanner = {
        .at = description->sample.bytes, .end = text_end(description->sample), .element = element};
    NamedFields builder;
    named_fields_start(&builder, description);
    for (bool has_room = true; has_room && xml_next_record(&scanner);
         has_room = named_fields_end_record(&builder)) {
        while (xml_next_attribute(&scanner, &name, &value) == XML_ATTRIBUTE)
            named_fields_set(&builder, name, xml_decoded(value, &description->arena));
    }
    named_fields_finish(&builder)->syntax.element = element;
    return true;
}

static size_t last_record_end(const Syntax *syntax, Text block) {
    (void)syntax;
    return whole_markup_length(block);
}

typedef enum { FAULT_BROKEN, FAULT_SPLIT } XmlFault;

typedef struct {
    XmlScanner scanner;
    Hints hints; /* a name's meaning is the first field that has it, and the one after the last */
    Text elements[BATCH_ROWS];
    uint8_t faults[BATCH_ROWS];
} Xml;

static void start(Cursor *cursor) {
    Text text = cursor->text;
    const char *nul = text.length ? memchr(text.bytes, '\0', text.length) : NULL;
    ((Xml *)cursor->state)->scanner = (XmlScanner){
        .at = text.bytes, .end = nul ? nul : text_end(text), .element = cursor->layout->syntax.element};
    hints_clear(&((Xml *)cursor->state)->hints);
    cursor->line_count = count_lines(text);
    cursor->stop = nul ? STOP_AT_NUL : STOP_NONE;
    cursor->stop_at = nul;
}

/* NULL after the last attribute. */
static NameHint *scan_attribute(Cursor *cursor, size_t set, Text *value, XmlStep *step) {
    const Layout *layout = cursor->layout;
    Xml *state = cursor->state;
    const char *start = state->scanner.at;
    Text name;
    *step = xml_next_attribute(&state->scanner, &name, value);
    if (*step != XML_ATTRIBUTE) return NULL;
    NameHint *hint = xml_add_hint(&state->hints, set, start, *value);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        if (!padded_texts_equal(name, layout->fields[i].name)) continue;
        if (hint->meaning[1] == 0) hint->meaning[0] = i;
        hint->meaning[1] = i + 1;
    }
    return hint;
}

HOT_FUNCTION static XmlStep pick_attributes(Cursor *cursor, Text *texts) {
    const Field *fields = cursor->layout->fields;
    const size_t stride = cursor->rows.capacity;
    Xml *state = cursor->state;
    XmlStep step;
    for (size_t i = 0; i < cursor->layout->field_count; i++) texts[i * stride].bytes = NULL;
    for (size_t set = 0;;) {
        NameHint *hint = hints_find(&state->hints, set, state->scanner.at, 0);
        Text value;
        if (UNLIKELY(!hint || !xml_hinted_attribute(&state->scanner, hint, &value)) &&
            !(hint = scan_attribute(cursor, set, &value, &step)))
            return step;
        set = hint->next_set;
        for (size_t first = hint->meaning[0], i = first; i < hint->meaning[1]; i++) {
            if (i == first || text_equal(fields[i].name, fields[first].name))
                texts[i * stride] = xml_decoded(value, &cursor->rows.arena);
        }
    }
}

static void check_attributes(Cursor *cursor, size_t row) {
    for (size_t i = 0; i < cursor->layout->field_count; i++) {
        const Field *field = &cursor->layout->fields[i];
        Text *text = &rows_texts(&cursor->rows, i)[row];
        if (text->bytes || field->index == FIELD_OF_FILE_NAME) {
            cursor->fields_seen |= field_bit(i);
            continue;
        }
        *text = empty_text();
        if (field->is_required) rows_flag(&cursor->rows, row, ROW_LACKS_FIELD);
    }
}

static void pick_element(Cursor *cursor, const char *open) {
    const ReadOptions *options = cursor->layout->options;
    Xml *state = cursor->state;
    Rows *rows = &cursor->rows;
    size_t row = rows->count++;
    XmlStep step = pick_attributes(cursor, rows->texts + row);
    Text element = state->elements[row] = text_between(open, state->scanner.at);
    rows->records[row] = (uint32_t)row;
    check_attributes(cursor, row);
    if (LIKELY(step != XML_BROKEN) && !(options->layout_from && first_line_length(element))) return;
    bool is_split = step != XML_BROKEN || (options->is_split && text_end(line_content(element))[-1] != '>');
    state->faults[row] = is_split ? FAULT_SPLIT : FAULT_BROKEN;
    rows_flag(rows, row, ROW_MALFORMED);
}

static bool next(Cursor *cursor) {
    XmlScanner *scanner = &((Xml *)cursor->state)->scanner;
    cursor->rows.count = 0;
    for (const char *open; cursor->rows.count < cursor->rows.capacity && (open = xml_next_record(scanner));) {
        pick_element(cursor, open);
        if (cursor->stop && scanner->at == scanner->end) cursor->rows.count--; /* the NUL is what broke it */
    }
    cursor->other_elements = scanner->other_starts;
    if (scanner->stop && !cursor->stop) {
        cursor->stop = scanner->stop;
        cursor->stop_at = scanner->at;
    }
    return cursor->rows.count > 0;
}

static Text as_typed(const Cursor *cursor, size_t row) {
    return ((const Xml *)cursor->state)->elements[cursor->rows.records[row]];
}

static bool diagnose(const Cursor *cursor, size_t row, Error *error) {
    bool is_broken = ((const Xml *)cursor->state)->faults[row] == FAULT_BROKEN;
    error_append(error, "%s",
                 is_broken ? "is cut off, or is not a well-formed XML tag"
                           : "runs over several lines, so its file cannot be split at line ends (give one "
                             "task the whole file)");
    return is_broken;
}

const Format xml_format = {
    .name = "xml",
    .field_noun = "attribute",
    .has_markup = true,
    .recognise = recognise,
    .declared_encoding = declared_encoding,
    .describe = describe_elements,
    .last_record_end = last_record_end,
    .state_size = sizeof(Xml),
    .start = start,
    .next = next,
    .as_typed = as_typed,
    .diagnose = diagnose,
};
