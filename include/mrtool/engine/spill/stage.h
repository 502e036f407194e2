/* Stage lines: the engine's entries as printable ASCII, for a cluster to carry between processes.
 *
 *     ROUTE <tab> TAG : BASE64( schema, entries..., checksum )
 *
 * ROUTE is k and the key in hexadecimal, or for rows that are parted by their order v and their sort key;
 * either way routes sort as their rows do. TAG names the job, its options and the release. Every line has the
 * schema, because any of them may be all that a reducer gets.
 *
 * Lines arrive in any order. So where ties matter, an entry travels with its shard and its place in that
 * shard's output, and is read back *wrapped*: in a blob whose suffix ends with those. */
#ifndef MRTOOL_ENGINE_SPILL_STAGE_H
#define MRTOOL_ENGINE_SPILL_STAGE_H

#include "mrtool/engine/operator.h"

typedef struct {
    const Query *query;
    size_t key_columns;
    Buffer schema, route, next_route, payload;
    Text shard; /* of the line's latest entry, which the next one need not repeat */
} StageWriter;

void stage_writer_start(StageWriter *writer, const Query *query, const Schema *schema);
void stage_writer_free(StageWriter *writer);

/* `reducer` is the operator's, for compacting. */
void stage_write(StageWriter *writer, const Slice *slice, void *reducer, RowWriter *out);

/* How stage lines are read. */
Input stage_input(const ReadOptions *options);

/* NULL if entries of that schema are to be dropped. */
typedef Collector *CollectorSource(void *context, const Schema *schema);

/* Takes the place of reader_read() for a block of stage lines. */
void stage_read(const Query *query, Text lines, Report *report, CollectorSource *source, void *context);

/* Restores entries to what their map made. */
void stage_unwrap(SortEntry *entries, size_t count);

#endif
