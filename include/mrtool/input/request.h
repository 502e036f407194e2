/* What a job and its flags ask of the input. Whatever is left at zero is guessed, file by file. */
#ifndef MRTOOL_INPUT_REQUEST_H
#define MRTOOL_INPUT_REQUEST_H

#include "mrtool/value/read_number.h"
#include "mrtool/value/read_time.h"

typedef enum { ROLE_KEY, ROLE_TIME, ROLE_VALUE, ROLE_COUNT } Role;

typedef enum {
    NEED_NEVER,
    NEED_ON_REQUEST, /* only if its flag is given */
    NEED_IF_FOUND,
    NEED_ALWAYS,
} Need;

typedef enum { READS_NUMBERS, READS_NUMBERS_OR_TIMES, READS_TEXT } Reads;

/* Where the columns stand in the files of the job's Hadoop original. */
typedef struct {
    size_t width;
    int positions[ROLE_COUNT][2]; /* from 1, or from the end if negative; 0 for none */
    bool is_log;                  /* holds for wider files too, but only if most rows end in an HTTP status */
} Classic;

/* A job's columns. Lists of names end with NULL, and `classics` with a width of 0. */
typedef struct {
    Need key, time;
    const char *const *key_names;
    const char *const *value_names[2]; /* a list for each value column that is looked for */
    const Classic *classics;
    Reads reads;
    bool takes_several_values;
    bool takes_loose_numbers;
    bool passes_rows;   /* prints whole rows as typed */
    bool keeps_missing; /* wants rows whose value is missing too */
} Roles;

/* One item of -k, -t or -v. */
typedef struct {
    Text text;    /* as typed */
    int position; /* 0 for a name */
} Selector;

/* `is_given` with no items is "none", or for values "all". */
typedef struct {
    bool is_given;
    const Selector *items;
    size_t count;
} Selection;

typedef enum { FROM_GUESS, FROM_TEXT, FROM_XML, FROM_STAGE_LINES } Format;
typedef enum { HEADER_GUESS, HEADER_FIRST_LINE, HEADER_NONE } HeaderChoice;

enum { SEPARATOR_BLANKS = ' ' };

typedef struct {
    const Roles *roles;
    const Roles *const *all_roles; /* of every job, ending with NULL: their names mark a header line */
    Selection selections[ROLE_COUNT];
    bool needs_instants; /* times will be subtracted */

    const char *encoding;
    const char *layout_from; /* the inputs are splits of a file that starts as this one does */
    bool is_split;           /* the inputs may end in mid-record... */
    bool is_later_split;     /* ...and start in mid-file */
    Format format;
    const char *element;
    char separator;
    bool ignores_quotes;
    HeaderChoice header;
    uint64_t skipped_lines;
    bool is_ragged;
    char decimal_mark;
    DateOrder date_order;
    const Text *missing; /* padded */
    size_t missing_count;
    bool skips_bad_rows, keeps_rejects;
} Request;

static inline bool selector_is_file(const Selector *selector) {
    return text_equal(selector->text, TEXT(":file"));
}

/* The same for every file of a run. */
static inline size_t request_value_count(const Request *request) {
    const Selection *values = &request->selections[ROLE_VALUE];
    if (values->is_given) return larger(values->count, 1);
    return request->roles->value_names[1] ? 2 : 1;
}

#endif
