/* Average: a sum and its count. Printing one is the only place where mrtool rounds. */
#ifndef MRTOOL_VALUE_AVERAGE_H
#define MRTOOL_VALUE_AVERAGE_H

#include "mrtool/value/sum.h"

typedef struct {
    Sum sum;
    uint64_t count;
} Average;

enum {
    SIGNIFICANT_DIGITS = 15,
    PRECISION_DEFAULT = -1, /* 15 significant digits, or a whole number if that keeps more */
    PRECISION_LIMIT = 400,
};

/* Prints sum / count with `precision` decimals, halves away from zero. The count is not zero.
 * Needs NUMBER_ROOM bytes. */
char *average_print(char *out, const Average *average, int precision);

#endif
