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

static ModelValue random_value(Random *random, size_t spread, int64_t offset) {
    ModelValue value = {offset + (int64_t)random_below(random, spread) - (int64_t)spread / 2, "NA"};
    int64_t size = llabs(value.thousandths);
    size_t spelling = random_below(random, 12);
    if (spelling == 1) snprintf(value.typed, sizeof value.typed, "%" PRId64 "e-3", value.thousandths);
    if (spelling > 1) {
        snprintf(value.typed, sizeof value.typed, "%s%" PRId64 ".%03d%s", value.thousandths < 0 ? "-" : "",
                 size / 1000, (int)(size % 1000), spelling == 2 ? "000000000000000" : "");
    }
    return value;
}

void model_make(Model *model, Random *random, size_t count) {
    *model = (Model){allocate_zeroed(count, sizeof(ModelRow)), count};
    size_t key_count = 1 + random_below(random, COUNT_OF(keys)), days = random_below(random, 2) ? 91 : 5;
    size_t spread = random_below(random, 2) ? 7 : 2000000;
    int64_t offset = random_below(random, 4) ? 0 : 1000000000000;
    for (size_t i = 0; i < count; i++) {
        ModelRow *row = &model->rows[i];
        row->keys[0] = keys[random_below(random, key_count)];
        row->keys[1] = keys[random_below(random, 3)];
        row->day = (int)random_below(random, days);
        row->hour = 6 * (int)random_below(random, 4);
        row->values[0] = random_value(random, spread, offset);
        row->values[1] = random_value(random, 2000, 0);
        row->line = i;
    }
}

int model_month(int day) { return (day >= 31) + (day >= 60); }

int model_month_start(int month) { return (int[]){-31, 0, 31, 60}[month + 1]; }

void model_print_date(Buffer *out, int day) {
    buffer_print(out, "2024-%02d-%02d", model_month(day) + 1, day - model_month_start(model_month(day)) + 1);
}

void model_save(const Model *model, size_t first, size_t end, uint64_t style, Buffer *out) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\n\n"};
    char separator = ",;"[style & 1];
    for (const ModelRow *row = model->rows + first; row < model->rows + end; row++) {
        const char *quote = style & 2 || strpbrk(row->keys[0], ",\"\n") ? "\"" : "";
        buffer_print(out, "%s", quote);
        for (const char *at = row->keys[0]; *at; at++)
            buffer_append(out, *at == '"' ? TEXT("\"\"") : (Text){at, 1});
        buffer_print(out, "%s%c%s%c", quote, separator, row->keys[1], separator);
        model_print_date(out, row->day);
        buffer_print(out, "%c%02d:00%c%s%c%s%s", separator, row->hour, separator, row->values[0].typed,
                     separator, row->values[1].typed, line_ends[style >> 2 & 3]);
    }
}
