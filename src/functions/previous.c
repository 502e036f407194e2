/* previous: where a text differs from the last known one of its key, that one. Its frame is all rows
 * so far. */

#include "mrtool/functions/functions.h"

typedef struct {
    Buffer last; /* known, from an earlier slide */
    bool has_last;
} History;

static void slide(void *state, const Slide *rows) {
    History *history = state;
    Text last = history->has_last ? arena_copy(rows->arena, buffer_text(&history->last)) : (Text){0};
    for (size_t i = 0; i < rows->count; i++) {
        uint64_t row = rows->ranges[i].end - 1;
        Result *result = &rows->results[i * rows->stride];
        result->type = RESULT_ABSENT;
        if (row == rows->ranges[i].start) last = (Text){0};
        if (rows->values[row & rows->mask].kind == KIND_MISSING) continue;
        Text text = rows->texts[row & rows->mask];
        if (last.bytes && !padded_texts_equal(text, last))
            *result = (Result){.text = last, .type = RESULT_TEXT};
        last = text;
    }
    history->has_last = last.bytes != NULL;
    history->last.length = 0;
    if (last.bytes) buffer_append(&history->last, last);
}

static void free_window(void *state) { buffer_free(&((History *)state)->last); }

const Function previous_function = {.name = "previous",
                                    .reads = READS_ANY_TEXT,
                                    .window_size = sizeof(History),
                                    .slide = slide,
                                    .free_window = free_window};
