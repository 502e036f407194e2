/* --explain: the flags that pin a layout. What the sample leaves unsettled is not among them. */

#include "mrtool/plan/bind/binding.h"

#include "mrtool/output/escape.h"

#include <inttypes.h>

static void add_flag(Buffer *out, const char *flag, Text argument) {
    buffer_print(out, " %s", flag);
    append_shell_word(out, argument);
}

static void explain_shape(const Binding *binding, const Head *head, Buffer *out) {
    const Table *table = binding->table;
    const ReadOptions *options = &binding->request->options;
    Dialect dialect = binding->layout->syntax.dialect;
    Text name = dialect.separator == '\t' ? TEXT("tab") : TEXT("blank");
    add_flag(out, "-d", is_blank(dialect.separator) ? name : (Text){&dialect.separator, 1});
    if (!dialect.has_quotes) buffer_print(out, " --no-quotes");
    if (table->comment)
        add_flag(out, "--comment",
                 table->comment == COMMENT_NONE ? TEXT("none") : (Text){&table->comment, 1});
    uint64_t skipped = table->title_lines ? head->lines_above + table->title_lines : options->skipped_lines;
    if (skipped) buffer_print(out, " --skip-lines %" PRIu64, skipped);
    if (table->header_lines > 1)
        buffer_print(out, " --header-lines %zu", table->header_lines);
    else
        buffer_print(out, table->header_lines || table->names.count ? " --header" : " --no-header");
    if (binding->layout->width_rule == WIDTH_FREE) buffer_print(out, " --ragged");
}

static void explain_role(const Binding *binding, Role role, Buffer *out) {
    static const char *const flags[] = {"-k", "-t", "-v"};
    const Choices *choices = &binding->choices[role];
    const Layout *layout = binding->layout;
    Buffer list = {0};
    for (size_t i = 0; i < choices->count; i++) {
        const Choice *choice = &choices->items[i];
        int32_t index =
            layout->fields[layout->terms[schema_first(&layout->schema, role) + i].left.field].index;
        if (list.length) buffer_append_byte(&list, ',');
        if (layout->is_loose && role == ROLE_VALUE)
            buffer_append(&list, TEXT("all"));
        else if (!is_plain(choice) || index == FIELD_OF_FILE_NAME)
            buffer_append(&list, choice->selector);
        else if (layout->syntax.format != &delimited_format && choice->left.name.length)
            buffer_append(&list, choice->left.name);
        else
            buffer_print(&list, "%d", index + (index >= 0));
        if (choice->term.test != TEST_IS_AMONG || i + 1 == choices->count) continue;
        add_flag(out, flags[role], buffer_text(&list));
        list.length = 0;
    }
    add_flag(out, flags[role], list.length ? buffer_text(&list) : TEXT("none"));
    buffer_free(&list);
}

static void explain_notation(const Layout *layout, Buffer *out) {
    static const char *const orders[] = {[ORDER_DAY_FIRST] = "dmy",
                                         [ORDER_MONTH_FIRST] = "mdy",
                                         [ORDER_YEAR_FIRST] = "ymd",
                                         [ORDER_YEAR_IN_DOUBT] = NULL};
    TimeNotation notation = layout->time_notation;
    if (layout->mark <= MARK_COMMA)
        buffer_print(out, " --decimal %c", layout->mark == MARK_COMMA ? ',' : '.');
    if (orders[notation.order]) buffer_print(out, " --date-order %s", orders[notation.order]);
    if (notation.first_year) buffer_print(out, " --first-year %u", notation.first_year);
    for (size_t i = 0; i < layout->options->missing.count; i++)
        add_flag(out, "--missing", layout->options->missing.items[i]);
}

void explain_layout(const Binding *binding, const Head *head, Buffer *out) {
    const Request *request = binding->request;
    const Syntax *syntax = &binding->layout->syntax;
    if (head->encoding) add_flag(out, "--encoding", text_of(head->encoding));
    add_flag(out, "--from", text_of(syntax->format->name));
    if (syntax->element.length) add_flag(out, "--element", syntax->element);
    if (syntax->format == &delimited_format)
        explain_shape(binding, head, out);
    else if (request->options.skipped_lines)
        buffer_print(out, " --skip-lines %" PRIu64, request->options.skipped_lines);
    if (request->options.has_skipped_last)
        buffer_print(out, " --skip-last %zu", request->options.skipped_last);
    for (Role role = ROLE_KEY; role < ROLE_KEEP; role++) {
        if (request->roles->needs[role] >= NEED_IF_FOUND || binding->choices[role].count)
            explain_role(binding, role, out);
    }
    for (size_t i = 0; i < request->conditions.count; i++)
        add_flag(out, "--where", request->conditions.items[i]);
    explain_notation(binding->layout, out);
}
