/* StateLayout: where the accumulators of a query lie in the state of one key, and how that is packed into a
 * run. */
#ifndef MRTOOL_ENGINE_AGGREGATE_STATE_LAYOUT_H
#define MRTOOL_ENGINE_AGGREGATE_STATE_LAYOUT_H

#include "mrtool/engine/query.h"
#include "mrtool/engine/sort/entry.h"

/* One accumulator of one value. */
typedef struct {
    const Accumulator *accumulator;
    size_t value, offset;
} StateSlot;

typedef struct {
    size_t size, value_count;
    size_t size_a_value, scratch_a_value;
    ARRAY(StateSlot) slots;
    size_t *state_offsets, *scratch_offsets; /* of each call, within those of its value */
    size_t count_offsets[SEQUENCE_KINDS];    /* likewise, of the accumulators that count sequences */
    bool needs_positions, has_sorted, has_distinct;
    bool needs_rows; /* else its states only count sequences */
} StateLayout;

void state_layout_make(StateLayout *layout, const Query *query, size_t value_count);
void state_layout_free(StateLayout *layout);

/* The entry may lie in `packed`. */
SortEntry state_pack(const StateLayout *layout, const char *state, Buffer *packed);

/* Returns false if the entry is not one that state_pack() made. It is read in place, so it must have a blob
 * or be followed by room for another entry. */
bool state_merge_packed(const StateLayout *layout, char *state, const SortEntry *entry, Arena *arena);

/* A key's sequences are sorted after its states, under tags: a NUL, two bytes that give the value and the
 * kind, and for a distinct text that text. */
enum { TAG_SIZE = 3 };

static inline char *tag_write(char *out, size_t value, SequenceKind kind) {
    size_t number = 2 * value + (kind == SEQUENCE_DISTINCT);
    return copy_bytes(
        out, (const unsigned char[]){0, (unsigned char)(1 + number / 255), (unsigned char)(1 + number % 255)},
        TAG_SIZE);
}

/* SEQUENCE_NONE for an empty tag. */
static inline SequenceKind tag_read(Text tag, size_t *value) {
    if (tag.length < TAG_SIZE) return SEQUENCE_NONE;
    size_t number = ((unsigned char)tag.bytes[1] - 1U) * 255 + (unsigned char)tag.bytes[2] - 1U;
    *value = number / 2;
    return number % 2 ? SEQUENCE_DISTINCT : SEQUENCE_SORTED;
}

#endif
