/* version-diff: each key's rows in time order, and after each change of value the value before it. */

#include "mrtool/engine/passing.h"
#include "mrtool/jobs/jobs.h"

/* A row's blob holds the length of its value, the value, and then its fields. */
static void pack(const Query *query, const Batch *batch, Item *rows, Arena *arena) {
    (void)query;
    for (size_t i = 0; i < batch->count; i++) {
        Text value = batch->values->texts[i], fields = batch->rows[i];
        uint32_t length = (uint32_t)value.length;
        char *data = item_make(&rows[i], batch->times, batch->schema->counts[ROLE_TIME], i, false,
                               sizeof length + length + fields.length, arena);
        memcpy(copy_bytes(copy_bytes(data, &length, sizeof length), value.bytes, length), fields.bytes,
               fields.length);
    }
}

static Text value_of(Item row) {
    uint32_t length;
    memcpy(&length, item_data(row).bytes, sizeof length);
    return (Text){item_data(row).bytes + sizeof length, length};
}

static Text fields_of(Item row) { return text_between(text_end(value_of(row)), text_end(item_data(row))); }

/* A row's result is the value before it, with NULL bytes if there was no change. */
static size_t result_size(const Query *query) {
    (void)query;
    return sizeof(Text);
}

/* The state is the last value so far. */
static void *open_history(const Scope *scope) {
    (void)scope;
    return allocate_zeroed(1, sizeof(Buffer));
}

static void close_history(void *state) {
    buffer_free(state);
    free(state);
}

static void advance(void *state, const Scope *scope, const Stretch *stretch) {
    (void)scope;
    Buffer *last = state;
    Text *changes = stretch->results;
    Text previous =
        stretch->starts_key ? value_of(stretch->rows[0]) : arena_copy(stretch->arena, buffer_text(last));
    for (size_t i = 0; i < stretch->count; i++) {
        Text value = value_of(stretch_row(stretch, i));
        changes[i] = padded_texts_equal(value, previous) ? (Text){0} : previous;
        previous = value;
    }
    last->length = 0;
    buffer_append(last, previous);
}

static void emit(const Scope *scope, const Stretch *stretch, RowWriter *out) {
    const Text *changes = stretch->results;
    bool is_rectangular = out->form->has_header || out->kind == TO_JSONL || out->kind == TO_CSV;
    for (size_t i = 0; i < stretch->count; i++) {
        pass_row(scope, ROLE_TIME, stretch->rows[i], fields_of(stretch->rows[i]), out);
        if (changes[i].bytes && changes[i].length == 0)
            row_empty_text(out);
        else if (changes[i].bytes)
            row_text(out, changes[i]);
        else if (is_rectangular)
            row_absent(out);
        row_end(out);
    }
}

static void label(const Scope *scope, OutputFormat *form) {
    (void)scope;
    output_format_add_label(form, TEXT(""), "previous");
}

const Job version_diff_job = {
    .name = "version-diff",
    .summary = "each key's rows in time order, with the earlier value at each change",
    .description = "Prints every row as typed, by key and time. Where its value differs from that of the\n"
                   "key's row before, the earlier value follows as one more field. Values are text.",
    .example = "printf 'user,date,version\\nu,2024-01-02,1.10\\nu,2024-01-01,1.9\\n' | mrtool version-diff",
    .reads = READS_ANY_TEXT,
    .roles = {.needs = {NEED_ALWAYS, NEED_ALWAYS, NEED_ALWAYS},
              .key_names = (const char *const[]){"name", "user", "用户名", NULL},
              .value_names = {(const char *const[]){"version", "游戏版本", NULL}},
              .positions = (const DefaultPositions[]){{.width = 7, .positions = {{2}, {1, 4}, {6}}}, {0}},
              .passes_rows = true},
    .label = label,
    .scan = &(const Scan){pack, result_size, open_history, advance, emit, NULL, close_history},
};
