/* KeyCheck: stops a run in which two keys would print alike. In tsv a tab is written \t, and so are a
 * backslash and a t. Of two such keys the one with the real control sorts first, so only those are kept. */
#ifndef MRTOOL_OUTPUT_KEY_CHECK_H
#define MRTOOL_OUTPUT_KEY_CHECK_H

#include "mrtool/base/buffer.h"

/* All zeros at first. */
typedef struct {
    void *tree;    /* of printed keys, for tfind() */
    Buffer prefix; /* what a key must start with to print like one of them */
    Buffer printed;
} KeyCheck;

/* Whether the check needs to see a padded key, whose columns have a NUL between each two. */
bool key_needs_check(Text key);

/* Each key comes once. Unless they come in byte order, `is_sorted` is false and none is forgotten. */
void key_check_add(KeyCheck *check, Text key, bool is_sorted);
void key_check_free(KeyCheck *check);

#endif
