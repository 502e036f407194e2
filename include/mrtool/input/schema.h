/* Schema: the columns that a run reads, as far as the engine and the output need to know them.
 * Each file has one; they must agree, and the run adopts the first. */
#ifndef MRTOOL_INPUT_SCHEMA_H
#define MRTOOL_INPUT_SCHEMA_H

#include "mrtool/base/arena.h"
#include "mrtool/base/message.h"
#include "mrtool/value/value.h"

typedef enum { ROLE_KEY, ROLE_TIME, ROLE_VALUE, ROLE_KEEP, ROLE_COUNT } Role;

/* Indexes that are no place in a row. */
enum { FIELD_OF_FILE_NAME = INT32_MIN, FIELD_BY_NAME = INT32_MAX };

typedef struct {
    Text name;     /* empty if the input gives none */
    Text selector; /* as a flag chose it, or empty */
    int32_t index; /* in a row that passes through; from its end if negative */
    Kind kind;
    TimeUnit unit;
    bool has_percent;
    bool is_by_position;
} SchemaColumn;

/* How a row passes through. */
typedef enum {
    PASS_NOTHING,
    PASS_FIELDS,
    PASS_BARE,      /* it is its value and nothing else */
    PASS_LOG_LINE,  /* as one text, to which a field can be added */
    PASS_JSON_LINE, /* as one text, to which a member can be added */
} Passing;

typedef struct {
    SchemaColumn *columns; /* role by role */
    size_t counts[ROLE_COUNT];
    bool lacks_key;      /* a key was looked for in vain, so the input is taken for one series */
    bool is_provisional; /* it comes from input with no records, and yields to any other */

    Passing passing;
    Text *names; /* one for each field that passes through, perhaps empty */
    size_t width;
    bool has_header;
} Schema;

static inline size_t schema_first(const Schema *schema, Role role) {
    size_t first = 0;
    for (Role earlier = ROLE_KEY; earlier < role; earlier++) first += schema->counts[earlier];
    return first;
}

static inline size_t schema_column_count(const Schema *schema) { return schema_first(schema, ROLE_COUNT); }

static inline SchemaColumn *schema_columns(const Schema *schema, Role role) {
    return schema->columns + schema_first(schema, role);
}

void schema_copy(Schema *schema, const Schema *other, Arena *arena);

/* Folds `other` into the run's schema, copying what it keeps, or says how they disagree. */
bool schema_adopt(Schema *schema, const Schema *other, Arena *arena, Error *error);

void schema_pack(Buffer *out, const Schema *schema);

/* Names point into the packed bytes. */
void schema_unpack(Unpacker *in, Schema *schema, Arena *arena);

#endif
