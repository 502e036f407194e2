#include "mrtool/plan/labels.h"

static bool wants_header(const Plan *plan, const Schema *schema) {
    if (plan->wants_header || plan->output_kind == TO_TABLE) return true;
    if (schema->passing)
        return schema->has_header && plan->output_kind != TO_KV && schema->passing < PASS_LOG_LINE;
    return plan->output_kind == TO_CSV;
}

static void add_label(OutputFormat *format, Text call, Text frame, Text value) {
    output_format_add_label(format, TEXT(""), "%.*s%s%.*s%s%.*s", (int)call.length, call.bytes,
                            frame.length ? "_" : "", (int)frame.length, frame.bytes, value.length ? "_" : "",
                            (int)value.length, value.bytes);
}

void label_results(const Plan *plan, const Schema *schema, OutputFormat *format) {
    const Query *query = &plan->query;
    size_t value_count = schema->counts[ROLE_VALUE];
    for (size_t value = 0; value < larger(value_count, 1); value++) {
        Text name = value_count > 1 ? schema_columns(schema, ROLE_VALUE)[value].name : TEXT("");
        if (value_count > 1 && name.length == 0) name = TEXT("value");
        for (size_t frame = 0; frame < larger(query->frames.count, 1); frame++) {
            for (size_t i = 0; i < query->calls.count; i++)
                add_label(format, query->calls.items[i].name,
                          query->frames.count && !schema->passing ? query->frames.items[frame].name
                                                                  : TEXT(""),
                          name);
        }
    }
}

static void label_role(const Schema *schema, Role role, const char *usual, OutputFormat *format) {
    for (size_t i = 0; i < schema->counts[role]; i++) {
        const SchemaColumn *column = &schema_columns(schema, role)[i];
        if (role == ROLE_KEEP && column->index >= 0)
            output_format_add_label(format, column->name, "c%d", column->index + 1);
        else
            output_format_add_label(format, column->name, "%s", usual);
    }
}

void make_output_format(const Plan *plan, const Schema *schema, bool is_for_terminal, OutputFormat *format) {
    *format = (OutputFormat){.kind = TO_TSV};
    if (query_writes_stage_lines(&plan->query)) return;
    *format = (OutputFormat){.kind = plan->output_kind,
                             .is_verbatim = plan->is_verbatim,
                             .has_header = wants_header(plan, schema),
                             .key_columns = schema->passing ? 0 : schema->counts[ROLE_KEY],
                             .escapes_controls = plan->output_kind == TO_TABLE || is_for_terminal};
    for (size_t i = 0; i < schema->width; i++) {
        if (schema->passing == PASS_BARE)
            output_format_add_label(format, schema->names[i], "value");
        else
            output_format_add_label(format, schema->names[i], "c%zu", i + 1);
    }
    if (!schema->passing) label_role(schema, ROLE_KEY, "key", format);
    if (!schema->passing && plan->query.frames.count) label_role(schema, ROLE_TIME, "time", format);
    label_role(schema, ROLE_KEEP, "kept", format);
    (plan->label ? plan->label : label_results)(plan, schema, format);
}
