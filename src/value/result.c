#include "mrtool/value/result.h"

#include <math.h>

double result_to_double(const Result *result) {
    if (result->type == RESULT_ABSENT || result->type > RESULT_ROOT) return (double)NAN;
    double quotient =
        decimal_to_double(sum_leading_digits(&result->quotient.sum)) / (double)result->quotient.divisor;
    return result->type == RESULT_ROOT ? sqrt(quotient) : quotient;
}

/* Returns false for a result that is no short number. */
static bool round_result(const Result *result, int precision, int *places, Decimal *number) {
    const Quotient *quotient = &result->quotient;
    if (result->type == RESULT_ROOT && root_round_to(quotient, precision, *places, number)) return true;
    if (result->type != RESULT_QUOTIENT && result->type != RESULT_ROOT) return false;
    if (!(result->type == RESULT_ROOT ? root_round : quotient_round)(quotient, precision, number))
        return false;
    *places = -number->exponent;
    return true;
}

static Cell print_otherwise(const Result *result, int precision, Arena *arena) {
    if (result->type == RESULT_ABSENT) return (Cell){empty_text().bytes, 0, CELL_ABSENT};
    if (result->type == RESULT_TEXT)
        return (Cell){result->text.bytes, (uint32_t)result->text.length, CELL_TEXT};
    char *out = arena_allocate(arena, NUMBER_ROOM), *end;
    if (result->type == RESULT_TIME)
        end = timestamp_print(out, &result->timestamp);
    else if (result->type == RESULT_EXACT)
        end = sum_print(out, &result->quotient.sum);
    else
        end = (result->type == RESULT_ROOT ? root_print : quotient_print)(out, &result->quotient, precision);
    arena_shrink_last(arena, end);
    return (Cell){out, (uint32_t)(end - out), result->type == RESULT_TIME ? CELL_TIME : CELL_NUMBER};
}

enum { AT_ONCE = 64, USUAL_ROOM = 32, NOT_SHORT = INT32_MAX };

/* Returns whether all are short numbers. */
HOT_INLINE bool round_results(const Result *result, size_t stride, size_t count, int precision, int *places,
                              Decimal *numbers) {
    bool are_all_short = true;
    int tried = *places;
    for (size_t i = 0; i < count; i++, result += stride) {
        if (LIKELY(result->type == RESULT_QUOTIENT &&
                   quotient_round_to(&result->quotient, precision, tried, &numbers[i])))
            continue;
        if (result->type == RESULT_EXACT && !sum_is_wide(&result->quotient.sum)) {
            numbers[i] = (Decimal){result->quotient.sum.coefficient, result->quotient.sum.exponent};
        } else if (!round_result(result, precision, places, &numbers[i])) {
            numbers[i].exponent = NOT_SHORT;
            are_all_short = false;
        }
        tried = *places;
    }
    return are_all_short;
}

HOT_INLINE void print_results(const Result *results, size_t stride, size_t count, int precision, Cell *cells,
                              size_t cell_stride, Arena *arena) {
    int places = precision == PRECISION_DEFAULT ? SIGNIFICANT_DIGITS - 3 : precision;
    for (size_t size; (size = smaller(count, AT_ONCE));
         count -= size, results += size * stride, cells += size * cell_stride) {
        Decimal numbers[AT_ONCE];
        bool are_all_short = round_results(results, stride, size, precision, &places, numbers);
        char *room = arena_allocate(arena, size * NUMBER_ROOM);
        for (size_t i = 0; i < size; i++, room += USUAL_ROOM) {
            if (UNLIKELY(numbers[i].exponent == NOT_SHORT)) continue;
            bool keeps_zeros = precision != PRECISION_DEFAULT && results[i * stride].type != RESULT_EXACT;
            char *end = decimal_print(room, numbers[i], keeps_zeros ? KEEP_ZEROS : DROP_ZEROS);
            cells[i * cell_stride] = (Cell){room, (uint32_t)(end - room), CELL_NUMBER};
            /* A fixed step keeps the next text from waiting for this one's length. */
            while (UNLIKELY(room + USUAL_ROOM < end)) room += USUAL_ROOM;
        }
        arena_shrink_last(arena, room);
        for (size_t i = 0; !are_all_short && i < size; i++) {
            if (numbers[i].exponent == NOT_SHORT)
                cells[i * cell_stride] = print_otherwise(&results[i * stride], precision, arena);
        }
    }
}

/* The usual precision gets a copy of the loops in which it is a constant. */
HOT_FUNCTION void results_print(const Result *results, size_t stride, size_t count, int precision,
                                Cell *cells, size_t cell_stride, Arena *arena) {
    if (precision == PRECISION_DEFAULT)
        print_results(results, stride, count, PRECISION_DEFAULT, cells, cell_stride, arena);
    else
        print_results(results, stride, count, precision, cells, cell_stride, arena);
}
