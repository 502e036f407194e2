/* The phases that describe delimited text. Each lists its readings, keeps those that the sample bears out,
 * and defers to its flags. In order: the frame, the separator, the comments, the header. */
#ifndef MRTOOL_INPUT_DESCRIBE_PHASES_H
#define MRTOOL_INPUT_DESCRIBE_PHASES_H

#include "mrtool/input/describe/types.h"

/* A text as a table of fields, without its blank lines and rules. */
SampleRows sample_split(Text text, Dialect dialect, Arena *arena);

/* The width that most rows have, among those of at least `least` fields, and how strongly they agree
 * on it. */
size_t commonest_width(SampleRows rows, size_t least, size_t *score);

typedef struct {
    SampleRows rows;
    size_t width, score;
    const char *flag; /* that chooses it */
    Dialect dialect;
    bool is_fallback;
} Separator;

enum { SEPARATOR_LIMIT = 6 };

/* Lists at least one. */
size_t find_separators(Description *description, Text text, Separator found[SEPARATOR_LIMIT]);

/* The lines that open a text with # or %, and the blank ones among them. */
Text opening_marked_lines(Text text, const ReadOptions *options);

/* Whether those are comments, given the table of the lines after them. */
bool opens_with_comments(Description *description, const Table *table, Text opening);

/* Settles the rule for comments, and takes them out of the table's rows. */
void find_comments(Description *description, Table *table);

/* The names that the comments above a table give its columns, if any. Sets the table's `fields_comment`. */
bool find_names_in_comments(Description *description, Table *table, Text comments, SampleRow *names);

typedef enum {
    HEADER_NO,
    HEADER_UNKNOWN, /* nothing speaks for or against it */
    HEADER_IN_DOUBT,
    HEADER_YES,
} HeaderVerdict;

/* Whether a line of the table's width names the columns of the rows below it. */
HeaderVerdict judge_header(Description *description, const SampleRow *line, SampleRows below, size_t width);

/* Whether a line right under the header belongs to it, as units do. */
bool continues_header(Description *description, const SampleRow *line, SampleRows below, size_t width);

bool holds_name_among(const SampleRow *line, const Texts *names);

/* Adds the readings of a table whose rows still start with its titles and header. */
void add_header_readings(Description *description, const Table *table, Text text);

/* Format.describe for delimited text. */
bool describe_delimited(Description *description, Error *error);

#endif
