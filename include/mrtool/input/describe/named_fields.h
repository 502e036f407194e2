/* NamedFields: builds the table of a format whose records name their own fields. Its columns are the names
 * that the sample shows, in the order in which they first come. */
#ifndef MRTOOL_INPUT_DESCRIBE_NAMED_FIELDS_H
#define MRTOOL_INPUT_DESCRIBE_NAMED_FIELDS_H

#include "mrtool/input/table.h"

/* A bound on what a freak record can make the table hold. */
enum { NAME_LIMIT = 256 };

typedef struct {
    Description *description;
    SampleRow *names;
    SampleRows rows;
    Text fields[NAME_LIMIT]; /* of the current record */
    size_t next;             /* where the next name is likely to be */
} NamedFields;

void named_fields_start(NamedFields *builder, Description *description);

/* The texts are padded, and must last as long as the description. */
void named_fields_set(NamedFields *builder, Text name, Text value);

/* Returns whether there is room for another. */
bool named_fields_end_record(NamedFields *builder);

/* Adds the table to the description. */
Table *named_fields_finish(NamedFields *builder);

#endif
