/* A random table, saved in a random mix of the ways in which people's files differ. */
#ifndef MRTOOL_TESTS_SUPPORT_DRESS_H
#define MRTOOL_TESTS_SUPPORT_DRESS_H

#include "support.h"

#include "mrtool/input/stats.h"

typedef struct {
    Buffer text;
    Buffer rows;      /* each as key, ISO date and plain number, with a blank after each */
    RowCounts counts; /* lines, records and comments */
    int positions[3]; /* of the key, the date and the value */
    bool has_total;
} DressedTable;

void dress_table(DressedTable *table, Random *random);
void dressed_table_free(DressedTable *table);

#endif
