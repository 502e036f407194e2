#include "mrtool/plan/plan.h"

#include "mrtool/functions/functions.h"

#include <stdarg.h>

void plan_default_calls(Plan *plan, const Function *function, ...) {
    if (plan->query.calls.count) return;
    va_list others;
    va_start(others, function);
    for (; function; function = va_arg(others, const Function *))
        ARRAY_PUSH(plan->query.calls, call_of(function));
    va_end(others);
}

static Reads greatest_demand(const Query *query) {
    Reads reads = READS_ANY_TEXT;
    for (size_t i = 0; i < query->calls.count; i++) {
        if (query->calls.items[i].function->reads > reads) reads = query->calls.items[i].function->reads;
    }
    return reads;
}

void plan_aggregate(Plan *plan) {
    plan->query.operation = &aggregate_operator;
    plan->request.reads = greatest_demand(&plan->query);
}

/* Windows hold numbers, unless their functions take any text at all. */
void plan_windows(Plan *plan, const char *frame) {
    Query *query = &plan->query;
    query->operation = &window_operator;
    plan->request.reads = greatest_demand(query) == READS_ANY_TEXT ? READS_ANY_TEXT : READS_NUMBERS;
    Frame usual;
    if (query->frames.count == 0 && frame_read(text_of(frame), &usual)) ARRAY_PUSH(query->frames, usual);
}

void plan_sort(Plan *plan) {
    plan->query.operation = &sort_operator;
    plan->request.reads = READS_NUMBERS_OR_TIMES;
}

static void check_call(const Query *query, const Call *call) {
    const Function *function = call->function;
    Shown name = shown(call->name);
    if (query->frames.count == 0 && !function->finish)
        fail(STATUS_USAGE, "%s needs a moving window, as in: mrtool sma -w 20 -a %s", name.string,
             name.string);
    if (query->frames.count && !function->slide)
        fail(STATUS_USAGE,
             "%s is not for moving windows, but for groups, as in: mrtool summary -k KEY -v VALUE -a %s",
             name.string, name.string);
    if (function->needs_row_frames && query->is_centered)
        fail(STATUS_USAGE, "%s weighs the newest row most, so it cannot have --center", name.string);
    for (size_t i = 0; function->needs_row_frames && i < query->frames.count; i++) {
        if (query->frames.items[i].unit != FRAME_ROWS)
            fail(STATUS_USAGE, "%s weighs rows, so its window is a number of them and not %s", name.string,
                 shown(query->frames.items[i].name).string);
    }
}

static void complete_frames(Plan *plan) {
    Request *request = &plan->request;
    for (size_t i = 0; i < plan->query.frames.count; i++) {
        const Frame *frame = &plan->query.frames.items[i];
        request->needs_instants |= frame_is_timed(frame);
        if (frame->unit == FRAME_ELAPSED && frame->length < MICROSECONDS_A_DAY)
            request->span_under_a_day = frame->name;
        if (plan->query.is_centered && (frame->unit == FRAME_ALL || frame->unit == FRAME_MONTHS))
            fail(STATUS_USAGE, "--center is for windows of rows, or of spans up to weeks, and not for %s",
                 shown(frame->name).string);
    }
    const Selection *times = &request->selections[ROLE_TIME];
    if (request->needs_instants && times->is_given && times->selectors.count - 1 > 1)
        fail(STATUS_USAGE,
             "a window that is a span of time needs one time column in -t, or a date and a clock time");
}

static uint64_t hash_texts(const Texts *texts, uint64_t hash) {
    for (size_t i = 0; i < texts->count; i++) hash = text_hash(texts->items[i], hash);
    return hash + 1;
}

/* It covers the options that change what a map writes. The columns are compared by the lines' schemas. */
static void make_stage_tag(Plan *plan) {
    Query *query = &plan->query;
    uint64_t hash = mix_words(query->top << 3 | query->is_reversed | 2U * plan->request.needs_instants |
                                  4U * (query->top && query->is_unique),
                              0x9e3779b97f4a7c15U) +
                    1;
    hash = hash_texts(&plan->request.conditions, hash_texts(&plan->request.options.missing, hash));
    for (size_t i = 0; query->operation == &aggregate_operator && i < query->calls.count; i++)
        hash = text_hash(arena_copy(&plan->arena, query->calls.items[i].name), hash);
    Buffer tag = {0};
    buffer_print(&tag, "%s.%06x/" MRTOOL_VERSION, plan->job_name, (unsigned)(hash >> 40));
    query->stage_tag = arena_copy(&plan->arena, buffer_text(&tag));
    buffer_free(&tag);
}

void plan_complete(Plan *plan) {
    Query *query = &plan->query;
    for (size_t i = 0; i < query->calls.count; i++) {
        check_call(query, &query->calls.items[i]);
        query->calls.items[i].wants_numbers = plan->output_kind == TO_JSONL;
    }
    complete_frames(plan);
    if (query_cell_count(query, larger(plan->request.selections[ROLE_VALUE].selectors.count, 1)) -
            (query->row_function != NULL) >
        CELL_LIMIT)
        fail(STATUS_USAGE,
             "values times windows times aggregates may not pass the limit of 10,000 cells in a row");
    if (query->stage != STAGE_WHOLE) make_stage_tag(plan);
}

void plan_free(Plan *plan) {
    ARRAY_FREE(plan->inputs);
    ARRAY_FREE(plan->query.calls);
    ARRAY_FREE(plan->query.frames);
    request_free(&plan->request);
    key_rules_free(&plan->key_rules);
    arena_free(&plan->arena);
}
