/* The spellings of a value that is not there. */
#ifndef MRTOOL_INPUT_MISSING_H
#define MRTOOL_INPUT_MISSING_H

#include "mrtool/input/request.h"

/* The usual ones, and those of --missing that are not numbers. The text is trimmed. */
bool is_missing_text(Text text, const Request *request);

/* Whether a number of --missing has this value. */
bool is_missing_number(const Decimal *number, const Request *request);

#endif
