/* Request: what a job and its flags ask of the input. Binding turns it into a layout for each file. */
#ifndef MRTOOL_PLAN_REQUEST_H
#define MRTOOL_PLAN_REQUEST_H

#include "mrtool/input/options.h"
#include "mrtool/input/schema.h"
#include "mrtool/value/column.h"

typedef enum {
    NEED_NEVER,
    NEED_ON_REQUEST, /* only if its flag is given */
    NEED_IF_FOUND,
    NEED_ALWAYS,
} Need;

/* Where the columns stand in the files of the job's Hadoop original. */
typedef struct {
    size_t width;
    int positions[ROLE_KEEP][2]; /* from 1, or from the end if negative; 0 for none */
    bool is_log;                 /* holds for wider files too, but only if most rows end in an HTTP status */
} DefaultPositions;

/* A job's columns. Lists of names end with NULL, and `positions` with a width of 0. */
typedef struct {
    Need needs[ROLE_KEEP];
    const char *const *key_names;
    const char *const *value_names[2]; /* a list for each value column that is looked for */
    const char *log_key, *log_value;   /* its columns in an access log */
    const DefaultPositions *positions;
    bool takes_several_values;
    bool takes_loose_numbers;
    bool passes_rows;   /* prints whole rows as typed */
    bool keeps_missing; /* wants rows whose values are missing too */
} Roles;

/* The columns that a flag lists, padded. `is_given` with none is "none", or for values and kept
 * ones "all". */
typedef struct {
    bool is_given;
    Texts selectors;
} Selection;

typedef struct {
    const Roles *roles;
    Reads reads;
    Selection selections[ROLE_COUNT];
    Texts conditions;
    bool needs_instants;   /* times will be subtracted */
    Text span_under_a_day; /* as typed, if there is one */
    bool passes_lines;     /* a log's lines pass through as typed */
    bool wants_flags;      /* for --explain */
    ReadOptions options;
    char *const *words; /* the job and its arguments, for a command to copy */
    size_t word_count;
} Request;

/* The usual names of times, which all jobs share. Each list ends with NULL. */
extern const char *const date_names[], *const stamp_names[], *const clock_names[];

static inline bool selects_all(const Request *request, Role role) {
    return request->selections[role].is_given && request->selections[role].selectors.count == 0;
}

/* From 1, or from the end if negative; 0 for a selector that is no position. */
int selector_position(Text selector);

/* Whether a flag's selector could have chosen a column that another run read. */
bool selector_could_be(Text selector, const SchemaColumn *column);

/* The place of the first byte that could start a condition's operator, from `from` on; else the length. */
size_t find_operator(Text selector, size_t from);

/* Lists the names that mark a header: those in the flags, and the usual ones of some job. */
void request_add_flagged_names(Request *request);
void request_add_usual_names(Request *request, const Roles *roles);

/* The provisional schema of an input that is empty. */
void request_assume_schema(const Request *request, Schema *schema, Arena *arena);

void request_free(Request *request);

#endif
