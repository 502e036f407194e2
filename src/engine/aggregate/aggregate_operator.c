/* The aggregate operator's second half: each key's states are merged, its sequences are shown to the
 * functions that need them, and its results are printed, many keys at once. */

#include "mrtool/engine/aggregate/group_collector.h"
#include "mrtool/engine/aggregate/state_layout.h"
#include "mrtool/engine/sort/repeats.h"

/* The states and results of the keys that are printed at once. */
enum { KEYS_SIZE = 32 * 1024, KEY_LIMIT = 64 };

typedef struct {
    Engine *engine;
    const Query *query;
    size_t key_columns, cell_count;
    StateLayout layout;
    size_t stride; /* a key's state, and then its scratch */
    size_t capacity, count;
    char *states;
    SliceGroup keys[KEY_LIMIT];
    Result *results;
    Cell *cells;
    Arena arena;

    /* The sequence that the latest key has reached. */
    size_t value;
    SequenceKind kind;
    uint64_t taken;

    Buffer packed;
    SortEntry compacted;
} GroupReducer;

static void *new_reducer(Engine *engine, const OutputFormat *format) {
    (void)format;
    const Schema *schema = &engine->stats.schema;
    GroupReducer *self = allocate(sizeof *self);
    *self = (GroupReducer){.engine = engine,
                           .query = engine->query,
                           .key_columns = schema->counts[ROLE_KEY],
                           .cell_count = query_cell_count(engine->query, aggregated_values(schema))};
    state_layout_make(&self->layout, self->query, aggregated_values(schema));
    self->stride = self->layout.size + self->layout.value_count * self->layout.scratch_a_value;
    self->capacity = clamped(KEYS_SIZE / (self->stride + self->cell_count * sizeof(Result)), 1, KEY_LIMIT);
    self->states = allocate(self->capacity * self->stride);
    self->results = allocate(self->capacity * self->cell_count * sizeof(Result));
    self->cells = allocate(self->capacity * self->cell_count * sizeof(Cell));
    return self;
}

static void free_reducer(void *state) {
    GroupReducer *self = state;
    state_layout_free(&self->layout);
    free(self->states);
    free(self->results);
    free(self->cells);
    arena_free(&self->arena);
    buffer_free(&self->packed);
    free(self);
}

static char *state_for(const GroupReducer *self, char *key_state, size_t value, size_t call) {
    return key_state + value * self->layout.size_a_value + self->layout.state_offsets[call];
}

static char *scratch_for(const GroupReducer *self, char *key_state, size_t value, size_t call) {
    return key_state + self->layout.size + value * self->layout.scratch_a_value +
           self->layout.scratch_offsets[call];
}

static void finish_key(GroupReducer *self, char *state, Result *results) {
    const Query *query = self->query;
    Result *result = results;
    for (size_t value = 0; value < self->layout.value_count; value++) {
        for (size_t i = 0; i < query->calls.count; i++) {
            const Call *call = &query->calls.items[i];
            call->function->finish(call, state_for(self, state, value, i), scratch_for(self, state, value, i),
                                   result++, &self->arena);
        }
    }
    if (query->row_function) query->row_function(results, self->cell_count - 1, result, &self->arena);
}

HOT_FUNCTION static void write_keys(GroupReducer *self, RowWriter *out) {
    const size_t width = self->cell_count;
    uint64_t key_count = 0;
    for (size_t i = 0; i < self->count; i++)
        finish_key(self, self->states + i * self->stride, self->results + i * width);
    for (size_t i = 0; i < width; i++)
        results_print(self->results + i, width, self->count, self->query->precision, self->cells + i, width,
                      &self->arena);
    for (size_t i = 0; i < self->count; i++) {
        announce_key(out, self->keys[i].key, &key_count);
        row_set_part(out, self->keys[i].part);
        if (self->key_columns) row_texts(out, self->keys[i].key);
        row_cells(out, self->cells + i * width, width);
        row_end(out);
    }
    self->engine->key_count += key_count;
    self->count = 0;
    arena_reset(&self->arena);
}

static void start_key(GroupReducer *self, Text key, uint32_t part) {
    memset(self->states + self->count * self->stride, 0, self->stride);
    self->keys[self->count++] = (SliceGroup){.key = key, .part = part};
    self->kind = SEQUENCE_NONE;
}

static size_t count_sorted_numbers(const GroupReducer *self, const SliceGroup *group) {
    if (!self->engine->has_dropped_repeats) return group->count;
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) count += repeat_count(group->rows[i]);
    return count;
}

/* A place in a group's sorted entries, and how many numbers come before it. */
typedef struct {
    const SliceGroup *group;
    size_t row, passed;
} SortedCursor;

static Decimal sorted_number_at(const Sequence *sequence, size_t index) {
    SortedCursor *at = sequence->source;
    const SortEntry *rows = at->group->rows;
    if (sequence->count == at->group->count) at->row = at->passed = index;
    while (index < at->passed) at->passed -= repeat_count(rows[--at->row]);
    while (index >= at->passed + repeat_count(rows[at->row])) at->passed += repeat_count(rows[at->row++]);
    OrderReader reader = order_reader(rows[at->row]);
    Value value;
    order_read(&reader, false, 0, &value);
    return value.number;
}

static void take_sequence(GroupReducer *self, char *state, const SliceGroup *group, Text tag) {
    size_t value = 0;
    SequenceKind kind = tag_read(tag, &value);
    if (kind != self->kind || value != self->value) self->taken = 0;
    Sequence sequence = {self->taken, kind == SEQUENCE_SORTED ? count_sorted_numbers(self, group) : 1,
                         sorted_number_at, &(SortedCursor){.group = group}};
    for (size_t i = 0; i < self->query->calls.count; i++) {
        const Call *call = &self->query->calls.items[i];
        if (call->function->sequence == kind)
            call->function->take(call, state_for(self, state, value, i), scratch_for(self, state, value, i),
                                 &sequence);
    }
    self->taken += sequence.count;
    self->value = value;
    self->kind = kind;
}

/* To the latest key. */
static inline void add_group(GroupReducer *self, const SliceGroup *group, Text tag) {
    char *state = self->states + (self->count - 1) * self->stride;
    if (tag.length) take_sequence(self, state, group, tag);
    for (size_t i = 0; !tag.length && i < group->count; i++)
        state_merge_packed(&self->layout, state, &group->rows[i], &self->arena);
}

static inline Text tag_of(const GroupReducer *self, Text key) {
    return text_after(key, self->layout.has_sorted || self->layout.has_distinct
                               ? untagged(key, self->key_columns).length
                               : key.length);
}

static void reduce_whole_keys(GroupReducer *self, const Slice *slice, RowWriter *out) {
    for (const SliceGroup *group = slice->groups.items; group < ARRAY_END(slice->groups); group++) {
        Text tag = tag_of(self, group->key), key = {group->key.bytes, group->key.length - tag.length};
        /* A key's state comes first, if it has one. */
        bool is_new =
            tag.length == 0 || self->count == 0 || !padded_texts_equal(key, self->keys[self->count - 1].key);
        if (is_new && self->count == self->capacity) write_keys(self, out);
        if (is_new) start_key(self, key, group->part);
        add_group(self, group, tag);
    }
    if (self->engine->store.runs.count == 0 && self->query->has_row_for_no_input && self->key_columns == 0)
        start_key(self, empty_text(), 0);
    write_keys(self, out);
}

static void reduce_part_of_key(GroupReducer *carried, const Slice *slice, RowWriter *out) {
    if (!slice->continues_key) start_key(carried, empty_text(), slice->part);
    for (size_t i = 0; i < slice->groups.count; i++)
        add_group(carried, &slice->groups.items[i], tag_of(carried, slice->groups.items[i].key));
    carried->keys[0].key = buffer_text(&slice->key);
    if (slice->ends_key) write_keys(carried, out);
}

static void reduce(const Reduction *reduction) {
    bool is_partial = slice_is_partial(reduction->slice);
    pipeline_enter_order(reduction->task);
    if (is_partial) reduce_part_of_key(reduction->carried, reduction->slice, reduction->out);
    pipeline_leave_order(reduction->task);
    if (!is_partial) reduce_whole_keys(reduction->own, reduction->slice, reduction->out);
}

static SliceGroup compact(void *state, SliceGroup group) {
    GroupReducer *self = state;
    size_t value;
    Text tag = tag_of(self, group.key);
    SequenceKind kind = tag_read(tag, &value);
    if (kind == SEQUENCE_DISTINCT) group.count = 1;
    if (kind || group.count == 1) return group;
    arena_reset(&self->arena);
    start_key(self, group.key, group.part);
    add_group(self, &group, empty_text());
    self->count = 0;
    self->compacted = state_pack(&self->layout, self->states, &self->packed);
    return (SliceGroup){group.key, group.part, &self->compacted, 1};
}

const Operator aggregate_operator = {.start = groups_start,
                                     .seal = groups_seal,
                                     .new_collector = new_group_collector,
                                     .new_reducer = new_reducer,
                                     .reduce = reduce,
                                     .compact = compact,
                                     .free_reducer = free_reducer};
