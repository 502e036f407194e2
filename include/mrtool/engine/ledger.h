/* Ledger: the account of the input, kept by reading the pieces' reports in order. This is where a line
 * gets its number, the earliest error ends the run, and the files' schemas become the run's. */
#ifndef MRTOOL_ENGINE_LEDGER_H
#define MRTOOL_ENGINE_LEDGER_H

#include "mrtool/input/reader.h"
#include "mrtool/input/source.h"
#include "mrtool/output/atomic_file.h"

/* All zeros but for `rejects` at first. */
typedef struct {
    AtomicFile *rejects; /* or NULL */
    Schema schema;
    Tally tally;
    Error first_bad;    /* with its file and line */
    Shown first_footer; /* the name of its file */
    Arena arena;

    /* Of the current file. */
    uint64_t lines, records, attributes_seen, other_elements;
} Ledger;

void ledger_enter(Ledger *ledger, const Source *source, const Report *report, bool is_file_end);

static inline uint64_t ledger_skipped(const Ledger *ledger) {
    return ledger->tally.bad + ledger->tally.incomplete + ledger->tally.lacking;
}

/* Says what was skipped or passed over. */
void ledger_write_notes(const Ledger *ledger, const Request *request);
void ledger_free(Ledger *ledger);

#endif
