#include "mrtool/functions/functions.h"

#include "mrtool/value/read_number.h"

const Function *const all_functions[] = {
    &count_function,  &sum_function,      &mean_function,     &min_function,
    &max_function,    &var_function,      &stdev_function,    &pvar_function,
    &pstdev_function, &quantile_function, &distinct_function, &first_function,
    &last_function,   &wma_function,      &ema_function,      NULL};

bool call_read(Text name, Call *call) {
    for (const Function *const *function = all_functions; *function; function++) {
        *call = call_of(*function);
        call->fraction = (Decimal){5, -1};
        if (text_equal_ignoring_case(name, call->name)) return true;
    }
    Value percent;
    *call = (Call){.function = &quantile_function, .name = name};
    if (name.length < 2 || lower_case(name.bytes[0]) != 'p' || !is_digit(name.bytes[1]) ||
        !read_plain_number(text_after(name, 1), '.', &percent))
        return false;
    call->fraction = (Decimal){percent.number.coefficient, percent.number.exponent - 2};
    return decimal_compare(&percent.number, &(Decimal){100, 0}) <= 0;
}
