/* Stage lines: the engine's records as printable ASCII, for a cluster to carry between processes.
 *
 *     ROUTE <tab> TAG : BASE64( schema, rows..., checksum )
 *
 * ROUTE is k and the key in hexadecimal, or for a job that is parted by range v and the rows' order; either
 * way routes sort as their rows do. TAG names the job and the release. Every line has the schema, because any
 * of them may be all that a reducer gets.
 *
 * Lines arrive in any order, so a scan's rows travel *wrapped*: in a blob whose tail ends with the row's
 * shard and its place in that shard's output, which order ties as the input did. */
#ifndef MRTOOL_ENGINE_STAGE_H
#define MRTOOL_ENGINE_STAGE_H

#include "mrtool/engine/collector.h"
#include "mrtool/engine/slice.h"
#include "mrtool/input/source.h"

typedef struct {
    const Plan *plan;
    Buffer tag, schema; /* what every line repeats */
    Buffer route, payload;
    Arena arena;
} StageWriter;

void stage_writer_start(StageWriter *writer, const Plan *plan, const Schema *schema);
void stage_writer_free(StageWriter *writer);

/* `rows_before` places the group in the whole output. A fold's group is its one combined item. */
void stage_write(StageWriter *writer, const SliceGroup *group, uint64_t rows_before, RowWriter *out);

Input stage_input(const ReadOptions *options);

/* Takes the place of reader_read() for a piece of stage lines. */
void stage_read(const Plan *plan, Text lines, Collector *collector, Report *report);

/* Restores rows to what their job made. */
void stage_unwrap(Item *rows, size_t count);

#endif
