/* first and last: a value as it was typed, by time and then by input order. */

#include "mrtool/functions/functions.h"

typedef struct {
    char *bytes;     /* the row's position, then its text; NULL until there is one */
    uint64_t prefix; /* of the position, which mostly settles a comparison without a visit to `bytes` */
    uint32_t position_length, text_length, capacity;
    bool is_number;
    Decimal number;
} Held;

static Text position_of(const Held *held) { return (Text){held->bytes, held->position_length}; }
static Text text_of_held(const Held *held) {
    return (Text){held->bytes + held->position_length, held->text_length};
}

enum { OVERRUN = sizeof(Vector) };

/* `sign` is 1 where the later wins. `number` may be NULL. */
HOT_INLINE void offer(Held *held, int sign, uint64_t prefix, Text position, Text text, const Decimal *number,
                      Arena *arena) {
    int order = (prefix > held->prefix) - (prefix < held->prefix);
    if (held->bytes && (order ? order : text_compare(position, position_of(held))) * sign < 0) return;
    held->prefix = prefix;
    size_t size = position.length + text.length;
    if (!held->bytes || size + OVERRUN > held->capacity) {
        held->capacity = (uint32_t)larger(size + OVERRUN, 2 * (size_t)held->capacity);
        held->bytes = arena_allocate(arena, held->capacity);
    }
    copy_by_vectors(copy_by_vectors(held->bytes, position), text);
    held->position_length = (uint32_t)position.length;
    held->text_length = (uint32_t)text.length;
    held->is_number = number != NULL;
    if (number) held->number = *number;
}

HOT_INLINE void add(const Addition *rows, int sign) {
    for (size_t i = 0; i < rows->count; i++) {
        const Value *value = &rows->column.values[i];
        if (value->kind == KIND_MISSING) continue;
        offer((void *)(rows->states[i] + rows->offset), sign, load_big_endian(rows->positions[i].bytes),
              rows->positions[i], rows->column.texts[i], value->kind == KIND_NUMBER ? &value->number : NULL,
              rows->arena);
    }
}

HOT_INLINE void merge_one(Held *held, int sign, const Held *other, Arena *arena) {
    if (other->bytes)
        offer(held, sign, other->prefix, position_of(other), text_of_held(other),
              other->is_number ? &other->number : NULL, arena);
}

static void pack(const void *state, Buffer *out) {
    const Held *held = state;
    pack_count(out, held->bytes ? 1U + held->is_number : 0);
    if (!held->bytes) return;
    pack_text(out, position_of(held));
    pack_text(out, text_of_held(held));
    if (held->is_number) decimal_pack(out, held->number);
}

static void merge_packed(Held *held, int sign, Unpacker *in, Arena *arena) {
    size_t parts = unpack_at_most(in, 2);
    if (parts == 0) return;
    Text position = unpack_text(in), text = unpack_text(in);
    Decimal number = parts == 2 ? decimal_unpack(in) : (Decimal){0};
    in->broken |= position.length < sizeof held->prefix;
    if (!in->broken)
        offer(held, sign, load_big_endian(position.bytes), position, text, parts == 2 ? &number : NULL,
              arena);
}

static void finish(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena) {
    (void)scratch, (void)arena;
    const Held *held = state;
    if (held->is_number && call->wants_numbers)
        result_set(result, RESULT_EXACT, sum_of(held->number), 1);
    else
        *result = held->bytes ? (Result){.text = text_of_held(held), .type = RESULT_TEXT}
                              : (Result){.type = RESULT_ABSENT};
}

static void add_first(const Addition *rows) { add(rows, -1); }
static void add_last(const Addition *rows) { add(rows, 1); }
static inline void merge_one_first(void *state, const void *other, Arena *arena) {
    merge_one(state, -1, other, arena);
}
static inline void merge_one_last(void *state, const void *other, Arena *arena) {
    merge_one(state, 1, other, arena);
}
DEFINE_MERGE(merge_first, merge_one_first)
DEFINE_MERGE(merge_last, merge_one_last)
static void merge_packed_first(void *state, Unpacker *in, Arena *arena) {
    merge_packed(state, -1, in, arena);
}
static void merge_packed_last(void *state, Unpacker *in, Arena *arena) { merge_packed(state, 1, in, arena); }

const Function first_function = {.name = "first",
                                 .reads = READS_TEXT,
                                 .finish = finish,
                                 .accumulator =
                                     &(const Accumulator){sizeof(Held), true, add_first, merge_first, pack,
                                                          merge_packed_first, SEQUENCE_NONE}};
const Function last_function = {.name = "last",
                                .reads = READS_TEXT,
                                .finish = finish,
                                .accumulator = &(const Accumulator){sizeof(Held), true, add_last, merge_last,
                                                                    pack, merge_packed_last, SEQUENCE_NONE}};
