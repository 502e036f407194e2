/* Column: one of a job's columns, for a batch of rows. Texts are padded and trimmed. */
#ifndef MRTOOL_VALUE_COLUMN_H
#define MRTOOL_VALUE_COLUMN_H

#include "mrtool/value/value.h"

typedef struct {
    const Text *texts;   /* as typed */
    const Value *values; /* some may be KIND_MISSING; the others of a column of text are KIND_TEXT */
} Column;

#endif
