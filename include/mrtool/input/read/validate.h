/* Accounting for every row of a batch, and dropping those that are not good. */
#ifndef MRTOOL_INPUT_READ_VALIDATE_H
#define MRTOOL_INPUT_READ_VALIDATE_H

#include "mrtool/input/read/reader.h"

void validate_rows(Reader *reader);

/* Within the cursor's block, from 1. */
static inline uint64_t line_number_at(const Cursor *cursor, const char *at) {
    return 1 + count_lines(text_between(cursor->text.bytes, at));
}

#endif
