/* How column names are matched. */
#ifndef MRTOOL_INPUT_DESCRIBE_NAMES_H
#define MRTOOL_INPUT_DESCRIBE_NAMES_H

#include "mrtool/input/options.h"

/* Ignoring ASCII case, blanks and punctuation. */
bool names_are_alike(Text one, Text other);

/* Whether one of `names` is that name, exactly or alike. */
bool is_named_among(Text name, const Texts *names);

#endif
