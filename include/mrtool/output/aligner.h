/* Aligner: lines up rows of tab-separated, escaped cells. The first rows are held back to set the widths. */
#ifndef MRTOOL_OUTPUT_ALIGNER_H
#define MRTOOL_OUTPUT_ALIGNER_H

#include "mrtool/base/buffer.h"
#include "mrtool/base/memory.h"

#include <locale.h>

typedef struct {
    size_t width;
    bool holds_text; /* else it is numbers, which align right */
} AlignedColumn;

typedef struct {
    ARRAY(AlignedColumn) columns;
    Buffer held;
    size_t held_rows;
    bool is_measured;
    locale_t utf8; /* widths must not depend on the caller's locale */
} Aligner;

void aligner_start(Aligner *aligner);
void aligner_free(Aligner *aligner);

/* Takes whole padded lines, the first ever being the header, and appends those that are ready. */
void aligner_add(Aligner *aligner, Text lines, Buffer *out);

/* Appends what is still held, and starts a new table. */
void aligner_end(Aligner *aligner, Buffer *out);

#endif
