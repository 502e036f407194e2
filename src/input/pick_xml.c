#include "mrtool/input/rows.h"

void xml_start(Picker *picker, Text text) {
    const char *nul = text.length ? memchr(text.bytes, '\0', text.length) : NULL;
    picker->xml =
        (XmlScanner){.at = text.bytes, .end = nul ? nul : text_end(text), .element = picker->layout->element};
    picker->line_count = count_lines(text);
    picker->stop = nul ? STOP_AT_NUL : STOP_NONE;
    picker->stop_at = nul;
}

HOT_FUNCTION static XmlStep pick_attributes(Picker *picker, Text *fields) {
    const Column *columns = picker->layout->schema.columns;
    const size_t column_count = schema_column_count(&picker->layout->schema);
    Text name, value;
    XmlStep step;
    for (size_t i = 0; i < column_count; i++) fields[i * BATCH_ROWS].bytes = NULL;
    while ((step = xml_next_attribute(&picker->xml, &name, &value)) == XML_ATTRIBUTE) {
        for (size_t i = 0; i < column_count; i++) {
            if (padded_texts_equal(name, columns[i].name))
                fields[i * BATCH_ROWS] = xml_decoded(value, &picker->rows.arena);
        }
    }
    return step;
}

static void check_attributes(Picker *picker, size_t row) {
    const Schema *schema = &picker->layout->schema;
    for (size_t i = 0; i < schema_column_count(schema); i++) {
        Text *field = &picker->rows.fields[i * BATCH_ROWS + row];
        if (field->bytes || schema->columns[i].index == COLUMN_OF_FILE_NAME) {
            picker->attributes_seen |= attribute_bit(i);
        } else {
            *field = (Text){picker->elements[row].bytes, 0};
            rows_judge(&picker->rows, row, ROW_LACKS_ATTRIBUTE);
        }
    }
}

static void pick_element(Picker *picker, const char *open) {
    Rows *rows = &picker->rows;
    size_t row = rows->count++;
    XmlStep step = pick_attributes(picker, rows->fields + row);
    Text element = picker->elements[row] = text_between(open, picker->xml.at);
    rows->records[row] = (uint32_t)row;
    check_attributes(picker, row);
    if (step == XML_BROKEN) {
        bool has_end = text_holds(element, '>') && text_end(line_content(element))[-1] == '>';
        rows_judge(rows, row, has_end || !picker->request->is_split ? ROW_BROKEN_TAG : ROW_CUT_TAG);
    } else if (picker->request->layout_from && first_line_length(element)) {
        rows_judge(rows, row, ROW_SPANS_LINES);
    }
}

bool xml_next(Picker *picker) {
    picker->rows.count = 0;
    for (const char *open; picker->rows.count < BATCH_ROWS && (open = xml_next_record(&picker->xml));) {
        pick_element(picker, open);
        if (picker->stop && picker->xml.at == picker->xml.end)
            picker->rows.count--; /* the NUL is what broke it */
    }
    if (picker->xml.stop && !picker->stop) {
        picker->stop = picker->xml.stop;
        picker->stop_at = picker->xml.at;
    }
    return picker->rows.count > 0;
}
