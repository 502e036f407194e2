#include "mrtool/engine/aggregate/group_collector.h"

#include "mrtool/engine/aggregate/sequence_counts.h"
#include "mrtool/engine/sort/repeats.h"
#include "mrtool/engine/sort/row_codec.h"

_Static_assert((size_t)BATCH_ROWS <= (size_t)KEYS_AT_ONCE, "a batch's keys are found at once");

typedef struct {
    StateLayout layout, no_state;
    HashAggregate states, distinct;
} Groups;

typedef struct {
    Collector collector;
    Engine *engine;
    const StateLayout *layout;
    LocalAggregate states, distinct;
    Sorter sorted;
    RepeatFilter repeats;
    char first_tag[TAG_SIZE]; /* the sorter adds it once for each key, so the first value's rows go without */
    uint64_t sorted_rows;
    bool owes_counts; /* the sorter's rows are not yet counted in the states */
    Arena scratch;    /* for one batch's tagged keys and positions */
    Value present[BATCH_ROWS];
} GroupCollector;

void *groups_start(Engine *engine) {
    Groups *groups = allocate_zeroed(1, sizeof *groups);
    state_layout_make(&groups->layout, engine->query, aggregated_values(&engine->shape));
    hash_aggregate_start(&groups->states, engine, &groups->layout);
    hash_aggregate_start(&groups->distinct, engine, &groups->no_state);
    return groups;
}

void groups_seal(Engine *engine) {
    Groups *groups = engine->shared;
    seal_distinct_texts(&groups->distinct, &groups->states);
    hash_aggregate_seal(&groups->states, NULL, NULL);
    state_layout_free(&groups->layout);
    free(groups);
}

static void write_positions(GroupCollector *self, const Batch *batch, InputPosition position,
                            Text *positions) {
    size_t time_count = batch->schema->counts[ROLE_TIME];
    const Text shard = self->engine->query->shard;
    const uint64_t block = (uint64_t)position.file << 40 | position.block;
    const size_t room = time_count * SORT_KEY_ROOM + shard.length + 2 * sizeof block;
    char *out = arena_allocate(&self->scratch, batch->count * room);
    for (size_t row = 0; row < batch->count; row++, out += 2 * sizeof block) {
        const char *start = out;
        for (size_t i = 0; i < time_count; i++)
            out = sort_key_write(out, &batch->times[i].values[row], false);
        out = copy_by_vectors(out, shard);
        store_big_endian(out, block);
        store_big_endian(out + sizeof block, position.row + row);
        positions[row] = text_between(start, out + 2 * sizeof block);
    }
}

static void accumulate(GroupCollector *self, const Batch *batch, const Text *positions) {
    const StateLayout *layout = self->layout;
    size_t most = batch->keys ? local_aggregate_batch_size(&self->states) : BATCH_ROWS;
    for (size_t first = 0, count; (count = smaller(batch->count - first, most)); first += count) {
        char *states[BATCH_ROWS];
        local_aggregate_find(&self->states, batch->keys ? batch->keys + first : (Text[]){empty_text()},
                             batch->keys ? count : 1, states);
        for (size_t i = 1; !batch->keys && i < count; i++) states[i] = states[0];
        for (size_t i = 0; i < layout->slots.count; i++) {
            const StateSlot *slot = &layout->slots.items[i];
            if (!slot->accumulator->add) continue;
            Column column = {NULL, self->present};
            if (batch->schema->counts[ROLE_VALUE])
                column = (Column){batch->values[slot->value].texts + first,
                                  batch->values[slot->value].values + first};
            slot->accumulator->add(&(Addition){states, slot->offset, count, !batch->keys, column,
                                               positions + first, &self->states.arena});
        }
    }
}

/* A key with no value at all is in no sequence, but has a row in the result. */
static void add_keys_of_missing(GroupCollector *self, const Batch *batch) {
    for (size_t row = 0, count = batch->count; row < count; row++) {
        char *ignored;
        if (UNLIKELY(batch->values->values[row].kind == KIND_MISSING))
            local_aggregate_find(&self->states, batch->keys ? batch->keys + row : (Text[]){empty_text()}, 1,
                                 &ignored);
    }
}

/* The tagged keys of the rows whose value is present. Returns how many there are. */
HOT_INLINE size_t tag_keys(GroupCollector *self, const Batch *batch, size_t value, SequenceKind kind,
                           Text *keys) {
    const Column column = batch->values[value];
    size_t room = 32, count = 0;
    for (size_t row = 0; row < batch->count; row++)
        room += (batch->keys ? batch->keys[row].length : 0) + TAG_SIZE +
                (kind == SEQUENCE_DISTINCT ? column.texts[row].length : 0);
    char tag[TAG_SIZE + 1] = {0}, *out = arena_allocate(&self->scratch, room);
    size_t tag_size = value || kind != SEQUENCE_SORTED ? TAG_SIZE : 0;
    tag_write(tag, value, kind);
    for (size_t row = 0; row < batch->count; row++) {
        if (column.values[row].kind == KIND_MISSING) continue;
        const char *start = out;
        if (batch->keys) out = copy_padded(out, batch->keys[row]);
        memcpy(out, tag, sizeof tag);
        out += tag_size;
        if (kind == SEQUENCE_DISTINCT) out = copy_padded(out, column.texts[row]);
        keys[count++] = text_between(start, out);
    }
    return count;
}

/* Ties do not matter here, so a run is as long as suits the cache, or as keeps the runs few. */
static void seal_sorted_if_long(GroupCollector *self, size_t added) {
    size_t least = self->engine->query->budget.run_size / (2 * sizeof(SortEntry));
    self->sorted_rows += added;
    bool is_long = self->sorted.rows.count >= larger(least, self->sorted_rows / 32);
    if (self->owes_counts && (is_long || sorter_is_full(&self->sorted)))
        count_sequences(&self->states, sorter_keys(&self->sorted));
    if (is_long) sorter_seal(&self->sorted);
    sorter_seal_if_full(&self->sorted);
}

HOT_FUNCTION static void add_sorted(GroupCollector *self, const Batch *batch, size_t value) {
    const Column *column = &batch->values[value];
    SortEntry entries[BATCH_ROWS];
    Text tagged[BATCH_ROWS];
    size_t count = 0;
    set_prefixes(entries, column->values, batch->count, false);
    for (size_t row = 0, end = batch->count; row < end; row++) {
        SortEntry *entry = &entries[row];
        if (UNLIKELY(order_has_remainder(entry->prefix))) {
            entry_attach_blob(entry, 0, SORT_KEY_ROOM, &self->sorted.blobs);
            entry_set_suffix(entry, column, 1, row, false, &self->sorted.blobs);
        }
        if (UNLIKELY(count < row)) entries[count] = *entry;
        count += entry->prefix != ORDER_OF_MISSING;
    }
    const Text *keys = batch->keys;
    if (keys ? value || count < batch->count : self->layout->value_count > 1) {
        tag_keys(self, batch, value, SEQUENCE_SORTED, tagged);
        keys = tagged;
    }
    if (count) memcpy(sorter_admit(&self->sorted, keys, count), entries, count * sizeof *entries);
    repeats_drop(&self->repeats, &self->sorted, count);
    seal_sorted_if_long(self, count);
}

HOT_FUNCTION static void add_distinct(GroupCollector *self, const Batch *batch, size_t value) {
    Text keys[BATCH_ROWS];
    char *ignored[BATCH_ROWS];
    local_aggregate_find(&self->distinct, keys, tag_keys(self, batch, value, SEQUENCE_DISTINCT, keys),
                         ignored);
}

static void add_batch(Collector *collector, const Batch *batch, InputPosition position) {
    GroupCollector *self = (GroupCollector *)collector;
    Text positions[BATCH_ROWS];
    if (self->layout->needs_positions) write_positions(self, batch, position, positions);
    self->owes_counts = !self->layout->needs_rows;
    if (self->layout->needs_rows)
        accumulate(self, batch, positions);
    else
        add_keys_of_missing(self, batch);
    for (size_t value = 0; value < batch->schema->counts[ROLE_VALUE]; value++) {
        if (self->layout->has_sorted) add_sorted(self, batch, value);
        if (self->layout->has_distinct) add_distinct(self, batch, value);
        arena_reset(&self->scratch);
    }
}

static bool add_entry(Collector *collector, Text key, SortEntry entry) {
    GroupCollector *self = (GroupCollector *)collector;
    size_t value = 0;
    SequenceKind kind =
        tag_read(text_after(key, untagged(key, self->engine->shape.counts[ROLE_KEY]).length), &value);
    if (kind == SEQUENCE_SORTED) {
        *sorter_admit(&self->sorted, &key, 1) = entry_copy(entry, &self->sorted.blobs);
        seal_sorted_if_long(self, 1);
        return value < self->layout->value_count;
    }
    LocalAggregate *local = kind == SEQUENCE_DISTINCT ? &self->distinct : &self->states;
    char *state;
    local_aggregate_find(local, &key, 1, &state);
    return state_merge_packed(local->shared->layout, state, (SortEntry[2]){entry}, &local->arena) &&
           value < self->layout->value_count;
}

static void finish(Collector *collector) {
    GroupCollector *self = (GroupCollector *)collector;
    if (self->owes_counts) count_sequences(&self->states, sorter_keys(&self->sorted));
    local_aggregate_finish(&self->states);
    local_aggregate_finish(&self->distinct);
    sorter_finish(&self->sorted);
    if (self->repeats.has_dropped) self->engine->has_dropped_repeats = true;
    repeats_free(&self->repeats);
    arena_free(&self->scratch);
    free(self);
}

Collector *new_group_collector(Engine *engine) {
    Groups *groups = engine->shared;
    GroupCollector *self = allocate_zeroed(1, sizeof *self);
    self->collector = (Collector){add_batch, add_entry, NULL, finish};
    self->engine = engine;
    self->layout = &groups->layout;
    local_aggregate_start(&self->states, &groups->states);
    local_aggregate_start(&self->distinct, &groups->distinct);
    sorter_start(&self->sorted, engine);
    /* Stage lines do not depend on which thread read which rows. */
    self->repeats = (RepeatFilter){.is_on = !query_writes_stage_lines(engine->query), .keeps_counts = true};
    self->sorted.builder.usual_tag =
        text_between(self->first_tag, tag_write(self->first_tag, 0, SEQUENCE_SORTED));
    return &self->collector;
}
