#include "mrtool/input/table.h"

Text sample_field(const SampleRow *row, int64_t index) {
    if (index < 0) index += (int64_t)row->filled_width;
    return index >= 0 && (size_t)index < row->stored && row->fields[index].length ? row->fields[index]
                                                                                  : empty_text();
}

Text first_in_column(SampleRows rows, int64_t index) {
    for (size_t i = 0; i < rows.count; i++) {
        Text field = sample_field(&rows.items[i], index);
        if (field.length) return field;
    }
    return empty_text();
}
