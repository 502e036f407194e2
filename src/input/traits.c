#include "mrtool/input/traits.h"

#include "mrtool/input/lines.h"
#include "mrtool/input/missing.h"

bool most_rows_end_in_status(const Sample *sample) {
    size_t count = 0;
    for (size_t i = 0; i < sample->rows.count; i++)
        count += is_http_status(sample_field(&sample->rows.items[i], -1));
    return 2 * count > sample->rows.count;
}

bool log_varies_in_width(const Sample *sample, size_t width) {
    size_t odd_rows = 0;
    for (size_t i = 0; i < sample->rows.count; i++) {
        const SampleLine *row = &sample->rows.items[i];
        odd_rows += row->filled_width != width && is_http_status(sample_field(row, -1));
    }
    return sample->rows.count < 10 || odd_rows > 1;
}

static bool most_values(const Sample *sample, int64_t index, bool (*are)(Text)) {
    size_t present = 0, such = 0;
    for (size_t i = 0; i < sample->rows.count; i++) {
        Text field = sample_field(&sample->rows.items[i], index);
        if (is_missing_text(field, sample->request)) continue;
        present++;
        such += are(field);
    }
    return 2 * such > present;
}

static bool is_numeric(Text field) {
    return starts_like_number(field) && time_kind_of(field) == KIND_INVALID;
}
static bool is_date(Text field) { return time_kind_of(field) == KIND_DATE; }

bool column_holds_numbers(const Sample *sample, int64_t index) {
    return most_values(sample, index, is_numeric);
}
bool column_holds_dates(const Sample *sample, int64_t index) { return most_values(sample, index, is_date); }

bool column_numbers_rows(const Sample *sample, int64_t index, int64_t time_index) {
    const SampleLine *rows = sample->rows.items;
    uint64_t previous = 0, number;
    for (size_t i = 0; i < sample->rows.count; i++, previous = number) {
        if (!text_to_count(sample_field(&rows[i], index), INT64_MAX, &number) ||
            (i && number != previous + 1))
            return false;
    }
    for (size_t i = 0; i < sample->rows.count; i++) {
        Text time = sample_field(&rows[i], time_index);
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (text_equal(time, sample_field(&rows[earlier], time_index))) return false;
        }
    }
    return sample->rows.count >= 3;
}

int64_t count_loose_numbers(const Sample *sample, const SampleLine *line) {
    int64_t count = 0;
    for (size_t i = 0; i < line->stored; i++) {
        for (Text words = line->fields[i]; words.length;) {
            Text word = text_split(&words, ' ');
            if (is_spelled_as_number(word))
                count++;
            else if (!is_missing_text(word, sample->request))
                return -1;
        }
    }
    return count;
}

static bool is_rectangular(const SampleLines *rows) {
    for (size_t i = 1; i < rows->count; i++) {
        if (rows->items[i].width != rows->items[0].width) return false;
    }
    return rows->count > 1;
}

bool sample_is_loose(const Sample *sample, const Layout *layout) {
    if (layout->format == FROM_XML) return false;
    if (layout->width == 1) return true;
    char separator = layout->dialect.separator;
    if (sample->header.count || !is_blank(separator) || (separator == '\t' && is_rectangular(&sample->rows)))
        return false;
    return sample->rows.count && count_loose_numbers(sample, &sample->rows.items[0]) >= 0;
}
