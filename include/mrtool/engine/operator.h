/* Operator: what the engine's three ways to group rows have in common. Each worker has a *collector*, which
 * leaves sorted runs in the store, and later a *reducer*, which turns slices of the merged runs
 * into output. */
#ifndef MRTOOL_ENGINE_OPERATOR_H
#define MRTOOL_ENGINE_OPERATOR_H

#include "mrtool/base/pipeline.h"
#include "mrtool/engine/engine.h"
#include "mrtool/engine/sort/slice.h"

/* Where rows lie in the input. */
typedef struct {
    uint32_t file;
    uint64_t block, row;
} InputPosition;

typedef struct Collector Collector;

/* Each kind starts with this. */
struct Collector {
    void (*add_batch)(Collector *collector, const Batch *batch, InputPosition position);
    /* Adds an entry that another stage wrote. False if it is corrupt. */
    bool (*add_entry)(Collector *collector, Text key, SortEntry entry);
    void (*end_task)(Collector *collector, const Task *task); /* optional */
    void (*finish)(Collector *collector); /* hands over what is left, and frees the collector */
};

/* A reducer's view of one task. */
typedef struct {
    const Task *task;
    Slice *slice;
    void *own;     /* the worker's reducer */
    void *carried; /* one for all workers, which is for the task's ordered section */
    RowWriter *out;
} Reduction;

struct Operator {
    bool orders_ties;        /* rows that tie must keep their input order */
    bool is_parted_by_order; /* its rows have no key */

    /* These two are optional. The first makes `shared`, and the second turns what that holds into runs. */
    void *(*start)(Engine *engine);
    void (*seal)(Engine *engine);
    Collector *(*new_collector)(Engine *engine);

    /* Optional: how many more bytes than its entry it takes to work on a row. */
    size_t (*row_cost)(const Query *query, const Schema *schema);
    void *(*new_reducer)(Engine *engine, const OutputFormat *format);
    /* Passes through the task's ordered section. */
    void (*reduce)(const Reduction *reduction);
    /* Optional: makes fewer entries of a group, valid until the next call. */
    SliceGroup (*compact)(void *reducer, SliceGroup group);
    void (*free_reducer)(void *reducer);
};

/* Whether rows of this schema fit the operator. If not, the files disagree, and the run is about to fail. */
bool engine_accepts(Engine *engine, const Schema *schema);

/* Whether each task's collector takes a turn in the ordered section, which must then follow the input's
 * order. */
static inline bool collects_in_order(const Query *query) { return query->top && query->stage <= STAGE_MAP; }

/* A group's key may end in a *tag*: one more column, which an operator adds to sort several kinds of entry
 * under one key. This is the key without it. */
static inline Text untagged(Text key, size_t columns) {
    const char *end = key.bytes - 1;
    for (size_t i = 0; i < larger(columns, 1) && end < text_end(key); i++)
        end = find_either(end + 1, text_end(key), '\0', '\0');
    return text_between(key.bytes, end);
}

/* Counts a key that starts, and has it checked against the others. */
static inline void announce_key(RowWriter *out, Text key, uint64_t *key_count) {
    ++*key_count;
    row_check_key(out, key);
}

#endif
