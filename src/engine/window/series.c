#include "mrtool/engine/window/series.h"

#include "mrtool/engine/window/frames.h"

#include <assert.h>

static const Call *call_of_cell(const Query *query, size_t cell) {
    return &query->calls.items[cell % query->calls.count];
}

/* With many frames or values fewer rows are worked on at once, so that their ranges and their part of the
 * ring stay small. */
static size_t rows_at_once(const Series *series) {
    return clamped(16 * (size_t)ROWS_AT_ONCE / series->cell_count, 1, ROWS_AT_ONCE);
}

void series_start(Series *series, const Query *query, const Schema *schema) {
    size_t value_count = schema->counts[ROLE_VALUE], frame_count = query->frames.count;
    *series =
        (Series){.query = query,
                 .codec = codec_for_windows(schema),
                 .value_count = value_count,
                 .cell_count = query_cell_count(query, value_count),
                 .unit = schema->counts[ROLE_TIME] ? schema_columns(schema, ROLE_TIME)->unit : UNIT_NONE,
                 .values = allocate_zeroed(value_count, sizeof(Value *)),
                 .texts = allocate_zeroed(value_count, sizeof(Text *)),
                 .windows = allocate_zeroed(frame_count, sizeof(RowRange))};
    series->ranges = allocate(frame_count * rows_at_once(series) * sizeof(RowRange));
    series->states = allocate(series->cell_count * sizeof(void *));
    for (size_t i = 0; i < frame_count; i++) series->is_timed |= frame_is_timed(&query->frames.items[i]);
    for (size_t i = 0; i < series->cell_count; i++)
        series->states[i] = allocate_zeroed(1, call_of_cell(query, i)->function->window_size);
}

void series_free(Series *series) {
    for (size_t i = 0; i < series->cell_count; i++) {
        const Function *function = call_of_cell(series->query, i)->function;
        if (function->free_window) function->free_window(series->states[i]);
        free(series->states[i]);
    }
    for (size_t i = 0; i < series->value_count; i++) {
        free(series->values[i]);
        free(series->texts[i]);
    }
    void *blocks[] = {series->values,  series->texts,  series->instants, series->waiting,
                      series->windows, series->ranges, series->states};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
}

static void *grown(void *ring, size_t capacity, size_t item_size) {
    return ring_grow(ring, &capacity, item_size);
}

/* No row leaves a window of all rows, so that needs none of those that it has passed. */
static uint64_t oldest_needed(const Series *series) {
    uint64_t oldest = series->done;
    for (size_t i = 0; i < series->query->frames.count; i++) {
        if (series->query->frames.items[i].unit != FRAME_ALL)
            oldest = smaller(oldest, series->windows[i].start);
    }
    return oldest;
}

static void make_room(Series *series, uint64_t end) {
    uint64_t oldest = oldest_needed(series);
    for (size_t capacity; (capacity = series->capacity) < end - oldest;
         series->capacity = larger(2 * capacity, 4)) {
        for (size_t i = 0; i < series->value_count; i++) {
            series->values[i] = grown(series->values[i], capacity, sizeof(Value));
            if (series->codec.has_text_values)
                series->texts[i] = grown(series->texts[i], capacity, sizeof(Text));
        }
        if (series->is_timed) series->instants = grown(series->instants, capacity, sizeof(Timestamp));
        if (series->query->is_centered) series->waiting = grown(series->waiting, capacity, sizeof(SortEntry));
    }
}

/* A date and a clock time together are one instant. */
HOT_INLINE void load_instant(const Series *series, SortEntry entry, Timestamp *instant) {
    OrderReader reader = order_reader(entry);
    Value time;
    codec_time(&reader, entry, 0, &time);
    *instant = time.timestamp;
    if (time.kind == KIND_NUMBER) timestamp_from_number(time.number, series->unit, instant);
    if (series->codec.time_count == 1) return;
    codec_time(&reader, entry, 1, &time);
    *instant = timestamp_join(*instant, time.timestamp);
}

HOT_FUNCTION void series_load(Series *series, uint64_t end) {
    enum { LOOKAHEAD = 12 };
    if (end <= series->loaded) return;
    make_room(series, end);
    const RowCodec codec = series->codec;
    const uint64_t first = series->loaded;
    const size_t count = end - first, mask = series->capacity - 1, ahead = series_available(series) - first;
    const SortEntry *entries = series->slice->rows.items + (first - series->first_row);
    for (size_t column = 0; column < series->value_count; column++) {
        Value *values = series->values[column];
        for (size_t i = 0; i < count; i++) {
            if (!entry_is_inline(entries[i]) && i + LOOKAHEAD < ahead) entry_prefetch(entries[i + LOOKAHEAD]);
            if (!codec.has_text_values) {
                codec_number(&codec, entries[i], column, &values[(first + i) & mask]);
                continue;
            }
            bool is_missing;
            series->texts[column][(first + i) & mask] = codec_text(&codec, entries[i], column, &is_missing);
            values[(first + i) & mask].kind = is_missing ? KIND_MISSING : KIND_TEXT;
        }
    }
    for (size_t i = 0; series->is_timed && i < count; i++)
        load_instant(series, entries[i], &series->instants[(first + i) & mask]);
    series->loaded = end;
}

void series_enter_slice(Series *series, const Slice *slice) {
    series->slice = slice;
    series->first_row = series->loaded;
    series->group = 0;
    if (!slice->continues_key) series->key_start = series->first_row;
    series->key_end = slice->ends_key
                          ? series->first_row + (slice->groups.count ? slice->groups.items[0].count : 0)
                          : UINT64_MAX;
}

/* Fills in the keys of the next rows, and which of the slice's groups they are. */
static void find_keys(const Series *series, size_t count, RowRange *keys, DoneRow *rows) {
    RowRange key = {series->key_start, series->key_end};
    uint64_t available = series_available(series), row = series->done;
    for (size_t i = 0, group = series->group; i < count; i++, row++) {
        if (UNLIKELY(row == key.end)) key = (RowRange){row, row + series->slice->groups.items[++group].count};
        keys[i] = key;
        rows[i].group = (uint32_t)group;
        rows[i].rows_after = (uint32_t)smaller(smaller(key.end, available) - row - 1, UINT32_MAX);
        rows[i].starts_key = row == key.start;
        rows[i].is_shown = !series->query->wants_full_frames;
    }
}

static void take_entries(Series *series, size_t count, DoneRow *rows, Arena *arena) {
    size_t i = 0;
    for (; i < count && series->done + i < series->first_row; i++) {
        SortEntry own = series->waiting[(series->done + i) & (series->capacity - 1)];
        rows[i].entry = entry_copy(own, arena);
        if (!entry_is_inline(own)) free(payload_address(own.payload));
    }
    for (const SortEntry *entries = series->slice->rows.items; i < count; i++)
        rows[i].entry = entries[series->done + i - series->first_row];
}

static void slide_cells(Series *series, size_t count, Result *results, Arena *arena) {
    const Query *query = series->query;
    size_t cell = 0, most = rows_at_once(series);
    for (size_t value = 0; value < series->value_count; value++) {
        for (size_t frame = 0; frame < query->frames.count; frame++) {
            for (const Call *call = query->calls.items; call < ARRAY_END(query->calls); call++, cell++) {
                Slide slide = {call,
                               &query->frames.items[frame],
                               series->values[value],
                               series->texts[value],
                               series->capacity - 1,
                               series->are_states_stale ? (RowRange){0} : series->windows[frame],
                               series->ranges + frame * most,
                               count,
                               results + cell,
                               series->cell_count,
                               arena};
                call->function->slide(series->states[cell], &slide);
            }
        }
    }
    series->are_states_stale = false;
}

static void hide_partial_windows(const Series *series, const RowRange *keys, size_t count, DoneRow *rows,
                                 Result *results) {
    const Query *query = series->query;
    for (size_t cell = 0; cell < series->cell_count; cell++) {
        size_t frame = cell / query->calls.count % query->frames.count;
        const RowRange *ranges = series->ranges + frame * rows_at_once(series);
        for (size_t i = 0; i < count; i++) {
            bool is_full =
                window_is_full(&query->frames.items[frame], query->is_centered, ranges[i], keys[i]);
            if (!is_full) results[i * series->cell_count + cell].type = RESULT_ABSENT;
            rows[i].is_shown |= is_full;
        }
    }
}

static void hide_rows_without_results(size_t width, size_t count, DoneRow *rows, const Result *results) {
    for (size_t i = 0; i < count; i++) {
        rows[i].is_shown = false;
        for (size_t cell = 0; cell < width; cell++)
            rows[i].is_shown |= results[i * width + cell].type != RESULT_ABSENT;
    }
}

/* The rows up to the last of `count` are done, and its windows are those to go on from. */
static void finish_rows(Series *series, size_t count) {
    for (size_t i = 0; i < series->query->frames.count; i++)
        series->windows[i] = series->ranges[i * rows_at_once(series) + count - 1];
    series->done += count;
}

/* Returns for how many of the next rows all the windows are known. */
static size_t find_all_windows(Series *series, const RowRange *keys, size_t count) {
    series_load(series, series->done + count);
    for (size_t i = 0; i < series->query->frames.count; i++)
        count = find_windows(series, &series->query->frames.items[i], series->windows[i], keys, count,
                             series->ranges + i * rows_at_once(series));
    return count;
}

size_t series_advance(Series *series, size_t most, DoneRow *rows, Result *results, Arena *arena) {
    const Query *query = series->query;
    size_t stride = rows_at_once(series),
           count = smaller(smaller(most, stride), series_available(series) - series->done);
    RowRange keys[ROWS_AT_ONCE];
    find_keys(series, count, keys, rows);
    size_t asked = count;
    count = find_all_windows(series, keys, asked);
    assert(count <= asked);
    if (count == 0) return 0;
    for (size_t i = 0; query->is_centered && i < query->frames.count; i++)
        series_load(series, series->ranges[i * stride + count - 1].end);
    slide_cells(series, count, results, arena);
    if (query->wants_full_frames) hide_partial_windows(series, keys, count, rows, results);
    if (query->drops_rows_without_results)
        hide_rows_without_results(series->cell_count, count, rows, results);
    take_entries(series, count, rows, arena);
    series->key_start = keys[count - 1].start;
    series->key_end = keys[count - 1].end;
    series->group = rows[count - 1].group;
    finish_rows(series, count);
    return count;
}

bool series_can_hand_over(const Series *series, const Slice *slice) {
    const Query *query = series->query;
    /* Spans of time are then found twice, which two threads do not make up for. */
    if (query->budget.threads <= (series->is_timed ? 2U : 1U)) return false;
    bool needs_earlier_rows = query->is_centered;
    for (size_t i = 0; i < query->calls.count; i++)
        needs_earlier_rows |= query->calls.items[i].function->remembers;
    for (size_t i = 0; i < query->frames.count; i++)
        needs_earlier_rows |= query->frames.items[i].unit == FRAME_ALL;
    return !needs_earlier_rows && 4 * (series->done - oldest_needed(series)) <= slice->rows.count;
}

static void copy_windows(Series *series, const Series *from) {
    series->loaded = series->done = from->done;
    series->key_start = from->key_start;
    series->are_states_stale = true;
    memcpy(series->windows, from->windows, series->query->frames.count * sizeof(RowRange));
    make_room(series, series->done);
    for (uint64_t row = oldest_needed(series); row < series->done; row++) {
        size_t place = row & (series->capacity - 1), source = row & (from->capacity - 1);
        for (size_t i = 0; i < series->value_count; i++) series->values[i][place] = from->values[i][source];
        if (series->is_timed) series->instants[place] = from->instants[source];
    }
}

/* Windows of rows need only the slice's last few. */
static void jump_near_end(Series *series) {
    const Query *query = series->query;
    uint64_t longest = 0;
    for (size_t i = 0; i < query->frames.count; i++)
        longest = larger(longest, (uint64_t)query->frames.items[i].length);
    if (longest >= series->slice->rows.count) return;
    series->loaded = series->done = series_available(series) - longest;
    for (size_t i = 0; i < query->frames.count; i++)
        series->windows[i] = (RowRange){series->done, series->done};
}

void series_hand_over(Series *series, const Slice *slice, Series *other) {
    copy_windows(other, series);
    series_enter_slice(series, slice);
    if (!series->is_timed) jump_near_end(series);
    RowRange keys[ROWS_AT_ONCE];
    for (size_t i = 0; i < ROWS_AT_ONCE; i++) keys[i] = (RowRange){series->key_start, series->key_end};
    for (size_t count; (count = smaller(rows_at_once(series), series_available(series) - series->done));)
        finish_rows(series, find_all_windows(series, keys, count));
    series->are_states_stale = true;
}

void series_leave_slice(Series *series) {
    series_load(series, series_available(series));
    for (uint64_t row = larger(series->done, series->first_row); row < series->loaded; row++) {
        SortEntry entry = series->slice->rows.items[row - series->first_row];
        size_t size = entry_is_inline(entry) ? 0 : blob_size(entry_blob(entry));
        if (size) entry.payload = (uintptr_t)memcpy(allocate(size), entry_blob(entry), size);
        series->waiting[row & (series->capacity - 1)] = entry;
    }
}
