/* Query: what the engine is to do with the rows that it reads. */
#ifndef MRTOOL_ENGINE_QUERY_H
#define MRTOOL_ENGINE_QUERY_H

#include "mrtool/engine/spill/budget.h"
#include "mrtool/functions/function.h"
#include "mrtool/input/schema.h"

typedef struct Operator Operator;

/* A row for each key: its calls, value by value. */
extern const Operator aggregate_operator;
/* Every row as it was typed, in the order of its value. */
extern const Operator sort_operator;
/* Every row, by key and time, with its calls over moving windows: value by value, and frame by frame. */
extern const Operator window_operator;

typedef enum { STAGE_WHOLE, STAGE_MAP, STAGE_COMBINE, STAGE_REDUCE } Stage;

/* These three are unused while their functions are NULL. */

typedef struct {
    const void *context;
    /* The key's columns have a NUL between each two. */
    size_t (*place)(const void *context, Text key);
} KeyPartitioner;

typedef struct {
    const void *context;
    /* The part of the sorted row with `rank` of `count` rows before it. It does not fall from row to row. */
    size_t (*place)(const void *context, const Value *value, uint64_t rank, uint64_t count);
} RangePartitioner;

/* One row of a window operator. */
typedef struct {
    Text key;
    bool starts_key;
    const Value *times, *values;
    const Result *results;
} ObservedRow;

typedef struct {
    void *context;
    /* Gets the rows in order, until it returns false. */
    bool (*observe)(void *context, const ObservedRow *row);
} RowObserver;

typedef struct {
    const Operator *operation;
    ARRAY(Call) calls;
    RowFunction *row_function; /* optional */
    int precision;
    bool has_row_for_no_input; /* if there is no key */

    ARRAY(Frame) frames;
    bool is_centered, wants_full_frames;
    bool drops_rows_without_results;
    uint64_t last; /* rows of each key; 0 for all */

    bool is_reversed, is_unique;
    uint64_t top; /* rows; 0 for all */

    KeyPartitioner key_partitioner;
    RangePartitioner range_partitioner;
    RowObserver observer;

    Stage stage;
    Text shard;     /* a map's place in the whole input: padded bytes that sort in its order */
    Text stage_tag; /* the same in all the stages of a run, and in no others */

    Budget budget;
    const char *temporary_folder;
} Query;

static inline bool query_writes_stage_lines(const Query *query) {
    return query->stage == STAGE_MAP || query->stage == STAGE_COMBINE;
}

/* The results in a row. */
static inline size_t query_cell_count(const Query *query, size_t value_count) {
    return value_count * larger(query->frames.count, 1) * query->calls.count + (query->row_function != NULL);
}

Consumers query_consumers(const Query *query);

#endif
