/* Column names: how they are matched, and the usual ones for times, which all jobs share. */
#ifndef MRTOOL_INPUT_NAMES_H
#define MRTOOL_INPUT_NAMES_H

#include "mrtool/input/sample.h"

/* Each list ends with NULL. */
extern const char *const date_names[], *const stamp_names[], *const clock_names[];

/* Ignoring ASCII case, blanks and punctuation. */
bool names_are_alike(Text one, Text other);

bool is_usual_name(Text name, const Request *request);
bool is_name_given_by_flag(Text name, const Request *request);

typedef struct {
    size_t count; /* columns that fit, but at most two */
    size_t indexes[2];
    Text name; /* as the header spells the first */
} NameMatch;

/* Columns named exactly so, else those named alike. `taken`, if not NULL, flags columns to leave out. */
NameMatch find_name(const SampleLines *header, size_t width, Text name, const bool *taken);

/* The first name that the header has for a column, or empty. */
Text column_name(const SampleLines *header, int64_t index);

/* Appends the file's columns, with a value of each, to a message. */
void list_columns(const Sample *sample, size_t width, Error *error);

#endif
