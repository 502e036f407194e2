#include "mrtool/plan/bind/bind.h"

#include "mrtool/base/files.h"
#include "mrtool/base/system.h"
#include "mrtool/input/decompressor.h"
#include "mrtool/input/describe/names.h"
#include "mrtool/input/paths.h"
#include "mrtool/input/read/reader.h"
#include "mrtool/plan/bind/binding.h"

#include <inttypes.h>

/* One reading of the file, and what the job makes of its sample. */
typedef struct {
    const Table *table;
    Layout layout;
    Error error;
    bool is_ruled_out; /* by the flags */
    bool fails;
    uint64_t digest; /* of the rows that the job would get */
} Candidate;

static Text file_key(const char *path, Arena *arena) {
    Text name = text_of(base_name(path));
    name.length -= compressed_extension_length(name.bytes);
    const char *dot = find_last_byte(name.bytes, '.', name.length);
    return arena_copy(arena, dot && dot > name.bytes ? text_between(name.bytes, dot) : name);
}

static Text list_names(const Table *table, Arena *arena) {
    enum { LISTED_NAMES = 24 };
    Buffer list = {0};
    for (size_t i = 0; i < smaller(table->syntax.width, LISTED_NAMES); i++)
        buffer_print(&list, "%s%s", i ? ", " : "", shown(first_in_column(table->names, (int64_t)i)).string);
    Text kept = arena_copy(arena, list.length ? buffer_text(&list) : TEXT("none"));
    buffer_free(&list);
    return kept;
}

/* An export with no rows is fine, but a word of text in place of the data is not. */
static bool check_lone_header(const Binding *binding) {
    const ReadOptions *options = &binding->request->options;
    Text name = first_in_column(binding->table->names, 0);
    return binding->table->syntax.width > 1 || options->header_lines || !binding->table->header_lines ||
           is_named_among(name, &options->usual_names) || is_named_among(name, &options->flagged_names) ||
           error_set(binding->error, STATUS_FAILED,
                     "it holds no record, only the text \"%s\" (if that is a header, say --header)",
                     shown(name).string);
}

/* With no values to go by the roles may stay open, but the header can still pass through. */
static void take_as_empty(const Binding *binding) {
    const Table *table = binding->table;
    Layout *layout = binding->layout;
    *binding->error = (Error){0};
    layout->syntax.format = NULL;
    layout->schema = (Schema){0};
    if (!binding->request->roles->passes_rows || !table->has_header) return;
    request_assume_schema(binding->request, &layout->schema, &layout->arena);
    layout->schema.has_header = true;
    layout->schema.width = table->syntax.width;
    layout->schema.names = arena_allocate(&layout->arena, table->syntax.width * sizeof(Text));
    for (size_t i = 0; i < table->syntax.width; i++)
        layout->schema.names[i] = arena_copy(&layout->arena, first_in_column(table->names, (int64_t)i));
}

static bool bind_columns(Binding *binding, Text rest) {
    const Table *table = binding->table;
    bool is_empty = binding->layout->schema.is_provisional =
        table->is_whole && table->rows.count == 0 && !text_holds(rest, '"');
    if (!is_empty || table->syntax.format->has_markup)
        return bind_flags(binding) && guess_roles(binding) && make_fields(binding);
    if (table->names.count && table->syntax.width && (!check_lone_header(binding) || !bind_flags(binding)))
        return false;
    if (!table->names.count || !table->syntax.width || !guess_roles(binding) || !make_fields(binding))
        take_as_empty(binding);
    return true;
}

static void bind_reading(const Request *request, const Head *head, Text sample, Candidate *candidate) {
    const Table *table = candidate->table;
    Layout *layout = &candidate->layout;
    *layout = (Layout){.options = &request->options,
                       .syntax = table->syntax,
                       .width_rule = request->options.is_ragged ? WIDTH_FREE : WIDTH_FIXED};
    if (head->encoding) layout->encoding = arena_copy(&layout->arena, text_of(head->encoding)).bytes;
    layout->file_key = file_key(head->path, &layout->arena);
    if (table->syntax.format->field_noun) layout->sampled_names = list_names(table, &layout->arena);
    Binding binding = {request, table, layout, &candidate->error,
                       .is_taken = allocate_zeroed(table->syntax.width, sizeof(bool))};
    candidate->fails = !bind_columns(&binding, text_after(sample, table->syntax.preamble_length));
    candidate->is_ruled_out = binding.lacks_column;
    if (!candidate->fails && request->wants_flags && layout->syntax.format) {
        Buffer flags = {0};
        explain_layout(&binding, head, &flags);
        layout->flags = arena_copy(&layout->arena, text_after(buffer_text(&flags), 1));
        buffer_free(&flags);
    }
    for (Role role = ROLE_KEY; role < ROLE_COUNT; role++) ARRAY_FREE(binding.choices[role]);
    ARRAY_FREE(binding.filters);
    free(binding.is_taken);
}

static void add_to_digest(void *context, const Batch *batch) {
    uint64_t *digest = context;
    size_t count = schema_column_count(batch->schema) - batch->schema->counts[ROLE_KEY];
    for (size_t row = 0; row < batch->count; row++) {
        *digest = text_hash(batch->keys ? batch->keys[row] : empty_text(), *digest);
        if (batch->rows) *digest = text_hash(batch->rows[row], *digest);
        for (size_t i = 0; i < count; i++) *digest = text_hash(batch->times[i].texts[row], *digest);
    }
}

static void read_sample(Candidate *candidate, const Description *description) {
    const Layout *layout = &candidate->layout;
    Reader *reader = allocate_zeroed(1, sizeof *reader);
    Report report = {0};
    Text text = text_after(description->sample, layout->syntax.preamble_length);
    if (!description->is_whole && layout->syntax.format)
        text.length = layout->syntax.format->last_record_end(&layout->syntax, text);
    candidate->digest = 0x13198a2e03707344U + (layout->schema.passing && layout->schema.has_header);
    reader_read(reader, layout, text, description->is_whole, &report, add_to_digest, &candidate->digest);
    candidate->fails = report.is_fatal;
    report_free(&report);
    reader_free(reader);
    free(reader);
}

static bool ask_which(const Candidate *one, const Candidate *other, const Head *head,
                      const Description *description, Error *error) {
    const Table *table = one->table;
    if (table->separator_flag != other->table->separator_flag) {
        const SampleRow *row =
            table->rows.count ? &table->rows.items[table->rows.count - 1] : table->names.items;
        return error_set(error, STATUS_FAILED,
                         "lines such as \"%s\" can be split in two ways; say which with %s or %s",
                         shown(line_content(row ? row->text : description->sample)).string,
                         table->separator_flag, other->table->separator_flag);
    }
    error_set(error, STATUS_FAILED,
              "\"%s\" could be a header or a row; say which with --header or --no-header",
              shown(line_content(table->doubtful_line)).string);
    error->line = head->lines_above + table->doubtful_line_number;
    uint64_t titles = larger(table->title_lines, other->table->title_lines);
    if (titles && titles < table->doubtful_line_number)
        error_append(error, ", after --skip-lines %" PRIu64, head->lines_above + titles);
    return false;
}

static void rule_out(Candidate *candidates, size_t count) {
    bool has_usual = false, has_working = false;
    for (size_t i = 0; i < count; i++)
        has_usual |= !candidates[i].is_ruled_out && !candidates[i].table->is_fallback;
    for (size_t i = 0; i < count; i++) {
        candidates[i].is_ruled_out |= has_usual && candidates[i].table->is_fallback;
        has_working |= !candidates[i].is_ruled_out && !candidates[i].fails;
    }
    for (size_t i = 0; i < count; i++)
        candidates[i].is_ruled_out |=
            has_working && candidates[i].table->yields && candidates[i].fails && !candidates[i].error.status;
}

/* If every reading fails, the first says why. Sets `*rival` to one that would give another result. */
static Candidate *choose_reading(Candidate *candidates, size_t count, Candidate **rival) {
    Candidate *chosen = NULL;
    rule_out(candidates, count);
    for (Candidate *candidate = candidates; candidate < candidates + count; candidate++) {
        if (candidate->is_ruled_out) continue;
        if (!chosen) chosen = candidate;
        if (candidate->fails != chosen->fails || (!chosen->fails && candidate->digest != chosen->digest))
            *rival = candidate;
        if (*rival && (*rival)->table->separator_flag != chosen->table->separator_flag) break;
    }
    for (size_t i = 0; !chosen && i < count; i++)
        chosen = candidates[i].table->is_fallback ? NULL : &candidates[i];
    return chosen ? chosen : candidates;
}

static bool bind_description(const Request *request, const Head *head, const Description *description,
                             Layout *layout, Error *error) {
    size_t count = description->readings.count;
    Candidate *candidates = allocate_zeroed(count, sizeof *candidates), *rival = NULL;
    for (size_t i = 0; i < count; i++) {
        candidates[i].table = &description->readings.items[i];
        bind_reading(request, head, description->sample, &candidates[i]);
        if (count > 1 && !candidates[i].fails) read_sample(&candidates[i], description);
    }
    Candidate *chosen = choose_reading(candidates, count, &rival);
    *error = chosen->error;
    if (rival) ask_which(chosen, rival, head, description, error);
    *layout = chosen->layout;
    for (size_t i = 0; i < count; i++) {
        if (&candidates[i] != chosen) arena_free(&candidates[i].layout.arena);
    }
    free(candidates);
    return !error->status;
}

bool bind_request(const void *context, const Head *head, Layout *layout, Error *error) {
    const Request *request = context;
    Description description;
    Arena lasting = {0};
    *layout = (Layout){.options = &request->options};
    bool is_bound =
        describe_head(&description, head, &request->options, &lasting, error) &&
        (description.readings.count == 0 || bind_description(request, head, &description, layout, error));
    description_free(&description);
    arena_adopt(&layout->arena, &lasting);
    return is_bound;
}
