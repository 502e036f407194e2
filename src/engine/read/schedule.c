#include "mrtool/engine/read/schedule.h"

/* Small files share a task, so that each does not become a run of its own. */
enum { PIECES_A_TASK = 128 };

/* More would let later files get further ahead of a long one, but each holds a report. */
enum { MOST_WAITING = 2048 };

static void take_small_files(Schedule *schedule, size_t size, Pieces *pieces) {
    const Paths *paths = schedule->paths;
    for (; schedule->next_path < paths->list.count && pieces->count < PIECES_A_TASK; schedule->next_path++) {
        uint64_t file_size = paths->sizes[schedule->next_path];
        if (file_size == 0 || file_size > size) return;
        Source *source = source_create(paths->list.items[schedule->next_path], schedule->input);
        ARRAY_PUSH(*pieces, (Piece){.source = source,
                                    .file = (uint32_t)schedule->next_path,
                                    .request = source_request_all(source, file_size)});
        size -= file_size;
    }
}

static bool may_open_next(const Schedule *schedule) {
    if (schedule->next_path == schedule->paths->list.count) return false;
    return schedule->open.count == 0 ||
           (schedule->open.count < schedule->most_open && schedule->waiting_count < MOST_WAITING &&
            compressed_extension_length(schedule->open.items[0].source->path) &&
            compressed_extension_length(schedule->paths->list.items[schedule->next_path]));
}

static void take_block(Schedule *schedule, size_t size, Pieces *pieces) {
    if (may_open_next(schedule)) {
        Source *source = source_create(schedule->paths->list.items[schedule->next_path], schedule->input);
        schedule->turn = schedule->open.count;
        ARRAY_PUSH(schedule->open, (OpenFile){source, (uint32_t)schedule->next_path++});
    }
    if (schedule->open.count == 0) return;
    if (schedule->turn >= schedule->open.count || schedule->waiting_count >= MOST_WAITING) schedule->turn = 0;
    OpenFile *open = &schedule->open.items[schedule->turn];
    BlockRequest request = source_request(open->source, size);
    ARRAY_PUSH(*pieces, (Piece){.source = open->source, .file = open->file, .request = request});
    if (request.is_last)
        memmove(open, open + 1, (--schedule->open.count - schedule->turn) * sizeof *open);
    else
        schedule->turn++;
}

bool schedule_take(Schedule *schedule, Pieces *pieces) {
    const Paths *paths = schedule->paths;
    /* A pipe is taken to hold four times what it has given so far. */
    size_t size =
        budget_block_size(schedule->budget, paths->total_size ? paths->total_size : 4 * schedule->size_taken);
    /* A decompressor stops once its pipe is full, so the others must not be left for long. */
    if (schedule->open.count > 1) size = smaller(size, MEBIBYTE);
    schedule->size_taken += size;
    if (schedule->open.count == 0) take_small_files(schedule, size, pieces);
    if (pieces->count == 0) take_block(schedule, size, pieces);
    return schedule->open.count || schedule->next_path < paths->list.count;
}

void schedule_return(Schedule *schedule, const Piece *piece, void (*enter)(void *context, Piece *piece),
                     void *context) {
    Pieces *waiting = &schedule->waiting;
    ARRAY_PUSH(*waiting, *piece);
    for (size_t kept = waiting->count - 1;; kept = 0) {
        uint32_t file = schedule->first_file;
        for (Piece *next = waiting->items + kept; next < ARRAY_END(*waiting); next++) {
            schedule->first_file += next->file == file && next->request.is_last;
            if (next->file == file)
                enter(context, next);
            else
                waiting->items[kept++] = *next;
        }
        schedule->waiting_count = waiting->count = kept;
        if (schedule->first_file == file) return;
    }
}

void schedule_free(Schedule *schedule) {
    ARRAY_FREE(schedule->open);
    ARRAY_FREE(schedule->waiting);
}
