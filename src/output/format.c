#include "mrtool/output/format.h"

#include "mrtool/output/escape.h"
#include "mrtool/output/row.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>

void output_format_add_label(OutputFormat *form, Text name, const char *format, ...) {
    char made[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made, sizeof made, format, arguments);
    va_end(arguments);
    Buffer label = {0};
    buffer_print(&label, "%.*s%s", (int)name.length, name.length ? name.bytes : "", name.length ? "" : made);
    /* A header may repeat a name, but a JSON reader would keep only one of the two values. */
    bool must_differ = name.length == 0 || form->kind == TO_JSONL;
    while (must_differ && tfind(label.bytes, &form->label_tree, compare_strings))
        buffer_print(&label, "_%zu", form->labels.count + 1);
    Text kept = arena_copy(&form->arena, buffer_text(&label));
    ARRAY_PUSH(form->labels, kept);
    if (!tsearch(kept.bytes, &form->label_tree, compare_strings)) fail_for_memory();
    buffer_free(&label);
}

static void make_json_prefixes(OutputFormat *form) {
    Buffer prefix = {0};
    form->json_prefixes = arena_allocate(&form->arena, form->labels.count * sizeof(Text));
    for (size_t i = 0; i < form->labels.count; i++, prefix.length = 0) {
        if (i == 0) buffer_append_byte(&prefix, '{');
        escape_for_json(&prefix, form->labels.items[i]);
        buffer_append_byte(&prefix, ':');
        form->json_prefixes[i] = arena_copy(&form->arena, buffer_text(&prefix));
    }
    buffer_free(&prefix);
}

void output_format_complete(OutputFormat *form, Buffer *header) {
    if (form->kind == TO_JSONL) make_json_prefixes(form);
    if (form->kind == TO_JSONL || !form->has_header) return;
    RowWriter writer;
    row_writer_start(&writer, form);
    for (size_t i = 0; i < form->labels.count; i++) row_text(&writer, form->labels.items[i]);
    row_end(&writer);
    buffer_append(header, buffer_text(&writer.bytes));
    row_writer_free(&writer);
}

void output_format_free(OutputFormat *form) {
    while (form->label_tree) tdelete(*(char **)form->label_tree, &form->label_tree, compare_strings);
    ARRAY_FREE(form->labels);
    arena_free(&form->arena);
}
