/* Evaluating terms over a batch of converted fields: time buckets and conditions. */
#ifndef MRTOOL_INPUT_READ_TERMS_H
#define MRTOOL_INPUT_READ_TERMS_H

#include "mrtool/input/format.h"
#include "mrtool/value/column.h"

/* Flags the rows that do not meet a condition. One whose field is invalid is not left out, but found bad. */
void term_filter(Cursor *cursor, const Term *term);

/* For rows that have been validated. What is computed lies in their arena. */
Column term_evaluate(Cursor *cursor, const Term *term);

#endif
