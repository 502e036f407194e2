/* What a sample's columns and rows look like, for choosing among them. */
#ifndef MRTOOL_INPUT_TRAITS_H
#define MRTOOL_INPUT_TRAITS_H

#include "mrtool/input/sample.h"

static inline bool is_http_status(Text text) {
    return text.length == 3 && text.bytes[0] >= '1' && text.bytes[0] <= '5' && is_digit(text.bytes[1]) &&
           is_digit(text.bytes[2]);
}

bool most_rows_end_in_status(const Sample *sample);

/* Whether a log is one that loses its empty fields, or too short to tell. */
bool log_varies_in_width(const Sample *sample, size_t width);

/* Whether most of a column's values start like numbers and are not times. */
bool column_holds_numbers(const Sample *sample, int64_t index);
bool column_holds_dates(const Sample *sample, int64_t index);

/* Whether a column merely counts three or more rows whose times all differ. */
bool column_numbers_rows(const Sample *sample, int64_t index, int64_t time_index);

/* How many numbers a line holds between blanks, or -1 if it holds anything but those and missing values. */
int64_t count_loose_numbers(const Sample *sample, const SampleLine *line);

/* Whether the file is a bag of numbers and not a table. */
bool sample_is_loose(const Sample *sample, const Layout *layout);

#endif
