#include "model.h"

typedef struct {
    char unit; /* r for rows, d for days, m for a month, a for all */
    int length;
} ModelFrame;

typedef struct {
    Random *random;
    Buffer *command, *out;
    size_t key_count, time_count, value_count;
    const char *functions[4];
    size_t function_count;
    ModelFrame frames[2];
    size_t frame_count, last;
    bool is_centered, wants_full, keeps_value, wants_changed;
} Run;

/* Adds the flag to the command, one time in three. */
static bool maybe(Run *run, const char *flag) {
    bool is_chosen = random_below(run->random, 3) == 0;
    if (is_chosen) buffer_print(run->command, " %s", flag);
    return is_chosen;
}

static int hours(const ModelRow *row) { return 24 * row->day + row->hour; }

static int compare_keys(const ModelRow *one, const ModelRow *other) {
    int order = strcmp(one->keys[0], other->keys[0]);
    return order ? order : strcmp(one->keys[1], other->keys[1]);
}

static int by_line(const ModelRow *one, const ModelRow *other) { return one->line < other->line ? -1 : 1; }

static int by_key_and_time(const void *left, const void *right) {
    if (compare_keys(left, right)) return compare_keys(left, right);
    return hours(left) != hours(right) ? hours(left) - hours(right) : by_line(left, right);
}

static int by_value(const void *left, const void *right) {
    const ModelValue *one = ((const ModelRow *)left)->values, *other = ((const ModelRow *)right)->values;
    if (is_absent(one) != is_absent(other)) return is_absent(one) - is_absent(other);
    if (is_absent(one) || one->thousandths == other->thousandths) return by_line(left, right);
    return one->thousandths < other->thousandths ? -1 : 1;
}

static void print_leading(Buffer *out, const ModelRow *row, size_t key_count, size_t time_count) {
    for (const char *at = row->keys[0]; *at; at++)
        buffer_append(out, *at == '\n' ? TEXT("\\n") : (Text){at, 1});
    if (key_count > 1) buffer_print(out, "\t%s", row->keys[1]);
    if (time_count > 0) buffer_print(out, "\t"), model_print_date(out, row->day);
    if (time_count > 1) buffer_print(out, "\t%02d:00", row->hour);
}

static void print_as_typed(Buffer *out, const ModelRow *row) {
    print_leading(out, row, 2, 2);
    buffer_print(out, "\t%s\t%s", row->values[0].typed, row->values[1].typed);
}

/* A key's rows. */
typedef struct {
    const ModelRow *first, *end;
} Rows;

typedef struct {
    Rows rows;
    bool is_full;
} ModelWindow;

static ModelWindow window_of_rows(const Run *run, int length, Rows all, const ModelRow *row) {
    ptrdiff_t before = run->is_centered ? length / 2 : length - 1, after = length - before;
    ModelWindow window = {all, row - all.first >= before && all.end - row >= after};
    if (row - all.first > before) window.rows.first = row - before;
    if (all.end - row > after) window.rows.end = row + after;
    return window;
}

static ModelWindow window_of(const Run *run, ModelFrame frame, Rows all, const ModelRow *row) {
    if (frame.unit == 'r') return window_of_rows(run, frame.length, all, row);
    Rows rows = {all.first, row + 1};
    if (frame.unit == 'a') return (ModelWindow){rows, true};
    int reach = (run->is_centered ? 12 : 24) * frame.length;
    if (frame.unit == 'm') {
        int start = model_month_start(model_month(row->day)),
            same_day = model_month_start(model_month(row->day) - 1) + row->day - start;
        reach = 24 * (row->day - (same_day < start ? same_day : start - 1));
    }
    while (hours(rows.first) <= hours(row) - reach) rows.first++;
    while (run->is_centered && rows.end < all.end && hours(rows.end) <= hours(row) + reach) rows.end++;
    return (ModelWindow){rows, rows.first > all.first && (!run->is_centered || rows.end < all.end)};
}

static void print_moving(const Run *run, Rows all, const ModelRow *row) {
    bool has_full = false;
    for (size_t i = 0; i < run->frame_count; i++)
        has_full |= window_of(run, run->frames[i], all, row).is_full;
    if (run->wants_full && !has_full) return;
    print_leading(run->out, row, run->key_count, run->time_count);
    if (run->keeps_value) buffer_print(run->out, "\t%s", row->values[1].typed);
    for (size_t value = 0; value < run->value_count; value++) {
        for (const ModelFrame *frame = run->frames; frame < run->frames + run->frame_count; frame++) {
            ModelWindow window = window_of(run, *frame, all, row);
            Rows rows = window.rows;
            for (const char *const *name = run->functions; name < run->functions + run->function_count;
                 name++) {
                const ModelRow *first =
                    strcmp(*name, "ema") == 0 && frame->length > 1 ? all.first : rows.first;
                if (run->wants_full && !window.is_full)
                    buffer_print(run->out, "\t");
                else
                    model_print_function(run->out, *name, first, rows.end, value, (size_t)frame->length);
            }
        }
    }
    buffer_print(run->out, "\n");
}

static void print_version(const Run *run, Rows all, const ModelRow *row) {
    bool has_changed = row > all.first && strcmp(row[-1].values[0].typed, row->values[0].typed) != 0;
    if (run->wants_changed && !has_changed) return;
    print_as_typed(run->out, row);
    buffer_print(run->out, "%s%s\n", has_changed ? "\t" : "", has_changed ? row[-1].values[0].typed : "");
}

static void print_group(const Run *run, Rows all, const ModelRow *row) {
    if (row > all.first) return;
    print_leading(run->out, row, run->key_count, 0);
    for (size_t value = 0; value < run->value_count; value++) {
        for (size_t i = 0; i < run->function_count; i++)
            model_print_function(run->out, run->functions[i], all.first, all.end, value, 0);
    }
    buffer_print(run->out, "\n");
}

static void print_traffic(const Run *run, Rows all, const ModelRow *row) {
    if (row > all.first) return;
    print_group(run, all, row);
    run->out->length--;
    model_print_function(run->out, "sum", all.first, all.end, 0, 0);
    buffer_print(run->out, "\n");
}

static void keep_last_lines(Buffer *out, size_t start, size_t count) {
    size_t kept = out->length;
    for (size_t i = 0; i < count && kept > start; i++) {
        for (kept--; kept > start && out->bytes[kept - 1] != '\n';) kept--;
    }
    if (kept > start) memmove(out->bytes + start, out->bytes + kept, out->length - kept);
    out->length -= kept - start;
}

typedef void PrintRow(const Run *run, Rows all, const ModelRow *row);

/* Blanks the columns that the command does not name, so that one order serves all commands. */
static void run_by_key(Run *run, Model *model, PrintRow *print, bool keeps_absent) {
    ModelRow *rows = model->rows, *end = rows;
    buffer_print(run->command, " -k %s -v %s %s", run->key_count > 1 ? "1,2" : "1",
                 run->value_count > 1 ? "5,6" : "5", (const char *[]){"", "-t 3", "-t 3,4"}[run->time_count]);
    for (ModelRow *row = rows; row < rows + model->count; row++) {
        if (run->key_count < 2) row->keys[1] = "";
        if (run->time_count < 2) row->hour = 0;
        if (run->time_count < 1) row->day = 0;
        if (keeps_absent || !is_absent(&row->values[0]) || !is_absent(&row->values[run->value_count - 1]))
            *end++ = *row;
    }
    qsort(rows, (size_t)(end - rows), sizeof *rows, by_key_and_time);
    for (Rows all = {rows, rows}; all.first < end; all.first = all.end) {
        size_t start = run->out->length;
        while (all.end < end && compare_keys(all.end, all.first) == 0) all.end++;
        for (const ModelRow *row = all.first; row < all.end; row++) print(run, all, row);
        if (run->last) keep_last_lines(run->out, start, run->last);
    }
}

static void choose_functions(Run *run, const char *one_more, const char *another, const char *third) {
    const char *const names[] = {"count", "sum",  "mean",   "min",    "max", "var",
                                 "stdev", "pvar", "pstdev", "median", "p0",  "p25",
                                 "p99.9", "p100", one_more, another,  third};
    size_t pick = random_below(run->random, COUNT_OF(names)), wanted = 1 + random_below(run->random, 4);
    for (; run->function_count < wanted; pick += 1 + random_below(run->random, 4)) {
        run->functions[run->function_count] = names[pick % COUNT_OF(names)];
        buffer_print(run->command, " -a %s", run->functions[run->function_count++]);
    }
}

static void moving_average(Run *run, Model *model) {
    bool has_only_rows = true;
    buffer_print(run->command, "sma -p 2");
    run->is_centered = maybe(run, "--center");
    run->wants_full = maybe(run, "--full");
    run->keeps_value = maybe(run, "--keep 6");
    run->last = maybe(run, "--last 3") ? 3 : 0;
    run->frame_count = 1 + random_below(run->random, 2);
    for (size_t i = 0; i < run->frame_count; i++) {
        ModelFrame *frame = &run->frames[i];
        frame->unit = "rrdrma"[random_below(run->random, run->is_centered ? 4 : 6 - 2 * i)];
        frame->length =
            (int)(1 + i +
                  2 * random_below(run->random, frame->unit == 'r' && random_below(run->random, 2) ? 60 : 4));
        has_only_rows &= frame->unit == 'r' && !run->is_centered;
        if (frame->unit == 'r' || frame->unit == 'd')
            buffer_print(run->command, " -w %d%s", frame->length, frame->unit == 'd' ? "d" : "");
        else
            buffer_print(run->command, " -w %s", frame->unit == 'm' ? "1mo" : "all");
    }
    choose_functions(run, has_only_rows ? "wma" : "p10", has_only_rows ? "ema" : "p90", "p75");
    run_by_key(run, model, print_moving, false);
}

static void summary(Run *run, Model *model) {
    buffer_print(run->command, "summary -p 2");
    choose_functions(run, "distinct", "first", "last");
    bool needs_time = false;
    for (size_t i = 0; i < run->function_count; i++)
        needs_time |= strcmp(run->functions[i], "first") == 0 || strcmp(run->functions[i], "last") == 0;
    run->time_count = needs_time ? random_below(run->random, 3) : 0;
    run_by_key(run, model, print_group, true);
}

static void preset(Run *run, Model *model, const char *words, const char *const *functions, PrintRow *print) {
    buffer_print(run->command, "%s", words);
    for (; *functions; functions++) run->functions[run->function_count++] = *functions;
    run->time_count = 0;
    run->value_count = 1;
    run_by_key(run, model, print, false);
}

static void version_diff(Run *run, Model *model) {
    buffer_print(run->command, "version-diff");
    run->wants_changed = maybe(run, "--changed");
    run->last = maybe(run, "--last 2") ? 2 : 0;
    run->key_count = run->time_count = 2;
    run->value_count = 1;
    run_by_key(run, model, print_version, true);
}

static void range_sort(Run *run, Model *model) {
    buffer_print(run->command, "range-sort -v 5");
    bool is_reversed = maybe(run, "-r"), is_unique = maybe(run, "-u");
    size_t left = maybe(run, "--top 7") ? 7 : SIZE_MAX;
    ModelRow *rows = model->rows;
    for (size_t i = 0; is_reversed && i < model->count; i++) rows[i].values[0].thousandths *= -1;
    qsort(rows, model->count, sizeof *rows, by_value);
    for (const ModelRow *row = rows; row < rows + model->count && left; row++) {
        if (is_unique && row > rows && !is_absent(row->values) &&
            row->values[0].thousandths == row[-1].values[0].thousandths)
            continue;
        print_as_typed(run->out, row);
        buffer_print(run->out, "\n");
        left--;
    }
}

static void filter_rows(Model *model) {
    size_t kept = 0;
    for (const ModelRow *row = model->rows; row < model->rows + model->count; row++) {
        if (!is_absent(&row->values[1]) && row->values[1].thousandths > -500 && row->day != 2)
            model->rows[kept++] = *row;
    }
    model->count = kept;
}

void model_run(Model *model, size_t job, Random *random, Buffer *command, Buffer *expected) {
    Run run = {.random = random, .command = command, .out = expected};
    run.key_count = 1 + random_below(random, 2);
    run.time_count = 1 + random_below(random, 2);
    run.value_count = 1 + random_below(random, 2);
    bool is_filtered = random_below(random, 4) == 0;
    if (is_filtered) filter_rows(model);
    switch (job) {
    case 0:
        preset(&run, model, "minmax-count", (const char *[]){"min", "max", "count", NULL}, print_group);
        break;
    case 1: preset(&run, model, "mean -p 2", (const char *[]){"mean", NULL}, print_group); break;
    case 2: preset(&run, model, "traffic-sum", (const char *[]){"sum", NULL}, print_traffic); break;
    case 3: version_diff(&run, model); break;
    case 4: range_sort(&run, model); break;
    case 5:
    case 6: summary(&run, model); break;
    default: moving_average(&run, model);
    }
    buffer_print(command, " -q --no-header --decimal .%s",
                 is_filtered ? " --where 6>-0.5 --where 3!=2024-01-03" : "");
}
