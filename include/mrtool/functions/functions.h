/* The functions. Each is defined in the file of its family, and those that -a takes are listed in
 * functions.c. */
#ifndef MRTOOL_FUNCTIONS_FUNCTIONS_H
#define MRTOOL_FUNCTIONS_FUNCTIONS_H

#include "mrtool/functions/function.h"

extern const Function count_function, sum_function, mean_function, min_function, max_function, var_function,
    stdev_function, pvar_function, pstdev_function, quantile_function, distinct_function, first_function,
    last_function, wma_function, ema_function;

/* The value before, where the value has changed. */
extern const Function previous_function;

/* A sum that is 0 where there are no values, and the total of a row's sums. */
extern const Function subtotal_function;
RowFunction total_of_row;

/* The count that comes with the least and the greatest value. */
extern const Function extremes_count_function;

/* Its state is the number of values, as a uint64_t. */
extern const Accumulator count_accumulator, distinct_count_accumulator;

/* Ends with NULL. */
extern const Function *const all_functions[];

static inline Call call_of(const Function *function) {
    return (Call){function, text_of(function->name), {0}, false};
}

/* Reads a function's name, or a percentile such as p99.9. The text is padded. */
bool call_read(Text name, Call *call);

#endif
