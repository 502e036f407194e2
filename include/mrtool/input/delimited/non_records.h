/* The lines of delimited text that are no records: blank ones, comments, and the frames that psql, mysql,
 * sqlite and Markdown draw. Describing and reading both decide here, so they cannot disagree. */
#ifndef MRTOOL_INPUT_DELIMITED_NON_RECORDS_H
#define MRTOOL_INPUT_DELIMITED_NON_RECORDS_H

#include "mrtool/input/lines.h"
#include "mrtool/input/table.h"

/* SKIP_BLANK for only blanks and separators, SKIP_FRAME for a rule of dashes, else SKIP_NONE. */
SkipReason filler_reason(Text line, char separator);

/* Whether a byte can start such a line. */
static inline bool may_start_filler(char byte) { return !is_letter(byte) && !is_digit(byte) && byte != '"'; }

bool starts_with_mark(Text line, char mark);

/* `fits` says that the line has the table's width. */
bool line_is_comment(const Syntax *syntax, Text line, bool fits);

/* What follows #Fields: or #fields, or NULL bytes. */
Text fields_named_by(Text line);

/* Sets `has_rules` and `has_frame`. `separator` is the flag's, or 0. */
void find_frame(Syntax *syntax, Text sample, char separator);

/* A copy of the same length with bars between the columns, and blanks for the frame's sides. */
Text remove_frame(Text text, Arena *arena);

/* As in (2 rows), under a table with rules. */
bool line_counts_rows(const Syntax *syntax, Text line);

#endif
