/* Result: what a function gives for one cell. It is exact until it is printed. */
#ifndef MRTOOL_VALUE_RESULT_H
#define MRTOOL_VALUE_RESULT_H

#include "mrtool/value/quotient.h"
#include "mrtool/value/value.h"

typedef enum {
    RESULT_ABSENT,
    RESULT_EXACT, /* the sum alone, printed whole */
    RESULT_QUOTIENT,
    RESULT_ROOT, /* of the quotient */
    RESULT_TIME,
    RESULT_TEXT,
} ResultType;

typedef struct {
    union {
        Quotient quotient;
        Timestamp timestamp;
        Text text; /* padded */
    };
    ResultType type;
} Result;

HOT_INLINE void result_set(Result *result, ResultType type, Sum sum, Uint128 divisor) {
    result->quotient.sum.coefficient = by_halves(sum.coefficient);
    result->quotient.sum.exponent = sum.exponent;
    result->quotient.divisor = divisor;
    result->type = divisor ? type : RESULT_ABSENT;
}

static inline void result_set_count(Result *result, uint64_t count) {
    result_set(result, RESULT_EXACT, (Sum){.coefficient = count}, 1);
}

/* The value is present. */
static inline void result_set_value(Result *result, const Value *value) {
    if (value->kind == KIND_NUMBER)
        result_set(result, RESULT_EXACT, sum_of(value->number), 1);
    else
        *result = (Result){.timestamp = value->timestamp, .type = RESULT_TIME};
}

/* NaN unless it is a number. */
double result_to_double(const Result *result);

typedef enum { CELL_ABSENT, CELL_NUMBER, CELL_TIME, CELL_TEXT } CellType;

/* A padded text that is ready for the output. Only one of CELL_TEXT may need escaping. */
typedef struct {
    const char *bytes;
    uint32_t length;
    CellType type;
} Cell;

/* Prints a column of results, which lie `stride` apart, into cells that lie `cell_stride` apart. Each step
 * waits on a long chain of others, so doing it for many at once is twice as fast as row by row. */
void results_print(const Result *results, size_t stride, size_t count, int precision, Cell *cells,
                   size_t cell_stride, Arena *arena);

#endif
