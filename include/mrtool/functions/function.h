/* Function: all that the engine knows of an aggregate. It sees values, and no thread, page or output form.
 *
 * Over a group, rows are added to the state of an *accumulator*, which several functions may share. States
 * from different threads, spills and machines are merged, so merging must give the same result in any order.
 * Over a moving window, a function has a state of its own, which values enter and leave. */
#ifndef MRTOOL_FUNCTIONS_FUNCTION_H
#define MRTOOL_FUNCTIONS_FUNCTION_H

#include "mrtool/base/memory.h"
#include "mrtool/value/column.h"
#include "mrtool/value/frame.h"
#include "mrtool/value/result.h"

typedef struct Function Function;

/* A function as it was asked for. */
typedef struct {
    const Function *function;
    Text name;          /* for its label */
    Decimal fraction;   /* of a percentile */
    bool wants_numbers; /* the output tells numbers from texts */
} Call;

/* Rows to add. Row i's state is at states[i] + offset. */
typedef struct {
    char *const *states;
    size_t offset, count;
    bool has_one_state; /* they all share the first */
    Column column;
    const Text *positions; /* if asked for: 8 bytes or more that sort by time, and then as the rows came */
    Arena *arena;          /* for what the states point to */
} Addition;

/* What a function needs besides its accumulator. The engine gets these by sorting, so they spill like any
 * rows. */
typedef enum { SEQUENCE_NONE, SEQUENCE_SORTED, SEQUENCE_DISTINCT, SEQUENCE_KINDS } SequenceKind;

typedef struct {
    size_t size; /* a new state is all zeros */
    bool needs_positions;
    void (*add)(const Addition *rows); /* optional */
    void (*merge)(char *const *into, char *const *from, size_t offset, size_t count, Arena *arena);
    void (*pack)(const void *state, Buffer *out);
    void (*merge_packed)(void *state, Unpacker *in, Arena *arena);
    /* If set, the state is a uint64_t that counts such a sequence's values. The engine may then add to that,
     * many at once, in place of calling `add` or, for different texts, `take`. */
    SequenceKind counts;
} Accumulator;

/* A stretch of a group's values: in ascending order, or each different text once. */
typedef struct Sequence Sequence;
struct Sequence {
    uint64_t first; /* how many came before */
    size_t count;
    Decimal (*number_at)(const Sequence *sequence, size_t index); /* if they are sorted */
    void *source;
};

/* The windows of some consecutive rows. Row n of the series is at n & mask in the ring. */
typedef struct {
    const Call *call;
    const Frame *frame;
    const Value *values;
    const Text *texts; /* if the function reads text; only these rows' are valid */
    size_t mask;
    RowRange before; /* the window that the state holds */
    const RowRange *ranges;
    size_t count;
    Result *results; /* `stride` apart */
    size_t stride;
    Arena *arena; /* for what the results point to */
} Slide;

struct Function {
    const char *name;
    Reads reads;

    /* Over a group, if there is a `finish`. */
    const Accumulator *accumulator; /* optional, but with SEQUENCE_DISTINCT one that counts it */
    SequenceKind sequence;
    size_t scratch_size; /* for what `take` keeps; all zeros at first */
    void (*take)(const Call *call, const void *state, void *scratch, const Sequence *values);
    void (*finish)(const Call *call, const void *state, const void *scratch, Result *result, Arena *arena);

    /* Over a window, if there is a `slide`. */
    bool needs_row_frames; /* that end at the row itself */
    bool remembers;        /* its result depends on rows that have left the window */
    size_t window_size;    /* a new state is all zeros */
    void (*slide)(void *state, const Slide *slide);
    void (*free_window)(void *state); /* optional */
};

/* One more cell, made from the others of its row. */
typedef void RowFunction(const Result *cells, size_t count, Result *result, Arena *arena);

/* The rest is for writing functions. These loops are inlined, and with them the steps that they are given. */

typedef void AddStep(void *state, const Value *value, Arena *arena);
typedef void MergeStep(void *state, const void *other, Arena *arena);

HOT_INLINE void add_each(const Addition *rows, AddStep *add) {
    char *const *states = rows->states;
    const Value *values = rows->column.values;
    const size_t offset = rows->offset, count = rows->count;
    for (size_t i = 0; i < count; i++) {
        if (LIKELY(values[i].kind != KIND_MISSING)) add(states[i] + offset, &values[i], rows->arena);
    }
}

/* Defines an accumulator's `merge` from its step. */
#define DEFINE_MERGE(name, step)                                                                             \
    HOT_FUNCTION static void name(char *const *into, char *const *from, size_t offset, size_t count,         \
                                  Arena *arena) {                                                            \
        for (size_t i = 0; i < count; i++) step(into[i] + offset, from[i] + offset, arena);                  \
    }

typedef struct {
    void (*clear)(void *state);
    void (*enter)(void *state, const Slide *slide, const Decimal *number);
    void (*leave)(void *state, const Slide *slide, const Decimal *number); /* it is the oldest */
    void (*report)(void *state, const Slide *slide, Result *result);
    /* Optional: `leave` and `enter` in one step. It may decline by returning false. */
    bool (*replace)(void *state, const Decimal *leaving, const Decimal *entering);
} WindowSteps;

HOT_INLINE void slide_each(void *state, const Slide *slide, const WindowSteps steps) {
    const Value *values = slide->values;
    const size_t mask = slide->mask, count = slide->count, stride = slide->stride;
    RowRange held = slide->before;
    Result *result = slide->results;
    for (size_t i = 0; i < count; i++, result += stride) {
        RowRange range = slide->ranges[i];
        const Value *oldest = &values[held.start & mask], *next = &values[held.end & mask];
        if (steps.replace &&
            LIKELY(range.start == held.start + 1 && range.end == held.end + 1 && held.start < held.end &&
                   oldest->kind != KIND_MISSING && next->kind != KIND_MISSING &&
                   steps.replace(state, &oldest->number, &next->number))) {
            held = range;
        } else if (UNLIKELY(range.start >= held.end)) {
            steps.clear(state);
            held = (RowRange){range.start, range.start};
        }
        for (; held.start < range.start; held.start++) {
            if (LIKELY(values[held.start & mask].kind != KIND_MISSING))
                steps.leave(state, slide, &values[held.start & mask].number);
        }
        for (; held.end < range.end; held.end++) {
            if (LIKELY(values[held.end & mask].kind != KIND_MISSING))
                steps.enter(state, slide, &values[held.end & mask].number);
        }
        steps.report(state, slide, result);
    }
}

#endif
