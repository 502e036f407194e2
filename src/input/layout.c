#include "mrtool/input/layout.h"

#include "mrtool/base/files.h"
#include "mrtool/input/guess.h"
#include "mrtool/input/names.h"
#include "mrtool/input/xml.h"

static Text element_name(const Request *request) {
    return text_of(request->element ? request->element : "row");
}

bool head_is_xml(Text head, const Request *request) {
    if (request->format != FROM_GUESS) return request->format == FROM_XML;
    return request->element ||
           (!request->separator && looks_like_xml(sample_text(head), element_name(request)));
}

static Text file_key(const char *path, Arena *arena) {
    const char *name = base_name(path), *dot = strrchr(name, '.');
    return arena_copy(arena, dot && dot > name ? text_between(name, dot) : text_of(name));
}

static void list_attributes(const Sample *sample, Layout *layout) {
    Buffer list = {0};
    const SampleLine *names = sample->header.items;
    for (size_t i = 0; i < smaller(names->width, 24); i++)
        buffer_print(&list, "%s%s", i ? ", " : "", shown(names->fields[i]).string);
    layout->attributes = arena_copy(&layout->arena, buffer_text(&list));
    buffer_free(&list);
}

/* An XML record passes through as the attributes that the job reads, so a column's index becomes its
 * place among those. */
static void describe_attributes(Layout *layout) {
    Schema *schema = &layout->schema;
    schema->names = arena_allocate(&layout->arena, schema_column_count(schema) * sizeof(Text));
    for (Column *column = schema->columns; column < schema->columns + schema_column_count(schema); column++) {
        if (column->index == COLUMN_OF_FILE_NAME) continue;
        column->index = (int32_t)schema->width;
        schema->names[schema->width++] = column->name;
    }
}

static void name_passing_fields(const Sample *sample, Layout *layout, size_t width) {
    Schema *schema = &layout->schema;
    schema->width = width;
    schema->names = arena_allocate(&layout->arena, width * sizeof(Text));
    for (size_t i = 0; i < width; i++)
        schema->names[i] = arena_copy(&layout->arena, column_name(&sample->header, (int64_t)i));
}

static void describe_fields(const Sample *sample, Layout *layout) {
    Schema *schema = &layout->schema;
    name_passing_fields(sample, layout, layout->is_loose ? 1 : layout->width);
    for (Column *column = schema->columns; column < schema->columns + schema_column_count(schema); column++) {
        if (column->index == COLUMN_OF_FILE_NAME) continue;
        if (column->index < 0 && layout->width_rule == WIDTH_FIXED) column->index += (int32_t)layout->width;
        layout->least_width =
            larger(layout->least_width, (size_t)(column->index < 0 ? -column->index : column->index + 1));
        if (column->index >= 0 && (size_t)column->index < schema->width)
            schema->names[column->index] = column->name;
    }
    /* In a log the status follows the last value, and the key comes before the first. */
    if (layout->width_rule == WIDTH_FREE_BEFORE_STATUS) layout->least_width += 2;
}

static void complete_schema(const Sample *sample, Layout *layout) {
    Schema *schema = &layout->schema;
    const Roles *roles = sample->request->roles;
    if (layout->format == FROM_XML)
        describe_attributes(layout);
    else
        describe_fields(sample, layout);
    schema->has_header = layout->header_lines > 0;
    schema->is_bare = roles->takes_loose_numbers && schema->width == 1 && layout->width_rule == WIDTH_FIXED;
    if (!roles->passes_rows) schema->width = 0;
    /* Filler and copies of the header are otherwise noticed only when a number or time fails to read. */
    layout->inspects_every_line |= roles->reads == READS_TEXT && schema->counts[ROLE_TIME] == 0;
}

static bool check_span_time(const Layout *layout, const Request *request, Error *error) {
    size_t count = layout->schema.counts[ROLE_TIME];
    if (!request->needs_instants || count == 1) return true;
    return error_set(
        error, STATUS_USAGE,
        "a window that is a span of time needs one time column, and there are %zu; choose it with -t", count);
}

static bool settle_columns(const Sample *sample, Layout *layout, Error *error) {
    if (!guess_columns(sample, layout, error) || !check_span_time(layout, sample->request, error))
        return false;
    guess_notation(sample, layout);
    complete_schema(sample, layout);
    return true;
}

static bool has_any_selection(const Request *request) {
    return request->selections[ROLE_KEY].count + request->selections[ROLE_TIME].count +
               request->selections[ROLE_VALUE].count >
           0;
}

/* An export with no rows is fine, but a word of text in place of the data is not. */
static bool settle_lone_header(const Sample *sample, Layout *layout, Error *error) {
    const Request *request = sample->request;
    Text name = column_name(&sample->header, 0);
    if (layout->width == 1 && request->header != HEADER_FIRST_LINE && !is_usual_name(name, request) &&
        !is_name_given_by_flag(name, request)) {
        return error_set(error, STATUS_FAILED,
                         "it holds no record, only the text \"%s\" (if that is a header, say --header)",
                         shown(name).string);
    }
    layout->schema.is_provisional = true;
    if (settle_columns(sample, layout, error)) return true;
    if (has_any_selection(request) && request->selections[ROLE_VALUE].is_given) return false;
    *error = (Error){0};
    if (!request->roles->passes_rows) return true;
    /* With no values to go by the roles stay open, but the header can still pass through. */
    schema_assume(&layout->schema, request, &layout->arena);
    name_passing_fields(sample, layout, layout->width);
    layout->schema.has_header = true;
    return true;
}

static bool settle_text(Sample *sample, Layout *layout, bool is_whole, Error *error) {
    const Request *request = sample->request;
    layout->format = FROM_TEXT;
    layout->dialect = (Dialect){guess_separator(sample), !request->ignores_quotes};
    layout->width_rule = request->is_ragged ? WIDTH_FREE : WIDTH_FIXED;
    sample_split(sample, layout->dialect);
    if (sample->rows.count == 0) {
        return is_whole || error_set(error, STATUS_FAILED,
                                     "its first lines hold no record (--skip-lines passes over them)");
    }
    guess_shape(sample, layout);
    bool is_lone_header = is_whole && sample->rows.count == 0 &&
                          !text_holds(text_after(sample->text, layout->preamble_length), '"');
    return is_lone_header ? settle_lone_header(sample, layout, error) : settle_columns(sample, layout, error);
}

static bool settle_xml(Sample *sample, Layout *layout, bool is_whole, Error *error) {
    const Selection *values = &sample->request->selections[ROLE_VALUE];
    layout->format = FROM_XML;
    layout->element = arena_copy(&layout->arena, element_name(sample->request));
    if (values->is_given && values->count == 0)
        return error_set(error, STATUS_USAGE, "-v all is for text; in XML, name an attribute");
    sample_split_xml(sample, layout->element);
    list_attributes(sample, layout);
    layout->width = sample->header.items->width;
    layout->schema.is_provisional = is_whole && sample->rows.count == 0;
    return settle_columns(sample, layout, error);
}

bool layout_settle(Layout *layout, const Head *head, const Request *request, Error *error) {
    *layout = (Layout){.format = request->format};
    if (request->format == FROM_STAGE_LINES || head->text.length == 0) return true;
    layout->file_key = file_key(head->name, &layout->arena);
    Sample sample = {.request = request, .text = sample_text(head->text)};
    if (text_holds(sample.text, '\0'))
        return error_set(error, STATUS_FAILED, "it holds %s", stop_message(STOP_AT_NUL));
    bool is_whole = head->is_whole && sample.text.length == head->text.length;
    bool is_settled = head_is_xml(head->text, request) ? settle_xml(&sample, layout, is_whole, error)
                                                       : settle_text(&sample, layout, is_whole, error);
    arena_free(&sample.arena);
    return is_settled;
}

void layout_free(Layout *layout) { arena_free(&layout->arena); }

size_t layout_cut(const Layout *layout, Text block) {
    if (layout->format == FROM_XML) return whole_markup_length(block);
    /* A footer is known by being last, so the last line with any content waits for what follows it. */
    while (layout->may_have_footer && block.length) {
        char last = block.bytes[--block.length];
        if (!is_space(last) && last != layout->dialect.separator && last != '-') break;
    }
    return whole_records_length(block, layout->dialect);
}
