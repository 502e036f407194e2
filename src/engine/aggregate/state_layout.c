#include "mrtool/engine/aggregate/state_layout.h"

static size_t place_accumulator(StateLayout *layout, const Accumulator *accumulator) {
    for (size_t i = 0; i < layout->slots.count; i++) {
        if (layout->slots.items[i].accumulator == accumulator) return layout->slots.items[i].offset;
    }
    /* A state whose size is a multiple of eight may need that alignment. */
    size_t offset = rounded_up(layout->size_a_value, accumulator->size % 8 ? 4 : 8);
    ARRAY_PUSH(layout->slots, (StateSlot){accumulator, 0, offset});
    layout->size_a_value = offset + accumulator->size;
    layout->needs_positions |= accumulator->needs_positions;
    layout->count_offsets[accumulator->counts] = offset;
    return offset;
}

/* Whether the first value's slots are one count for each sequence, and no more. */
static bool only_counts_sequences(const StateLayout *layout) {
    for (const StateSlot *slot = layout->slots.items; slot < ARRAY_END(layout->slots); slot++) {
        SequenceKind kind = slot->accumulator->counts;
        if (kind == SEQUENCE_NONE || (kind == SEQUENCE_SORTED && !layout->has_sorted)) return false;
    }
    return layout->slots.count && layout->slots.count == (size_t)layout->has_sorted + layout->has_distinct;
}

void state_layout_make(StateLayout *layout, const Query *query, size_t value_count) {
    size_t call_count = query->calls.count;
    *layout = (StateLayout){.value_count = value_count,
                            .state_offsets = allocate_zeroed(2 * call_count, sizeof(size_t))};
    layout->scratch_offsets = layout->state_offsets + call_count;
    for (size_t i = 0; i < call_count; i++) {
        const Function *function = query->calls.items[i].function;
        if (function->accumulator)
            layout->state_offsets[i] = place_accumulator(layout, function->accumulator);
        layout->scratch_offsets[i] = layout->scratch_a_value;
        layout->scratch_a_value += rounded_up(function->scratch_size, 8);
        layout->has_sorted |= function->sequence == SEQUENCE_SORTED;
        layout->has_distinct |= function->sequence == SEQUENCE_DISTINCT;
    }
    size_t slots_a_value = layout->slots.count;
    layout->needs_rows = !only_counts_sequences(layout);
    if (slots_a_value > 1) layout->size_a_value = rounded_up(layout->size_a_value, 8);
    for (size_t i = slots_a_value; i < value_count * slots_a_value; i++) {
        StateSlot before = layout->slots.items[i - slots_a_value];
        ARRAY_PUSH(layout->slots,
                   (StateSlot){before.accumulator, before.value + 1, before.offset + layout->size_a_value});
    }
    layout->size = rounded_up(value_count * layout->size_a_value, 8);
}

void state_layout_free(StateLayout *layout) {
    ARRAY_FREE(layout->slots);
    free(layout->state_offsets);
}

/* The bytes are packed after room for a blob's header, so that they need no copying to become one. */
SortEntry state_pack(const StateLayout *layout, const char *state, Buffer *packed) {
    packed->length = 0;
    buffer_room(packed, sizeof(Blob));
    packed->length = sizeof(Blob);
    for (size_t i = 0; i < layout->slots.count; i++)
        layout->slots.items[i].accumulator->pack(state + layout->slots.items[i].offset, packed);
    return entry_of_bytes((Blob *)(void *)packed->bytes, packed->length - sizeof(Blob));
}

bool state_merge_packed(const StateLayout *layout, char *state, const SortEntry *entry, Arena *arena) {
    Unpacker packed = {entry_bytes(entry), false};
    for (size_t i = 0; i < layout->slots.count; i++)
        layout->slots.items[i].accumulator->merge_packed(state + layout->slots.items[i].offset, &packed,
                                                         arena);
    return !packed.broken && packed.rest.length == 0;
}
