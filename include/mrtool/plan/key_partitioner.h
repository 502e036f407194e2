/* Which part file a key goes to. */
#ifndef MRTOOL_PLAN_KEY_PARTITIONER_H
#define MRTOOL_PLAN_KEY_PARTITIONER_H

#include "mrtool/base/arena.h"
#include "mrtool/base/memory.h"

typedef struct {
    Text prefix;
    size_t part;
} PrefixRule;

/* All zeros puts every key in part 0. */
typedef struct {
    size_t hashed_parts;     /* 0 unless keys are placed by hash */
    ARRAY(PrefixRule) rules; /* sorted by prefix */
    size_t longest_prefix;
    Arena arena;
} KeyRules;

/* Each of these returns how many parts the rules need. A fault in them ends the run. */
size_t key_rules_read(KeyRules *keys, const char *path);
size_t key_rules_use_carriers(KeyRules *keys);

static inline bool key_rules_are_used(const KeyRules *keys) {
    return keys->hashed_parts > 1 || keys->rules.count;
}

/* The key's columns have a NUL between each two, which counts as a tab. */
size_t key_rules_place(const void *context, Text key);
void key_rules_free(KeyRules *keys);

#endif
