/* Schedule: which blocks of which files each task reads, and the way back to the input's order.
 *
 * Plain files are read one after the other. Compressed ones are read side by side, since each has only one
 * core's speed, and the reports of the later ones wait. */
#ifndef MRTOOL_ENGINE_READ_SCHEDULE_H
#define MRTOOL_ENGINE_READ_SCHEDULE_H

#include "mrtool/engine/spill/budget.h"
#include "mrtool/input/paths.h"
#include "mrtool/input/read/reader.h"
#include "mrtool/input/source.h"

/* One request for a block, and what came of it. */
typedef struct {
    Source *source; /* freed with its last request */
    uint32_t file;
    BlockRequest request;
    bool is_spare; /* it held nothing, and did not end its source */
    bool is_last;
    Report report;
} Piece;

typedef ARRAY(Piece) Pieces;

typedef struct {
    Source *source;
    uint32_t file;
} OpenFile;

/* All zeros but for the first four at first. */
typedef struct {
    const Input *input;
    const Paths *paths;
    const Budget *budget;
    size_t most_open;

    /* These belong to whoever takes. */
    size_t next_path, turn;
    ARRAY(OpenFile) open; /* in order */
    uint64_t size_taken;

    /* These belong to whoever returns. */
    uint32_t first_file; /* that is not wholly returned */
    Pieces waiting;
    _Atomic size_t waiting_count;
} Schedule;

/* Appends the pieces of one task, and returns whether more follow. */
bool schedule_take(Schedule *schedule, Pieces *pieces);

/* Gives back a piece that was read, in the order of taking. `enter` gets each in the order of the input. */
void schedule_return(Schedule *schedule, const Piece *piece, void (*enter)(void *context, Piece *piece),
                     void *context);

void schedule_free(Schedule *schedule);

#endif
