#include "mrtool/input/layout.h"

#include <inttypes.h>

static bool is_safe_in_shell(Text word) {
    for (size_t i = 0; i < word.length; i++) {
        char byte = word.bytes[i];
        if (!is_letter(byte) && !is_digit(byte) && !strchr("-_.,:/+", byte)) return false;
    }
    return word.length > 0;
}

static void add_flag(Buffer *out, const char *flag, Text argument) {
    buffer_print(out, "%s%s", out->length ? " " : "", flag);
    if (!argument.bytes) return;
    const char *quote = is_safe_in_shell(argument) ? "" : "'";
    buffer_print(out, " %s", quote);
    for (size_t i = 0; i < argument.length; i++) {
        /* Outside the quotes, \% is a plain % to the shell and to cron, where a bare one is special. */
        if (argument.bytes[i] == '\'' || argument.bytes[i] == '%')
            buffer_print(out, "'\\%c'", argument.bytes[i]);
        else
            buffer_append_byte(out, argument.bytes[i]);
    }
    buffer_print(out, "%s", quote);
}

static void add_switch(Buffer *out, const char *flag) { add_flag(out, flag, (Text){0}); }

static void explain_shape(const Layout *layout, const Request *request, uint64_t lines_above, Buffer *out) {
    char separator = layout->dialect.separator;
    Text name = separator == '\t' ? TEXT("tab") : TEXT("blank");
    add_flag(out, "-d", is_blank(separator) ? name : (Text){&separator, 1});
    if (!layout->dialect.has_quotes) add_switch(out, "--no-quotes");
    /* --header takes one line, so of several the last is kept. */
    uint64_t titles = layout->header_lines > 1 ? layout->preamble_lines - 1 : layout->title_lines;
    uint64_t skipped = titles ? lines_above + titles : request->skipped_lines;
    if (skipped) buffer_print(out, " --skip-lines %" PRIu64, skipped);
    add_switch(out, layout->header_lines ? "--header" : "--no-header");
    if (layout->width_rule == WIDTH_FREE) add_switch(out, "--ragged");
}

static void explain_role(const Layout *layout, Role role, Buffer *out) {
    static const char *const flags[] = {"-k", "-t", "-v"};
    Buffer list = {0};
    for (size_t i = 0; i < layout->schema.counts[role]; i++) {
        const Column *column = &schema_columns(&layout->schema, role)[i];
        if (i) buffer_append_byte(&list, ',');
        if (column->index == COLUMN_OF_FILE_NAME)
            buffer_append(&list, TEXT(":file"));
        else if (layout->format == FROM_XML)
            buffer_append(&list, column->name);
        else if (layout->is_loose && role == ROLE_VALUE)
            buffer_append(&list, TEXT("all"));
        else
            buffer_print(&list, "%d", column->index + (column->index >= 0));
    }
    add_flag(out, flags[role], list.length ? buffer_text(&list) : TEXT("none"));
    buffer_free(&list);
}

void layout_explain(const Layout *layout, const Request *request, uint64_t lines_above, Buffer *out) {
    if (request->encoding) add_flag(out, "--encoding", text_of(request->encoding));
    if (!layout->schema.columns) return;
    add_flag(out, "--from", layout->format == FROM_XML ? TEXT("xml") : TEXT("text"));
    if (layout->format == FROM_XML)
        add_flag(out, "--element", layout->element);
    else
        explain_shape(layout, request, lines_above, out);
    if (request->roles->key >= NEED_IF_FOUND || layout->schema.counts[ROLE_KEY])
        explain_role(layout, ROLE_KEY, out);
    if (request->roles->time != NEED_NEVER) explain_role(layout, ROLE_TIME, out);
    explain_role(layout, ROLE_VALUE, out);
    if (layout->mark <= MARK_COMMA)
        add_flag(out, "--decimal", layout->mark == MARK_COMMA ? TEXT(",") : TEXT("."));
    if (layout->date_order)
        add_flag(out, "--date-order", layout->date_order == ORDER_DAY_FIRST ? TEXT("dmy") : TEXT("mdy"));
    for (size_t i = 0; i < request->missing_count; i++) add_flag(out, "--missing", request->missing[i]);
}
