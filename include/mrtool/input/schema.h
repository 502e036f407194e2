/* Schema: the columns that a run reads, as far as jobs and output need to know them.
 * Each file has one; they must agree, and the run adopts the first. */
#ifndef MRTOOL_INPUT_SCHEMA_H
#define MRTOOL_INPUT_SCHEMA_H

#include "mrtool/base/arena.h"
#include "mrtool/base/message.h"
#include "mrtool/input/request.h"

enum { COLUMN_OF_FILE_NAME = INT32_MIN };

typedef struct {
    int32_t index; /* from 0; from the row's end if negative; or COLUMN_OF_FILE_NAME */
    Kind kind;
    Text name; /* empty if the input gives none; in XML, the attribute */
} Column;

typedef struct {
    Column *columns; /* keys, then times, then values */
    size_t counts[ROLE_COUNT];
    bool lacks_key;      /* a key was looked for in vain, so the input is taken for one series */
    bool is_provisional; /* it comes from input with no records, and yields to any other */

    /* Rows that pass through. */
    Text *names; /* one for each of their fields, perhaps empty */
    size_t width;
    bool has_header;
    bool is_bare; /* a row is its value and nothing else */
} Schema;

static inline size_t schema_first(const Schema *schema, Role role) {
    return (role > ROLE_KEY ? schema->counts[ROLE_KEY] : 0) +
           (role > ROLE_TIME ? schema->counts[ROLE_TIME] : 0);
}

static inline size_t schema_column_count(const Schema *schema) {
    return schema_first(schema, ROLE_VALUE) + schema->counts[ROLE_VALUE];
}

static inline Column *schema_columns(const Schema *schema, Role role) {
    return schema->columns + schema_first(schema, role);
}

/* The provisional schema of an input that is empty. */
void schema_assume(Schema *schema, const Request *request, Arena *arena);

/* Folds `other` into the run's schema, copying what it keeps, or says how they disagree. */
bool schema_adopt(Schema *schema, const Schema *other, Arena *arena, Error *error);

void schema_pack(Buffer *out, const Schema *schema);

/* Names point into the packed bytes. */
void schema_unpack(Unpacker *in, Schema *schema, Arena *arena);

#endif
