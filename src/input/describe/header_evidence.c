/* Whether one line is a header: its fields are not values of their columns, and do not come again below. */

#include "mrtool/input/describe/names.h"
#include "mrtool/input/describe/phases.h"
#include "mrtool/input/lines.h"

bool holds_name_among(const SampleRow *line, const Texts *names) {
    for (size_t i = 0; i < line->stored; i++) {
        if (is_named_among(line->fields[i], names)) return true;
    }
    return false;
}

/* What is left of a text without its digits and, if it has the marks of an address or a path, its letters. */
static uint64_t shape_of(Text text) {
    static const char marks[] = "/\\@.:";
    uint64_t found = 0, letters = 1;
    bool has_digit = false;
    for (size_t i = 0; i < text.length; i++) {
        const char *mark = memchr(marks, text.bytes[i], sizeof marks - 1);
        if (mark) found |= 1U << (mark - marks);
        has_digit |= is_digit(text.bytes[i]);
        if (!is_digit(text.bytes[i])) letters = letters * 131 + (unsigned char)text.bytes[i];
    }
    return found ? found : (letters | UINT64_C(1) << 63) * has_digit;
}

static bool comes_again(const SampleRow *line, size_t column, SampleRows below, bool by_shape) {
    Text field = line->fields[column];
    uint64_t shape = by_shape ? shape_of(field) : 0;
    for (const SampleRow *row = below.items; row < ARRAY_END(below); row++) {
        Text other = sample_field(row, (int64_t)column);
        if ((text_equal(field, other) || (shape && shape == shape_of(other))) &&
            !text_equal(line_content(row->text), line_content(line->text)))
            return true;
    }
    return false;
}

/* Or 0. */
static uint64_t year_of(Text field) {
    uint64_t year;
    return field.length == 4 && text_to_count(field, 2099, &year) && year >= 1900 ? year : 0;
}

/* A file of one column has nothing else to go by, so there any other year will do. */
static bool holds_years(SampleRows rows, size_t column, size_t width) {
    size_t years = 0;
    for (size_t i = 0; i < rows.count; i++)
        years += year_of(sample_field(&rows.items[i], (int64_t)column)) > 0;
    return width == 1 ? years > 0 : 2 * years >= rows.count && years > 0;
}

/* What a line's fields are, column by column. */
typedef struct {
    size_t typed_columns;
    size_t names;        /* no value, over numbers or times */
    size_t sure_names;   /* over enough of them, and no other text, to outweigh a value beside them */
    size_t values;       /* of their columns' kind */
    size_t near_numbers; /* over numbers or times, or over nothing */
    size_t years;        /* over numbers that are not years */
    uint64_t last_year;
    bool has_rich_value; /* one that is more than a count, and so would hardly name a column */
    bool years_skip, repeats, has_usual_name;
} Evidence;

static void weigh_value(Evidence *evidence, const SampleRow *line, size_t column, SampleRows below) {
    uint64_t year = year_of(line->fields[column]), count;
    evidence->has_rich_value |= !text_to_count(line->fields[column], 9999, &count);
    if (!year || holds_years(below, column, line->width)) {
        evidence->values++;
        return;
    }
    evidence->years_skip |=
        evidence->years++ && year != evidence->last_year + 1 && year != evidence->last_year - 1;
    evidence->last_year = year;
}

static Evidence weigh_line(Description *description, const SampleRow *line, SampleRows below, size_t width) {
    const ReadOptions *options = description->options;
    Evidence evidence = {0};
    for (size_t column = 0; column < smaller(width, line->stored); column++) {
        ColumnType type = column_type(below, (int64_t)column, options);
        Kind usual = prevailing_kind(&type), kind = kind_of_field(line->fields[column], options);
        evidence.typed_columns += is_value_kind(usual);
        if (kind == KIND_MISSING) continue;
        if (is_value_kind(kind) && (kind == usual || !is_value_kind(usual))) {
            weigh_value(&evidence, line, column, below);
        } else if (kind == KIND_INVALID || kind == KIND_NUMBER) {
            evidence.near_numbers++;
        } else {
            bool repeats = comes_again(line, column, below, false);
            evidence.names += is_value_kind(usual);
            evidence.sure_names += is_value_kind(usual) && type.counts[usual] >= 3 && type.texts == 0;
            evidence.repeats |= repeats;
            evidence.has_usual_name |=
                !repeats && is_named_among(line->fields[column], &options->usual_names);
        }
    }
    return evidence;
}

/* pandas calls columns 0, 1, 2 and so on, after an index with no name. */
static bool numbers_the_columns(const SampleRow *line, SampleRows below) {
    size_t first = line->fields[0].length == 0;
    for (size_t i = first; i < line->stored; i++) {
        uint64_t number;
        if (!text_to_count(line->fields[i], INT32_MAX, &number) || number != i - first) return false;
        if (!first && !text_holds(first_in_column(below, (int64_t)i), '.')) return false;
    }
    return below.count && line->stored >= 3 - first;
}

static HeaderVerdict judge_text_alone(const SampleRow *line, SampleRows below, Evidence evidence) {
    if (evidence.has_usual_name) return HEADER_YES;
    for (size_t column = 0; column < line->stored; column++) {
        if (line->fields[column].length && comes_again(line, column, below, true)) return HEADER_NO;
    }
    return evidence.near_numbers ? HEADER_NO : HEADER_UNKNOWN;
}

HeaderVerdict judge_header(Description *description, const SampleRow *line, SampleRows below, size_t width) {
    if (holds_name_among(line, &description->options->flagged_names)) return HEADER_YES;
    Evidence evidence = weigh_line(description, line, below, width);
    if (evidence.names && evidence.has_usual_name) return HEADER_YES;
    if (evidence.names && evidence.repeats) return HEADER_NO;
    if (evidence.names && !evidence.values) return HEADER_YES;
    if (evidence.has_rich_value) return HEADER_NO;
    if (evidence.values)
        return evidence.sure_names || numbers_the_columns(line, below) ? HEADER_IN_DOUBT : HEADER_NO;
    if (evidence.years && evidence.repeats) return HEADER_NO;
    if (evidence.years > 1 && !evidence.years_skip && !year_of(line->fields[0])) return HEADER_YES;
    if (evidence.years) return evidence.typed_columns ? HEADER_IN_DOUBT : HEADER_NO;
    if (evidence.typed_columns == 0) return judge_text_alone(line, below, evidence);
    return evidence.near_numbers && evidence.has_usual_name ? HEADER_YES : HEADER_NO;
}

bool continues_header(Description *description, const SampleRow *line, SampleRows below, size_t width) {
    if (!row_fits(line, width)) return false;
    Evidence evidence = weigh_line(description, line, below, width);
    return evidence.typed_columns >= 2 && evidence.names && !evidence.values && !evidence.years &&
           !evidence.repeats;
}
