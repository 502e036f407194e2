/* Finding the word that a mistyped one was meant to be. */
#ifndef MRTOOL_BASE_NEAREST_H
#define MRTOOL_BASE_NEAREST_H

#include "mrtool/base/text.h"

/* All zeros but for `typed` at first. */
typedef struct {
    Text typed;
    Text word; /* the nearest so far; NULL bytes if none is near */
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, Text offered);

#endif
