/* Sink: takes formatted rows in order and puts them in the output file, or in its parts, each under the
 * header. One part is open at a time. */
#ifndef MRTOOL_OUTPUT_SINK_H
#define MRTOOL_OUTPUT_SINK_H

#include "mrtool/output/aligner.h"
#include "mrtool/output/atomic_file.h"
#include "mrtool/output/key_check.h"
#include "mrtool/output/row.h"

typedef struct {
    AtomicFile *output;
    size_t part_count; /* 0 if the output is one file */
    size_t started;    /* parts, the one file counting as one */
    Text header;
    bool is_table;
    Aligner aligner;
    Buffer aligned;
    KeyCheck key_check;
    uint64_t row_count;
} Sink;

/* `header` is padded, and must outlive the sink. */
void sink_start(Sink *sink, AtomicFile *output, size_t part_count, OutputKind kind, Text header);

/* Empties the writer. */
void sink_take(Sink *sink, RowWriter *writer);

/* Also writes the parts that got no rows. */
void sink_finish(Sink *sink);

#endif
