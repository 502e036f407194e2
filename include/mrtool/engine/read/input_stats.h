/* InputStats: the account of the input, kept by entering the blocks' reports in order. This is where a line
 * gets its number, the earliest error ends the run, and the files' schemas become the run's. */
#ifndef MRTOOL_ENGINE_READ_INPUT_STATS_H
#define MRTOOL_ENGINE_READ_INPUT_STATS_H

#include "mrtool/input/read/reader.h"
#include "mrtool/input/source.h"
#include "mrtool/output/atomic_file.h"

/* All zeros but for `rejects` at first. */
typedef struct {
    AtomicFile *rejects; /* or NULL */
    Schema schema;
    RowCounts counts;
    Error first_bad;    /* with its file and line */
    Shown first_footer; /* the name of its file */
    Arena arena;

    /* A field that is found by name must be in some record of the run. */
    uint64_t fields_seen;
    Texts unseen_messages; /* for each field; empty if it need not be */

    /* Of the current file. */
    bool is_in_file;
    RowCounts file;
    uint64_t other_elements, total_line;
} InputStats;

void input_stats_enter(InputStats *stats, const Source *source, const Report *report, bool is_last);

/* After the last file. */
void input_stats_finish(const InputStats *stats);

/* Appends a line for each thing that was skipped or passed over. */
void input_stats_print_notes(const InputStats *stats, bool puts_missing_last, Buffer *out);
void input_stats_free(InputStats *stats);

#endif
