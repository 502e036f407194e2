/* Engine: one run of a query.
 *
 *     engine_read    blocks -> reader -> the operator's collectors -> sorted runs in the store
 *     engine_write   runs -> slices -> the operator's reducers -> the sink
 *
 * Any failure ends the process. */
#ifndef MRTOOL_ENGINE_ENGINE_H
#define MRTOOL_ENGINE_ENGINE_H

#include "mrtool/base/progress.h"
#include "mrtool/engine/query.h"
#include "mrtool/engine/read/input_stats.h"
#include "mrtool/engine/spill/store.h"
#include "mrtool/input/paths.h"
#include "mrtool/output/sink.h"

typedef struct {
    const Query *query;
    Progress *progress; /* or NULL */
    Store store;
    InputStats stats;
    _Atomic uint64_t key_count; /* that were written */
    atomic_bool has_dropped_repeats;

    /* The first rows to come set the operator up for as many columns as they have. */
    pthread_mutex_t lock;
    Schema shape;
    Arena arena;
    void *shared; /* the operator's own, until its rows are sealed */
} Engine;

/* `rejects` may be NULL. The engine must not move. */
void engine_start(Engine *engine, const Query *query, AtomicFile *rejects);
void engine_read(Engine *engine, const Input *input, const Paths *paths);

/* `stats.schema` must have columns. */
void engine_write(Engine *engine, const OutputFormat *format, Sink *sink);

/* Gives up the runs, but not the stats. */
void engine_stop(Engine *engine);

/* The rows in all the runs. */
uint64_t engine_row_count(const Engine *engine);

#endif
