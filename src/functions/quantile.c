/* The median and percentiles: linear between the two nearest ranks, which is Hyndman and Fan's type 7. */

#include "mrtool/functions/functions.h"
#include "mrtool/value/order.h"

/* The result lies `weight` of the way from the value of `rank`, counted from 0, to the next. */
typedef struct {
    uint64_t rank;
    Decimal weight;
} Place;

static Place place_among(uint64_t count, Decimal fraction) {
    Uint128 scaled = (Uint128)(count - 1) * (uint64_t)fraction.coefficient;
    uint64_t unit = powers_of_ten[-fraction.exponent];
    return (Place){(uint64_t)(scaled / unit), {(Int128)(scaled % unit), fraction.exponent}};
}

HOT_INLINE void interpolate(const Decimal *low, const Decimal *high, Decimal weight, Result *result,
                            Arena *arena) {
    Sum sum = sum_of(*low);
    if (weight.coefficient) {
        sum_add_product(&sum, *high, weight, arena);
        sum_add_product(&sum, *low, decimal_negated(weight), arena);
    }
    result_set(result, RESULT_QUOTIENT, sum, 1);
}

/* The scratch is the values of the two ranks. */
static void take(const Call *call, const void *state, void *scratch, const Sequence *values) {
    Decimal *nearest = scratch;
    Place place = place_among(*(const uint64_t *)state, call->fraction);
    for (size_t i = 0; i < 2; i++) {
        if (place.rank + i - values->first < values->count)
            nearest[i] = values->number_at(values, place.rank + i - values->first);
    }
}

static void finish(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena) {
    const Decimal *nearest = scratch;
    uint64_t count = *(const uint64_t *)state;
    result->type = RESULT_ABSENT;
    if (count)
        interpolate(&nearest[0], &nearest[1], place_among(count, call->fraction).weight, result, arena);
}

/* Over a window: one heap of the values up to the rank, the greatest on top, and one of the others, the least
 * on top. A ring remembers where each value lies, so that it can be taken out when it leaves. */
typedef struct {
    uint64_t order; /* complemented in the lower heap, so that both have their least on top */
    uint64_t sequence;
} Node;

typedef struct {
    Decimal number;
    size_t place; /* twice its index in its heap, plus the heap's number */
} Member;

enum { LOWER, UPPER };

typedef struct {
    ARRAY(Node) heaps[2];
    Member *ring;
    size_t capacity;
    uint64_t entered, left;
    uint64_t placed_count; /* what `place` is for */
    Place place;
} MovingQuantile;

static inline Member *member_of(const MovingQuantile *moving, uint64_t sequence) {
    return &moving->ring[sequence & (moving->capacity - 1)];
}

HOT_INLINE bool is_above(const MovingQuantile *moving, size_t side, Node one, Node other) {
    if (LIKELY(one.order != other.order) || !order_has_remainder(side == LOWER ? ~one.order : one.order))
        return one.order < other.order;
    int order =
        decimal_compare(&member_of(moving, one.sequence)->number, &member_of(moving, other.sequence)->number);
    return side == LOWER ? order > 0 : order < 0;
}

HOT_INLINE void put(MovingQuantile *moving, size_t side, size_t index, Node node) {
    moving->heaps[side].items[index] = node;
    member_of(moving, node.sequence)->place = 2 * index + side;
}

/* Puts a node in a hole of the heap, and moves it up or down to its place. */
HOT_INLINE void settle(MovingQuantile *moving, size_t side, size_t hole, Node node) {
    const Node *nodes = moving->heaps[side].items;
    size_t count = moving->heaps[side].count, start = hole;
    for (; hole && is_above(moving, side, node, nodes[(hole - 1) / 2]); hole = (hole - 1) / 2)
        put(moving, side, hole, nodes[(hole - 1) / 2]);
    for (size_t child; hole >= start && (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && is_above(moving, side, nodes[child + 1], nodes[child]);
        if (!is_above(moving, side, nodes[child], node)) break;
        put(moving, side, hole, nodes[child]);
    }
    put(moving, side, hole, node);
}

static inline void push(MovingQuantile *moving, size_t side, Node node) {
    ARRAY_PUSH(moving->heaps[side], node);
    settle(moving, side, moving->heaps[side].count - 1, node);
}

static inline Node take_out(MovingQuantile *moving, size_t side, size_t index) {
    Node *nodes = moving->heaps[side].items, taken = nodes[index];
    size_t last = --moving->heaps[side].count;
    if (index < last) settle(moving, side, index, nodes[last]);
    return taken;
}

static inline void clear(void *state) {
    MovingQuantile *moving = state;
    moving->heaps[LOWER].count = moving->heaps[UPPER].count = 0;
    moving->left = moving->entered;
}

static inline void enter(void *state, const Slide *slide, const Decimal *number) {
    (void)slide;
    MovingQuantile *moving = state;
    if (UNLIKELY(moving->entered - moving->left == moving->capacity))
        moving->ring = ring_grow(moving->ring, &moving->capacity, sizeof(Member));
    Node node = {number_order(number), moving->entered++}, lowered = {~node.order, node.sequence};
    member_of(moving, node.sequence)->number = *number;
    bool is_lower =
        moving->heaps[LOWER].count && is_above(moving, LOWER, moving->heaps[LOWER].items[0], lowered);
    push(moving, is_lower ? LOWER : UPPER, is_lower ? lowered : node);
}

static inline void leave(void *state, const Slide *slide, const Decimal *number) {
    (void)slide, (void)number;
    MovingQuantile *moving = state;
    size_t place = member_of(moving, moving->left++)->place;
    take_out(moving, place % 2, place / 2);
}

/* The new value takes the old one's place, or that of the other heap's top, which then does. So the heaps
 * keep their sizes. */
HOT_INLINE bool replace(void *state, const Decimal *leaving, const Decimal *entering) {
    (void)leaving;
    MovingQuantile *moving = state;
    size_t place = member_of(moving, moving->left++)->place, side = place % 2, other = 1 - side;
    uint64_t order = number_order(entering);
    Node node = {side == LOWER ? ~order : order, moving->entered++}, crossed = {~node.order, node.sequence};
    member_of(moving, node.sequence)->number = *entering;
    if (moving->heaps[other].count && is_above(moving, other, moving->heaps[other].items[0], crossed)) {
        node = (Node){~moving->heaps[other].items[0].order, moving->heaps[other].items[0].sequence};
        settle(moving, other, 0, crossed);
    }
    settle(moving, side, place / 2, node);
    return true;
}

HOT_INLINE void report(void *state, const Slide *slide, Result *result) {
    MovingQuantile *moving = state;
    uint64_t count = moving->entered - moving->left;
    result->type = RESULT_ABSENT;
    if (count == 0) return;
    if (count != moving->placed_count)
        moving->place = place_among(moving->placed_count = count, slide->call->fraction);
    while (moving->heaps[LOWER].count != moving->place.rank + 1) {
        size_t from = moving->heaps[LOWER].count > moving->place.rank ? LOWER : UPPER;
        Node node = take_out(moving, from, 0);
        push(moving, 1 - from, (Node){~node.order, node.sequence});
    }
    const Decimal *low = &member_of(moving, moving->heaps[LOWER].items[0].sequence)->number;
    interpolate(
        low,
        moving->heaps[UPPER].count ? &member_of(moving, moving->heaps[UPPER].items[0].sequence)->number : low,
        moving->place.weight, result, slide->arena);
}

HOT_FUNCTION static void slide(void *state, const Slide *rows) {
    slide_each(state, rows, (WindowSteps){clear, enter, leave, report, replace});
}

static void free_window(void *state) {
    MovingQuantile *moving = state;
    ARRAY_FREE(moving->heaps[LOWER]);
    ARRAY_FREE(moving->heaps[UPPER]);
    free(moving->ring);
}

const Function quantile_function = {.name = "median",
                                    .reads = READS_NUMBERS,
                                    .accumulator = &count_accumulator,
                                    .sequence = SEQUENCE_SORTED,
                                    .scratch_size = 2 * sizeof(Decimal),
                                    .take = take,
                                    .finish = finish,
                                    .window_size = sizeof(MovingQuantile),
                                    .slide = slide,
                                    .free_window = free_window};
