#include "model.h"

#include <math.h>

/* The values that are present, in their rows' order. */
typedef struct {
    const ModelValue **items;
    int64_t count;
} Present;

static void print_whole(Buffer *out, int64_t thousandths) {
    buffer_print(out, "%s%lld.%03lld", thousandths < 0 ? "-" : "", llabs(thousandths) / 1000,
                 llabs(thousandths) % 1000);
    while (out->bytes[out->length - 1] == '0') out->length--;
    out->length -= out->bytes[out->length - 1] == '.';
}

static void print_hundredths(Buffer *out, long long hundredths) {
    buffer_print(out, "%s%lld.%02lld", hundredths < 0 ? "-" : "", llabs(hundredths) / 100,
                 llabs(hundredths) % 100);
}

static void print_rounded(Buffer *out, Int128 thousandths, Int128 divisor) {
    int sign = thousandths < 0 ? -1 : 1;
    print_hundredths(out, sign * (long long)((sign * thousandths + 5 * divisor) / (10 * divisor)));
}

static void print_spread(Buffer *out, const char *name, Present values) {
    Int128 sum = 0, squares = 0, count = values.count, divisor = count * (count - (name[0] != 'p'));
    for (int64_t i = 0; i < values.count; i++) {
        Int128 value = values.items[i]->thousandths - values.items[0]->thousandths;
        sum += value;
        squares += value * value;
    }
    Int128 millionths = count * squares - sum * sum;
    if (divisor && strstr(name, "var")) print_rounded(out, millionths, 1000 * divisor);
    if (!divisor || strstr(name, "var")) return;
    long long root = (long long)sqrt((double)millionths / (double)divisor / 100) + 2;
    while (root && divisor * 100 * (2 * root - 1) * (2 * root - 1) > 4 * millionths) root--;
    print_hundredths(out, root);
}

static void print_weighted(Buffer *out, Present values, bool is_linear) {
    Int128 sum = 0, weights = 0;
    for (int64_t i = 0; i < values.count; i++) {
        sum += (Int128)values.items[i]->thousandths * (is_linear ? i + 1 : 1);
        weights += is_linear ? i + 1 : 1;
    }
    print_rounded(out, sum, weights);
}

/* Counted from the first value, in units so small that their rounding does not show. */
static void print_ema(Buffer *out, Present values, size_t window) {
    const Int128 unit = (Int128)power_of_ten(18);
    Int128 average = 0, first = values.items[0]->thousandths;
    for (int64_t i = 1; i < values.count; i++)
        average += ((values.items[i]->thousandths - first) * unit - average) * 2 / (Int128)(window + 1);
    print_rounded(out, first * unit + average, unit);
}

static int by_number(const void *left, const void *right) {
    int64_t one = (*(const ModelValue *const *)left)->thousandths,
            other = (*(const ModelValue *const *)right)->thousandths;
    return (one > other) - (one < other);
}

static void print_ranked(Buffer *out, const char *name, Present values) {
    qsort((void *)values.items, (size_t)values.count, sizeof(const ModelValue *), by_number);
    if (strcmp(name, "min") == 0 || strcmp(name, "max") == 0) {
        print_whole(out, values.items[name[1] == 'i' ? 0 : values.count - 1]->thousandths);
        return;
    }
    int64_t place = (name[0] == 'p' ? lround(10 * strtod(name + 1, NULL)) : 500) * (values.count - 1);
    Int128 below = values.items[place / 1000]->thousandths,
           above = values.items[(place + 999) / 1000]->thousandths;
    print_rounded(out, below * 1000 + (above - below) * (place % 1000), 1000);
}

static int64_t count_distinct(Present values) {
    int64_t count = 0;
    for (int64_t i = 0; i < values.count; i++) {
        int64_t earliest = 0;
        while (strcmp(values.items[earliest]->typed, values.items[i]->typed) != 0) earliest++;
        count += earliest == i;
    }
    return count;
}

static int64_t sum_all(Present values) {
    int64_t sum = 0;
    for (int64_t i = 0; i < values.count; i++) sum += values.items[i]->thousandths;
    return sum;
}

static void print_of_some(Buffer *out, const char *name, Present values, size_t window) {
    if (strcmp(name, "sum") == 0)
        print_whole(out, sum_all(values));
    else if (strcmp(name, "mean") == 0 || strcmp(name, "wma") == 0)
        print_weighted(out, values, name[0] == 'w');
    else if (strstr(name, "var") || strstr(name, "stdev"))
        print_spread(out, name, values);
    else if (strcmp(name, "ema") == 0)
        print_ema(out, values, window);
    else if (strcmp(name, "first") == 0 || strcmp(name, "last") == 0)
        buffer_print(out, "%s", values.items[name[0] == 'f' ? 0 : values.count - 1]->typed);
    else
        print_ranked(out, name, values);
}

void model_print_function(Buffer *out, const char *name, const ModelRow *first, const ModelRow *end,
                          size_t value, size_t window) {
    Present values = {
        (const ModelValue **)allocate_zeroed((size_t)(end - first) + 1, sizeof(const ModelValue *)), 0};
    for (const ModelRow *row = first; row < end; row++) {
        if (!is_absent(&row->values[value])) values.items[values.count++] = &row->values[value];
    }
    buffer_print(out, "\t");
    if (strcmp(name, "count") == 0 || strcmp(name, "distinct") == 0)
        print_whole(out, 1000 * (name[0] == 'c' ? values.count : count_distinct(values)));
    else if (values.count)
        print_of_some(out, name, values, window);
    free((void *)values.items);
}
