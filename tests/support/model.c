#include "model.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const keys[] = {"a",
                                   "b",
                                   "",
                                   "007",
                                   "7",
                                   "用户",
                                   "x,y;z",
                                   "say \"hi\"",
                                   "two\nlines",
                                   "a key that is longer than a table's entry",
                                   "a key that is longer than a table's entry too"};

static bool is_missing(const ModelRow *row) { return row->typed[0] == 'N'; }

static void type_value(ModelRow *row, Random *random) {
    int64_t size = llabs(row->thousandths);
    const char *sign = row->thousandths < 0 ? "-" : "";
    size_t spelling = random_below(random, 12);
    if (spelling == 0)
        strcpy(row->typed, "NA");
    else if (spelling == 1)
        snprintf(row->typed, sizeof row->typed, "%" PRId64 "e-3", row->thousandths);
    else
        snprintf(row->typed, sizeof row->typed, "%s%" PRId64 ".%03d%s", sign, size / 1000, (int)(size % 1000),
                 spelling == 2 ? "000000000000000" : "");
}

void model_make(Model *model, Random *random, size_t count) {
    *model = (Model){.rows = allocate_zeroed(count, sizeof(ModelRow)), .count = count};
    model->window = 1 + random_below(random, 200) % (1 + random_below(random, 300));
    model->span_days = 1 + (int)random_below(random, 9);
    model->is_reversed = random_below(random, 2);
    model->is_unique = random_below(random, 2);
    size_t key_count = 1 + random_below(random, COUNT_OF(keys)),
           spread = random_below(random, 2) ? 7 : 2000000;
    for (size_t i = 0; i < count; i++) {
        ModelRow *row = &model->rows[i];
        row->key = keys[random_below(random, key_count)];
        row->day = 1 + (int)random_below(random, 31);
        row->thousandths = ((int64_t)random_below(random, spread) - (int64_t)spread / 3) * 125;
        row->line = i;
        type_value(row, random);
    }
}

void model_save(const Model *model, size_t first, size_t end, uint64_t style, Buffer *out) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\n\n"};
    char separator = ",;"[style & 1];
    for (const ModelRow *row = model->rows + first; row < model->rows + end; row++) {
        const char *quote = style & 2 || strpbrk(row->key, ",\"\n") ? "\"" : "";
        buffer_print(out, "%s", quote);
        for (const char *at = row->key; *at; at++)
            buffer_append(out, *at == '"' ? TEXT("\"\"") : (Text){at, 1});
        buffer_print(out, "%s%c2024-01-%02d%c%s%s", quote, separator, row->day, separator, row->typed,
                     line_ends[style >> 2 & 3]);
    }
}

static int by_line(const ModelRow *one, const ModelRow *other) { return one->line < other->line ? -1 : 1; }

static int by_key_and_day(const void *left, const void *right) {
    const ModelRow *one = left, *other = right;
    if (strcmp(one->key, other->key) != 0) return strcmp(one->key, other->key);
    return one->day != other->day ? one->day - other->day : by_line(one, other);
}

static int by_value(const void *left, const void *right) {
    const ModelRow *one = left, *other = right;
    if (is_missing(one) || is_missing(other))
        return is_missing(one) == is_missing(other) ? by_line(one, other)
                                                    : is_missing(one) - is_missing(other);
    if (one->thousandths == other->thousandths) return by_line(one, other);
    return one->thousandths < other->thousandths ? -1 : 1;
}

static void print_key(Buffer *out, const ModelRow *row) {
    for (const char *at = row->key; *at; at++) buffer_append(out, *at == '\n' ? TEXT("\\n") : (Text){at, 1});
}

static void print_as_typed(Buffer *out, const ModelRow *row) {
    print_key(out, row);
    buffer_print(out, "\t2024-01-%02d\t%s", row->day, row->typed);
}

static void print_number(Buffer *out, int64_t thousandths) {
    buffer_print(out, "\t%s%lld.%03lld", thousandths < 0 ? "-" : "", llabs(thousandths) / 1000,
                 llabs(thousandths) % 1000);
    while (out->bytes[out->length - 1] == '0') out->length--;
    out->length -= out->bytes[out->length - 1] == '.';
}

/* To two decimals. */
static void print_mean(Buffer *out, const ModelRow *first, const ModelRow *end) {
    int64_t sum = 0, count = end - first;
    for (const ModelRow *row = first; row < end; row++) sum += row->thousandths;
    long long hundredths = count ? (llabs(sum) + 5 * count) / (10 * count) : 0;
    buffer_print(out, "\t%s%lld.%02lld", sum < 0 && hundredths ? "-" : "", hundredths / 100,
                 hundredths % 100);
}

static void moving_average(const Model *model, const ModelRow *first, const ModelRow *end, Buffer *out) {
    for (const ModelRow *row = first; row < end; row++) {
        const ModelRow *oldest = first;
        while (row->day - oldest->day >= model->span_days) oldest++;
        print_key(out, row);
        buffer_print(out, "\t2024-01-%02d", row->day);
        print_mean(out, row + 1 - smaller(model->window, (size_t)(row + 1 - first)), row + 1);
        print_mean(out, oldest, row + 1);
        buffer_print(out, "\n");
    }
}

static void version_diff(const ModelRow *first, const ModelRow *end, Buffer *out) {
    for (const ModelRow *row = first; row < end; row++) {
        print_as_typed(out, row);
        if (row > first && strcmp(row[-1].typed, row->typed) != 0) buffer_print(out, "\t%s", row[-1].typed);
        buffer_print(out, "\n");
    }
}

enum { MOVING_AVERAGE, MINMAX_COUNT, MEAN, TRAFFIC_SUM, VERSION_DIFF, RANGE_SORT };

static void fold(size_t job, const ModelRow *first, const ModelRow *end, Buffer *out) {
    int64_t least = INT64_MAX, greatest = INT64_MIN, sum = 0;
    for (const ModelRow *row = first; row < end; row++) {
        if (row->thousandths < least) least = row->thousandths;
        if (row->thousandths > greatest) greatest = row->thousandths;
        sum += row->thousandths;
    }
    int64_t cells[3] = {sum, sum, 2 * sum}, bounds[3] = {least, greatest, (end - first) * 1000};
    print_key(out, first);
    if (job == MEAN) print_mean(out, first, end);
    for (size_t i = 0; job != MEAN && i < 3; i++)
        print_number(out, job == MINMAX_COUNT ? bounds[i] : cells[i]);
    buffer_print(out, "\n");
}

static void range_sort(Model *model, Buffer *out) {
    ModelRow *rows = model->rows;
    for (size_t i = 0; model->is_reversed && i < model->count; i++)
        rows[i].thousandths = -rows[i].thousandths;
    qsort(rows, model->count, sizeof *rows, by_value);
    for (size_t i = 0; i < model->count; i++) {
        if (model->is_unique && i && !is_missing(&rows[i]) && rows[i].thousandths == rows[i - 1].thousandths)
            continue;
        print_as_typed(out, &rows[i]);
        buffer_print(out, "\n");
    }
}

static void run_by_key(Model *model, size_t job, Buffer *out) {
    ModelRow *rows = model->rows, *end = rows;
    for (size_t i = 0; i < model->count; i++) {
        if (job == VERSION_DIFF || !is_missing(&rows[i])) *end++ = rows[i];
    }
    qsort(rows, (size_t)(end - rows), sizeof *rows, by_key_and_day);
    for (const ModelRow *first = rows, *next = rows; first < end; first = next) {
        while (next < end && strcmp(next->key, first->key) == 0) next++;
        if (job == MOVING_AVERAGE)
            moving_average(model, first, next, out);
        else if (job == VERSION_DIFF)
            version_diff(first, next, out);
        else
            fold(job, first, next, out);
    }
}

void model_run(Model *model, size_t job, Buffer *command, Buffer *expected) {
    static const char *const words[] = {"sma -k 1 -t 2 -v 3 -p 2",     "minmax-count -k 1 -v 3",
                                        "mean -k 1 -v 3 -p 2",         "traffic-sum -k 1 -v 3,3",
                                        "version-diff -k 1 -t 2 -v 3", "range-sort -v 3"};
    buffer_print(command, "%s -q --decimal .", words[job]);
    if (job == MOVING_AVERAGE) buffer_print(command, " -w %zu,%dd", model->window, model->span_days);
    if (job == RANGE_SORT)
        buffer_print(command, "%s%s", model->is_reversed ? " -r" : "", model->is_unique ? " -u" : "");
    if (job == RANGE_SORT)
        range_sort(model, expected);
    else
        run_by_key(model, job, expected);
}
