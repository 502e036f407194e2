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

typedef struct {
    char bytes[63];
    uint8_t length; /* 0 if it is too long to be held here */
} MeanText;

/* Prints each sum / count with `precision` decimals, halves away from zero. No count is zero. Each step
 * waits on a long chain of results, so doing it for many means at once is twice as fast as row by row. */
void averages_print(const Average *averages, size_t count, int precision, MeanText *texts);

/* Any mean, by long division. Needs NUMBER_ROOM bytes. */
char *average_print_long(char *out, const Average *average, int precision);

#endif
