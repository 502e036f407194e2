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
    char separator;
    char comment;
    bool ignores_quotes;
    size_t header_lines;
    bool has_no_header;
    uint64_t skipped_lines;
    bool has_skipped_last;
    size_t skipped_last;
    bool is_ragged;
    char decimal_mark;
    TimeNotation time_notation;
    Texts missing; /* padded and trimmed */
    bool skips_bad_rows, keeps_rejects;

    /* Names that mark a line as the header. */
    Texts usual_names, flagged_names;

    const char *layout_from; /* the inputs are splits of a file that starts as this one does */
    bool is_split;           /* the inputs may end in mid-record... */
    bool is_later_split;     /* ...and start in mid-file */
} ReadOptions;

#endif
