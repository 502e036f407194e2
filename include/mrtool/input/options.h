/* ReadOptions: what the flags say of the input. Whatever is left at zero is found out, file by file. */
#ifndef MRTOOL_INPUT_OPTIONS_H
#define MRTOOL_INPUT_OPTIONS_H

#include "mrtool/base/memory.h"
#include "mrtool/value/read_number.h"
#include "mrtool/value/read_time.h"

typedef struct Format Format;

enum { SEPARATOR_BLANKS = ' ', COMMENT_NONE = '\n' };

typedef ARRAY(Text) Texts;

typedef struct {
    const char *encoding;
    const Format *format;
    const char *element;
    size_t header_lines;
    uint64_t skipped_lines;
    size_t skipped_last;
    TimeNotation time_notation;
    Texts missing; /* padded and trimmed */

    /* Names that mark a line as the header. */
    Texts usual_names, flagged_names;

    const char *layout_from; /* the inputs are splits of a file that starts as this one does */
    bool is_split;           /* the inputs may end in mid-record... */
    bool is_later_split;     /* ...and start in mid-file... */
    bool is_inner_split;     /* ...and may end there, so that their last line is no footer */

    char separator, comment, decimal_mark;
    bool ignores_quotes, has_no_header, has_skipped_last, is_ragged;
    bool skips_bad_rows, keeps_rejects;
} ReadOptions;

#endif
