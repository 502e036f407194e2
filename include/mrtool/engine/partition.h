/* Which part file a key goes to. */
#ifndef MRTOOL_ENGINE_PARTITION_H
#define MRTOOL_ENGINE_PARTITION_H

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
} Partitioner;

/* Each of these returns how many parts the rules need. A fault in them ends the run. */
size_t partitioner_read_rules(Partitioner *partitioner, const char *path);
size_t partitioner_use_carriers(Partitioner *partitioner);

static inline bool partitioner_is_used(const Partitioner *partitioner) {
    return partitioner->hashed_parts > 1 || partitioner->rules.count;
}

/* The key's columns have a NUL between each two, which counts as a tab. */
size_t partitioner_place(const Partitioner *partitioner, Text key);
void partitioner_free(Partitioner *partitioner);

#endif
