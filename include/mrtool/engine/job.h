/* Job: all that the engine knows of one. A job sees values and cells, never a thread, file or separator.
 *
 * A *fold* keeps a state for each key and value column. States from several threads, spills or machines
 * meet by being packed into bytes and merged, so merging must give the same result in any order.
 *
 * A *scan* sees each key's rows in order, a stretch at a time, in two steps. `advance` carries whatever
 * one row means for the next, and should be brief, because a long key's stretches pass through it one
 * after another. `emit` then formats each stretch by itself, in parallel. */
#ifndef MRTOOL_ENGINE_JOB_H
#define MRTOOL_ENGINE_JOB_H

#include "mrtool/engine/item.h"
#include "mrtool/input/read/reader.h"
#include "mrtool/output/chart/chart.h"
#include "mrtool/output/row.h"
#include "mrtool/plan/request.h"
#include "mrtool/value/window.h"

/* The options that only some jobs have. */
typedef enum {
    TAKES_WINDOW = 1 << 0,
    TAKES_PRECISION = 1 << 1,
    TAKES_RANGES = 1 << 2, /* its rows have no key, and are parted by their order */
    TAKES_CARRIERS = 1 << 3,
} JobOptions;

typedef struct {
    const Span *spans;
    size_t span_count;
    bool wants_full_windows;
    int precision;
    bool is_reversed, is_unique;
    const Value *splits; /* ascending */
    size_t split_count;
    size_t part_count; /* 0 without an output folder */
} Query;

/* What is known once the input has been read. */
typedef struct {
    const Query *query;
    const Schema *schema;
    uint64_t row_count; /* for a scan */
} Scope;

typedef struct {
    size_t state_size; /* a new state is all zeros */
    /* Row i's state is at states[i] + offset. A value may be missing. */
    void (*add)(char *const *states, size_t offset, const Value *values, size_t count, Arena *arena);
    void (*pack)(const void *state, Buffer *out);
    void (*merge)(void *state, Unpacker *packed, Arena *arena);
    /* Writes the cells after the key, from the states of all the value columns. */
    void (*emit)(const Scope *scope, const void *states, RowWriter *out, Arena *arena);
} Fold;

/* Consecutive rows of one key. */
typedef struct {
    const Item *rows;
    size_t count;
    bool starts_key;
    void *results; /* result_size bytes for each row: what `advance` leaves for `emit` */
    Arena *arena;  /* for what the results point to */
} Stretch;

/* A stretch's blobs lie in many pages, so a job that reads them in turn should ask ahead. */
static inline Item stretch_row(const Stretch *stretch, size_t index) {
    enum { LOOKAHEAD = 12 };
    if (index + LOOKAHEAD < stretch->count && !item_is_inline(stretch->rows[index]))
        item_prefetch(stretch->rows[index + LOOKAHEAD]);
    return stretch->rows[index];
}

typedef struct {
    void (*pack)(const Query *query, const Batch *batch, Item *rows, Arena *arena);
    size_t (*result_size)(const Query *query);
    void *(*open)(const Scope *scope);
    void (*advance)(void *state, const Scope *scope, const Stretch *stretch);
    void (*emit)(const Scope *scope, const Stretch *stretch, RowWriter *out);
    void (*plot)(const Scope *scope, const Stretch *stretch, Chart *chart); /* optional; in order */
    void (*close)(void *state);
} Scan;

typedef struct {
    const char *name, *alias;
    const char *summary, *description, *example; /* for --help */
    JobOptions options;
    Roles roles;
    Reads reads;
    /* Adds the labels that follow those of the key, or of the row that passes through. May be NULL. */
    void (*label)(const Scope *scope, OutputFormat *form);
    const Fold *fold; /* one of these two is NULL */
    const Scan *scan;
} Job;

#endif
