/* Finding the word that a mistyped one was meant to be. */
#ifndef MRTOOL_CLI_NEAREST_H
#define MRTOOL_CLI_NEAREST_H

#include "mrtool/base/text.h"

/* All zeros but for `typed` at first. */
typedef struct {
    Text typed;
    const char *word; /* the nearest so far, or NULL if none is near */
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *word);

#endif
