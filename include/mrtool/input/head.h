/* The start of a source: its encoding, the lines that are skipped, and the sample that settles its layout. */
#ifndef MRTOOL_INPUT_HEAD_H
#define MRTOOL_INPUT_HEAD_H

#include "mrtool/input/source.h"

void head_open(Source *source);

/* Leaves the stream at the first record. `preamble`, if not NULL, gets what lay before that. */
void head_settle(Source *source, Buffer *preamble);

/* Ends the source, because a record has no end. */
void refuse_long_record(Source *source);

#endif
