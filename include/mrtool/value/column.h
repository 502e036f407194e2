/* Column: one of a job's columns, for a batch of rows. Texts are padded and trimmed. */
#ifndef MRTOOL_VALUE_COLUMN_H
#define MRTOOL_VALUE_COLUMN_H

#include "mrtool/value/value.h"

/* What a column's values must be, from the least demand to the greatest. */
typedef enum {
    READS_ANY_TEXT, /* of which only those of --missing are missing */
    READS_TEXT,
    READS_NUMBERS_OR_TIMES,
    READS_NUMBERS,
} Reads;

typedef struct {
    const Text *texts;   /* as typed */
    const Value *values; /* some may be KIND_MISSING; the others of a column of text are KIND_TEXT */
} Column;

#endif
