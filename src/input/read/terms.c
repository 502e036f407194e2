#include "mrtool/input/read/terms.h"

#include "mrtool/base/vector.h"

static Value *as_timestamps(Rows *rows, const Value *numbers, TimeUnit unit) {
    Value *times = arena_allocate(&rows->arena, rows->count * sizeof *times);
    for (size_t row = 0; row < rows->count; row++) {
        times[row] = numbers[row];
        if (numbers[row].kind == KIND_NUMBER &&
            timestamp_from_number(numbers[row].number, unit, &times[row].timestamp))
            times[row].kind = KIND_DATE;
    }
    return times;
}

/* Neighbouring rows mostly fall in one bucket, which is then printed once. */
HOT_INLINE Text *print_buckets(Rows *rows, const Value *starts) {
    const size_t count = rows->count;
    Text *texts = arena_allocate(&rows->arena, count * sizeof *texts), printed = {0};
    char *room = arena_allocate(&rows->arena, count * TIMESTAMP_ROOM);
    Timestamp last = {0};
    PrintedMonth month = {0};
    for (size_t row = 0; row < count; row++) {
        const Timestamp *start = &starts[row].timestamp;
        texts[row] = empty_text();
        if (!value_is_present(&starts[row])) continue;
        if (start->microseconds != last.microseconds || start->spelling != last.spelling) {
            printed = text_between(room, timestamp_print_next(room, start, &month));
            room += TIMESTAMP_ROOM / 2; /* a bucket has no fraction */
            last = (Timestamp){start->microseconds, 0, start->spelling};
        }
        texts[row] = printed;
    }
    return texts;
}

HOT_FUNCTION static Column cut_to_buckets(Rows *rows, const Value *times, TimeBucket bucket) {
    Value *starts = arena_allocate(&rows->arena, rows->count * sizeof *starts);
    for (size_t row = 0, count = rows->count; row < count; row++) {
        starts[row].kind = times[row].kind;
        if (value_is_present(&times[row]))
            starts[row].timestamp = bucket_start(bucket, &times[row].timestamp);
    }
    return (Column){print_buckets(rows, starts), starts};
}

static Column evaluate_operand(Cursor *cursor, const Operand *operand, bool needs_instants) {
    Rows *rows = &cursor->rows;
    const Field *field = &cursor->layout->fields[operand->field];
    Column column = {rows_texts(rows, operand->field), rows_values(rows, operand->field)};
    if (field->unit && field->kind == KIND_NUMBER && (needs_instants || operand->has_bucket))
        column.values = as_timestamps(rows, column.values, field->unit);
    return operand->has_bucket ? cut_to_buckets(rows, column.values, operand->bucket) : column;
}

typedef enum { TRUTH_NO, TRUTH_YES, TRUTH_MISSING, TRUTH_INVALID } Truth;

static void test_texts(const Term *term, const Text *texts, size_t count, uint8_t *truths) {
    for (size_t row = 0; row < count; row++) {
        bool is_found = term->test == TEST_CONTAINS &&
                        (term->texts[0].length == 0 || text_find(texts[row], term->texts[0]));
        for (size_t i = 0; term->test == TEST_IS_AMONG && i < term->text_count; i++)
            is_found |= padded_texts_equal(texts[row], term->texts[i]);
        truths[row] = is_found != term->is_negated;
    }
}

HOT_FUNCTION static void compare_values(unsigned outcomes, const Value *left, const Value *right,
                                        size_t right_step, size_t count, uint8_t *truths) {
    for (size_t row = 0; row < count; row++, right += right_step) {
        if (LIKELY(left[row].kind == right->kind && value_is_present(right)))
            truths[row] = outcomes >> (value_compare(&left[row], right) + 1) & 1;
        else
            truths[row] =
                left[row].kind == KIND_INVALID || right->kind == KIND_INVALID ? TRUTH_INVALID : TRUTH_MISSING;
    }
}

static void test_rows(Cursor *cursor, const Term *term, uint8_t *truths) {
    Column left = evaluate_operand(cursor, &term->left, true);
    size_t count = cursor->rows.count;
    if (term->test == TEST_COMPARE) {
        const Value *right =
            term->has_right ? evaluate_operand(cursor, &term->right, true).values : &term->constant;
        compare_values(term->outcomes, left.values, right, term->has_right, count, truths);
        return;
    }
    test_texts(term, left.texts, count, truths);
    for (size_t row = 0; term->left.has_bucket && row < count; row++) {
        if (left.values[row].kind == KIND_INVALID) truths[row] = TRUTH_INVALID;
    }
}

void term_filter(Cursor *cursor, const Term *term) {
    Rows *rows = &cursor->rows;
    uint8_t truths[BATCH_ROWS], any = 0;
    test_rows(cursor, term, truths);
    for (size_t row = 0; row < rows->count; row++) {
        uint8_t status = truths[row] == TRUTH_NO || truths[row] == TRUTH_MISSING ? ROW_LEFT_OUT : 0;
        rows->statuses[row] |= status;
        any |= status;
    }
    rows->has_statuses |= any;
}

Column term_evaluate(Cursor *cursor, const Term *term) {
    if (term->test == TEST_NONE) return evaluate_operand(cursor, &term->left, false);
    Rows *rows = &cursor->rows;
    uint8_t truths[BATCH_ROWS] = {0};
    test_rows(cursor, term, truths);
    const char *digits = arena_copy(&rows->arena, TEXT("01")).bytes;
    Value *values = arena_allocate(&rows->arena, rows->count * sizeof *values);
    Text *texts = arena_allocate(&rows->arena, rows->count * sizeof *texts);
    for (size_t row = 0; row < rows->count; row++) {
        bool is_known = truths[row] <= TRUTH_YES;
        values[row] = (Value){.number = {truths[row], 0}, .kind = is_known ? KIND_NUMBER : KIND_MISSING};
        texts[row] = (Text){digits + (truths[row] & 1), is_known};
    }
    return (Column){texts, values};
}
