/* The spellings of a value that is not there. */
#ifndef MRTOOL_INPUT_MISSING_H
#define MRTOOL_INPUT_MISSING_H

#include "mrtool/input/options.h"

bool is_missing_word(Text text);

/* An empty text, NA, null and so on. */
static inline bool is_usual_missing_text(Text text) {
    return text.length == 0 || (text.length <= 4 && !is_digit(text.bytes[0]) && is_missing_word(text));
}

/* The usual ones, and those of --missing that are not numbers. The text is trimmed. */
bool is_missing_text(Text text, const ReadOptions *options);

/* Whether a number of --missing has this value. */
bool is_missing_number(const Decimal *number, const ReadOptions *options);

/* Whether a padded text is one of --missing, or a number of the same value. */
bool is_missing_by_flag(Text text, DecimalMark mark, const ReadOptions *options);

#endif
