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

/* Prints each sum / count with `precision` decimals, halves away from zero, and says where it put the text.
 * No count is zero, and `room` is NUMBER_ROOM bytes for each. Every step waits on a long chain of results,
 * so doing it for many means at once is twice as fast as row by row. */
void averages_print(const Average *averages, size_t count, int precision, char *room, Text *texts);

/* One of them, by long division: what the others fall back on. */
char *average_print_long(char *out, const Average *average, int precision);

#endif
