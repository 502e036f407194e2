#include "mrtool/engine/spill/store.h"

#include "mrtool/base/files.h"
#include "mrtool/base/message.h"
#include "mrtool/base/pipeline.h"
#include "mrtool/base/system.h"

#include <errno.h>
#include <unistd.h>

void store_start(Store *store, const Budget *budget, const char *folder) {
    *store = (Store){.budget = budget, .folder = folder, .lock = PTHREAD_MUTEX_INITIALIZER};
}

static _Noreturn void fail_to_spill(const Store *store, const char *verb) {
    const char *cause = strerror(errno);
    fail(STATUS_FAILED,
         "cannot %s a temporary file in %s: %s (--temp-dir chooses another folder, and a higher --memory "
         "needs less of it)",
         verb, shown_name(store->folder).string, cause);
}

static bool take_arena(const Task *task) {
    return task->ticket + 1 < ((const Store *)task->context)->arenas.count;
}
static void free_arena(const Task *task) {
    arena_free(&((Store *)task->context)->arenas.items[task->ticket]);
}

/* Giving memory back takes long enough to be worth sharing out. */
static void free_in_parallel(Store *store) {
    size_t threads = smaller(store->budget->threads, store->arenas.count);
    if (store->resident_size > 16 * MEBIBYTE && threads > 1)
        pipeline_run(&(Pipeline){
            .context = store, .workers = threads, .slots = threads, .take = take_arena, .work = free_arena});
}

void store_free(Store *store) {
    free_in_parallel(store);
    for (size_t i = 0; i < store->runs.count; i++) ARRAY_FREE(store->runs.items[i].extents);
    for (size_t i = 0; i < store->arenas.count; i++) arena_free(&store->arenas.items[i]);
    ARRAY_FREE(store->runs);
    ARRAY_FREE(store->arenas);
    for (size_t i = 0; i < smaller(store->spilling_writers, SPILL_FILE_LIMIT); i++) {
        if (close(store->files[i].descriptor) != 0) fail_to_spill(store, "close");
    }
    pthread_mutex_destroy(&store->lock);
}

void store_add(Store *store, Run *run) {
    pthread_mutex_lock(&store->lock);
    if (run->row_count) ARRAY_PUSH(store->runs, *run);
    pthread_mutex_unlock(&store->lock);
    *run = (Run){0};
}

static int compare_runs(const void *left, const void *right) {
    Uint128 one = ((const Run *)left)->number, other = ((const Run *)right)->number;
    return (one > other) - (one < other);
}

void store_order_runs(Store *store) {
    if (store->runs.count) qsort(store->runs.items, store->runs.count, sizeof(Run), compare_runs);
}

static bool is_followed_by(const Extent *extent, const Extent *next) {
    return extent->memory ? extent->memory + extent->size == next->memory
                          : !next->memory && extent->descriptor == next->descriptor &&
                                extent->offset + extent->size == next->offset;
}

static void add_extent(Run *run, Extent extent) {
    ARRAY_RESERVE(run->extents, run->extents.count + 1);
    Extent *next = run->extents.items + run->extents.count;
    if (run->extents.count && is_followed_by(next - 1, &extent))
        next[-1].size += extent.size;
    else
        run->extents.items[run->extents.count++] = extent;
    run->size += extent.size;
}

void run_append(Run *run, Run *later) {
    for (size_t i = 0; i < later->extents.count; i++) add_extent(run, later->extents.items[i]);
    run->row_count += later->row_count;
    run->largest_page = larger(run->largest_page, later->largest_page);
    ARRAY_FREE(later->extents);
    *later = (Run){0};
}

static SpillFile *assign_file(Store *store) {
    SpillFile *file = &store->files[store->spilling_writers % SPILL_FILE_LIMIT];
    if (store->spilling_writers++ >= SPILL_FILE_LIMIT) return file;
    file->descriptor = open_unnamed_file(store->folder);
    if (file->descriptor < 0) fail_to_spill(store, "create");
    return file;
}

static void spill_outgoing(RunWriter *writer) {
    Store *store = writer->store;
    Text pages = buffer_text(&writer->outgoing);
    if (pages.length == 0) return;
    pthread_mutex_lock(&store->lock);
    if (!writer->file) writer->file = assign_file(store);
    Extent extent = {NULL, writer->file->descriptor, writer->file->size, pages.length};
    writer->file->size += pages.length;
    store->spilled_size += pages.length;
    pthread_mutex_unlock(&store->lock);
    if (!write_fully_at(extent.descriptor, pages, extent.offset)) fail_to_spill(store, "write");
    add_extent(&writer->run, extent);
    writer->outgoing.length = 0;
}

/* The count only rises, so once a page has been spilled all later ones are. */
static void end_page(RunWriter *writer) {
    size_t size = draft_size(&writer->draft);
    writer->run.largest_page = larger(writer->run.largest_page, draft_full_size(&writer->draft));
    if (atomic_fetch_add(&writer->store->resident_size, size) + size <=
        writer->store->budget->resident_memory) {
        char *page = arena_allocate(&writer->arena, size);
        draft_move_to(&writer->draft, page);
        add_extent(&writer->run, (Extent){.memory = page, .size = size});
        return;
    }
    draft_move_to(&writer->draft, buffer_room(&writer->outgoing, size));
    writer->outgoing.length += size;
    if (writer->outgoing.length >= writer->store->budget->output_size / 2) spill_outgoing(writer);
}

/* If the pages of all runs ended at about the same rows, a merge would get them in bursts. */
static size_t next_page_size(const RunWriter *writer) {
    size_t size = writer->store->budget->page_size;
    return writer->run.largest_page
               ? size
               : (size_t)(mix_words(writer->runs_written + (uintptr_t)writer, 0x9e3779b97f4a7c15U) >> 48) *
                         size >>
                     16;
}

void run_writer_add(RunWriter *writer, uint32_t part, Text key, const SortEntry *rows, size_t count) {
    writer->run.row_count += count;
    while (count) {
        size_t size = next_page_size(writer), added = draft_add(&writer->draft, size, part, key, rows, count);
        rows += added;
        count -= added;
        if (count || draft_full_size(&writer->draft) >= size) end_page(writer);
    }
}

void run_writer_end(RunWriter *writer) {
    if (writer->draft.rows.count) end_page(writer);
    spill_outgoing(writer);
    writer->runs_written++;
    /* What one long record took is not kept for the short ones. */
    if (writer->draft.heap.capacity > MEBIBYTE) draft_free(&writer->draft);
    if (writer->outgoing.capacity > 2 * writer->store->budget->output_size + MEBIBYTE)
        buffer_free(&writer->outgoing);
}

void run_writer_free(RunWriter *writer) {
    pthread_mutex_lock(&writer->store->lock);
    if (writer->arena.claimed) ARRAY_PUSH(writer->store->arenas, writer->arena);
    pthread_mutex_unlock(&writer->store->lock);
    draft_free(&writer->draft);
    buffer_free(&writer->outgoing);
}

static void read_spilled(const Store *store, int descriptor, void *bytes, size_t size, uint64_t offset) {
    size_t count = 0;
    errno = EIO; /* for a file that ends too soon */
    if (!read_fully_at(descriptor, bytes, size, offset, &count) || count < size) fail_to_spill(store, "read");
}

static Page *read_page(const Store *store, int descriptor, uint64_t offset) {
    uint32_t size;
    read_spilled(store, descriptor, &size, sizeof size, offset);
    char *block = allocate(PADDING + size + PADDING);
    Page *page = (Page *)(void *)(block + PADDING);
    read_spilled(store, descriptor, page, size, offset);
    page->holders = 1;
    return page;
}

Page *run_reader_next(RunReader *reader, const Store *store) {
    if (reader->extent == reader->run->extents.count) return NULL;
    const Extent *extent = &reader->run->extents.items[reader->extent];
    Page *page = extent->memory ? (Page *)(void *)(extent->memory + reader->offset)
                                : read_page(store, extent->descriptor, extent->offset + reader->offset);
    reader->offset += page->size;
    if (reader->offset == extent->size) *reader = (RunReader){reader->run, reader->extent + 1, 0};
    return page;
}

void page_hold(Page *page) {
    if (page->holders) page->holders++;
}

void page_release(Page *page) {
    if (page->holders && --page->holders == 0) free((char *)page - PADDING);
}
