/* Layout: a job bound to one file. It says which fields to pick from each record, how to convert them, and
 * how they make the job's columns. It is a plain value that never changes, and the readers only follow it. */
#ifndef MRTOOL_INPUT_LAYOUT_H
#define MRTOOL_INPUT_LAYOUT_H

#include "mrtool/input/schema.h"
#include "mrtool/input/table.h"
#include "mrtool/value/bucket.h"

/* Which texts count as missing in a field that is not converted. */
typedef enum { MISSING_NONE, MISSING_BY_FLAG, MISSING_ANY } MissingTexts;

typedef struct {
    Text name;     /* padded; empty if the input gives none */
    int32_t index; /* from 0; from the row's end if negative; or FIELD_OF_FILE_NAME or FIELD_BY_NAME */
    Kind kind;     /* KIND_TEXT is not converted */
    TimeUnit unit;
    MissingTexts missing_texts;
    bool is_time;     /* so no number of --missing applies */
    bool is_required; /* an XML record that lacks it is skipped */
    bool has_percent, has_dotted_months;
    size_t twin; /* from 1: an earlier field that is converted just like it; or 0 */
} Field;

typedef struct {
    size_t field;
    bool has_bucket;
    TimeBucket bucket;
} Operand;

typedef enum { TEST_NONE, TEST_IS_AMONG, TEST_CONTAINS, TEST_COMPARE } Test;

/* The outcomes of a comparison that meet it. */
enum { WHEN_LESS = 1, WHEN_EQUAL = 2, WHEN_GREATER = 4 };

/* An operand, or a condition on it. */
typedef struct {
    Operand left;
    Test test;
    bool is_negated;
    const Text *texts; /* padded; what the operand is among, or contains */
    size_t text_count;
    unsigned outcomes;
    bool has_right; /* else it is compared with the constant */
    Operand right;
    Value constant;
} Term;

typedef enum {
    WIDTH_FIXED,
    WIDTH_FREE_BEFORE_STATUS, /* any width is good in a row that ends in an HTTP status */
    WIDTH_FREE,
} WidthRule;

typedef struct {
    const ReadOptions *options;
    Syntax syntax;
    const char *encoding;

    Field *fields; /* the filters' come first */
    size_t field_count, filter_field_count;
    Term *filters;
    size_t filter_count;
    Term *terms;   /* one for each column of the schema */
    Schema schema; /* has no columns if the file is to be taken as empty */

    DecimalMark mark;
    TimeNotation time_notation;
    WidthRule width_rule;
    size_t least_width;       /* a row with fewer fields lacks one that is picked */
    bool is_loose;            /* every field that no other term reads is a row's value */
    bool inspects_every_line; /* one to pass over could be mistaken for a good row */
    bool keeps_missing;       /* rows stay though they have no value */
    Text file_key;            /* what :file holds */
    Text sampled_names;       /* listed for a message */
    Text flags;               /* those that pin this layout, if they were asked for */
    Arena arena;              /* owns all of the above */
} Layout;

/* The field that holds each loose number. */
static inline size_t layout_value_field(const Layout *layout) {
    return layout->terms[schema_first(&layout->schema, ROLE_VALUE)].left.field;
}

#endif
