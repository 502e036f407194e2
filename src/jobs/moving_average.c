/* moving-average: for each row of a key, in time order, the mean of each window that ends with it. */

#include "mrtool/jobs/jobs.h"

#include <math.h>

/* Most rows fit in their item: a coefficient, its decimal places, and the shape of one time.
 * The others keep a Decimal and the shape of each time in a blob. */
enum {
    PLACES_BITS = 4,
    COEFFICIENT_SHIFT = SHAPE_BITS + PLACES_BITS,
    COEFFICIENT_BITS = 63 - COEFFICIENT_SHIFT,
    STORED_DECIMAL = 20
};

static void pack_long(const Batch *batch, size_t row, Item *item, Arena *arena) {
    size_t time_count = batch->schema->counts[ROLE_TIME];
    char *data = item_make(item, batch->times, time_count, row, false,
                           STORED_DECIMAL + time_count * sizeof(uint32_t), arena);
    data = copy_bytes(data, &batch->values->values[row].number, STORED_DECIMAL);
    for (size_t i = 0; i < time_count; i++)
        data = copy_bytes(data, &(uint32_t){value_shape(&batch->times[i].values[row])}, sizeof(uint32_t));
}

HOT_FUNCTION static void pack(const Query *query, const Batch *batch, Item *rows, Arena *arena) {
    (void)query;
    const size_t time_count = batch->schema->counts[ROLE_TIME];
    for (size_t i = 0; i < batch->count; i++) {
        const Decimal *value = &batch->values->values[i].number;
        uint64_t order = time_count ? value_order(&batch->times->values[i]) : 0,
                 shape = time_count ? value_shape(&batch->times->values[i]) : 0;
        uint64_t places = (uint64_t) - (int64_t)value->exponent;
        bool fits =
            ((Uint128)value->coefficient + ((uint64_t)1 << (COEFFICIENT_BITS - 1))) >> COEFFICIENT_BITS ==
                0 &&
            places >> PLACES_BITS == 0;
        if (LIKELY(fits && time_count <= 1 && !order_has_remainder(order))) {
            rows[i] = item_inline(order, (uint64_t)value->coefficient << COEFFICIENT_SHIFT |
                                             places << SHAPE_BITS | shape);
        } else {
            pack_long(batch, i, &rows[i], arena);
        }
    }
}

HOT_INLINE Decimal value_of(Item row) {
    if (LIKELY(item_is_inline(row))) {
        return (Decimal){(int64_t)row.detail >> (COEFFICIENT_SHIFT + 1),
                         -(int32_t)(item_bits(row) >> SHAPE_BITS & ((1 << PLACES_BITS) - 1))};
    }
    const char *data = item_data(row).bytes;
    int32_t exponent;
    memcpy(&exponent, data + sizeof(Int128), sizeof exponent);
    return (Decimal){(Int128)((Uint128)load_word(data + 8) << 64 | load_word(data)), exponent};
}

HOT_INLINE void read_next_time(OrderReader *times, Item row, size_t index, Value *time) {
    uint32_t shape = item_bits(row) & ((1 << SHAPE_BITS) - 1);
    if (!item_is_inline(row))
        memcpy(&shape, item_data(row).bytes + STORED_DECIMAL + index * sizeof shape, sizeof shape);
    order_read(times, false, shape, time);
}

HOT_INLINE void read_first_time(Item row, Value *time) {
    OrderReader times = order_reader(row);
    read_next_time(&times, row, 0, time);
}

typedef struct {
    Windows windows;
    KeptItem last; /* of the series so far */
} Series;

static size_t result_size(const Query *query) { return query->span_count * sizeof(Average); }

static void *open_series(const Scope *scope) {
    Series *series = allocate_zeroed(1, sizeof *series);
    windows_start(&series->windows, scope->query->spans, scope->query->span_count);
    return series;
}

static void close_series(void *state) {
    Series *series = state;
    windows_free(&series->windows);
    buffer_free(&series->last.tail);
    free(series);
}

/* With no key found, a repeated time is the sign of several series that would be averaged together. */
static void refuse_repeated_times(Series *series, const Stretch *stretch) {
    for (size_t i = 0; i < stretch->count; i++) {
        Item row = stretch->rows[i];
        if (i ? item_compare(stretch->rows[i - 1], row) != 0
              : stretch->starts_key || !kept_item_ties(&series->last, row))
            continue;
        char time[NUMBER_ROOM];
        Value value;
        read_first_time(row, &value);
        fail(STATUS_FAILED,
             "the time %s comes twice, so the input may hold several series, but no key column was found; "
             "name it with -k COLUMN, use -k :file for a series in each file, or -k none for one series",
             shown(text_between(time, value_print(time, &value))).string);
    }
    keep_item(&series->last, stretch->rows[stretch->count - 1]);
}

static void read_instant(const Schema *schema, Item row, Timestamp *timestamp) {
    Value time;
    OrderReader times = order_reader(row);
    read_next_time(&times, row, 0, &time);
    *timestamp = time.timestamp;
    if (time.kind == KIND_NUMBER)
        timestamp_from_number(time.number, schema_columns(schema, ROLE_TIME)->unit, timestamp);
    if (schema->counts[ROLE_TIME] == 1) return;
    read_next_time(&times, row, 1, &time);
    *timestamp = timestamp_join(*timestamp, time.timestamp);
}

HOT_FUNCTION static void advance(void *state, const Scope *scope, const Stretch *stretch) {
    Series *series = state;
    Windows *windows = &series->windows;
    if (scope->schema->lacks_key && scope->schema->counts[ROLE_TIME]) refuse_repeated_times(series, stretch);
    if (stretch->starts_key) windows_clear(windows);
    for (size_t done = 0, count; done < stretch->count; done += count) {
        Vacancy vacancy = windows_vacancy(windows, stretch->count - done);
        const Item *rows = stretch->rows + done;
        count = vacancy.count;
        for (size_t i = 0; i < count; i++) vacancy.values[i] = value_of(rows[i]);
        for (size_t i = 0; vacancy.timestamps && i < count; i++)
            read_instant(scope->schema, rows[i], &vacancy.timestamps[i]);
        windows_advance(windows, count, (Average *)stretch->results + done * windows->window_count,
                        stretch->arena);
    }
}

static inline bool is_shown(const Query *query, const Average *averages, size_t window) {
    return !query->wants_full_windows || averages[window].count == (uint64_t)query->spans[window].length;
}

enum { ROWS_AT_ONCE = 64 };

/* Some rows' cells, printed ahead in loops short enough for the processor to overlap their turns. */
typedef struct {
    size_t time_count, width;
    Cell *cells; /* row by row */
    Text *means;
    char *time_room, *mean_room;
} Sheet;

static Sheet make_sheet(const Scope *scope, size_t rows, Arena *arena) {
    Sheet sheet = {.time_count = scope->schema->counts[ROLE_TIME]};
    sheet.width = sheet.time_count + scope->query->span_count;
    sheet.cells = arena_allocate(arena, rows * sheet.width * (sizeof(Cell) + sizeof(Text) + NUMBER_ROOM));
    sheet.means = (void *)(sheet.cells + rows * sheet.width);
    sheet.time_room = (void *)(sheet.means + rows * sheet.width);
    sheet.mean_room = sheet.time_room + rows * sheet.time_count * NUMBER_ROOM;
    return sheet;
}

HOT_INLINE void print_times(Sheet sheet, const Item *rows, size_t count) {
    char *out = sheet.time_room;
    for (size_t i = 0; i < count; i++) {
        OrderReader reader = order_reader(rows[i]);
        for (size_t column = 0; column < sheet.time_count; column++) {
            Value time;
            read_next_time(&reader, rows[i], column, &time);
            const char *start = out;
            out = value_print(out, &time);
            sheet.cells[i * sheet.width + column] =
                (Cell){start, (uint32_t)(out - start), time.kind != KIND_NUMBER};
        }
    }
}

HOT_INLINE void write_rows(Sheet sheet, const Query *query, const Average *averages, size_t count,
                           RowWriter *out) {
    const size_t windows = sheet.width - sheet.time_count;
    for (; count; count--, averages += windows, sheet.means += windows, sheet.cells += sheet.width) {
        bool shows_any = false;
        for (size_t i = 0; i < windows; i++) {
            bool shows = is_shown(query, averages, i);
            sheet.cells[sheet.time_count + i] =
                (Cell){shows ? sheet.means[i].bytes : NULL, (uint32_t)sheet.means[i].length, false};
            shows_any |= shows;
        }
        if (shows_any) row_of_cells(out, sheet.cells, sheet.width);
    }
}

HOT_FUNCTION static void emit(const Scope *scope, const Stretch *stretch, RowWriter *out) {
    const Query *query = scope->query;
    const size_t most = smaller(stretch->count, ROWS_AT_ONCE / query->span_count + 1);
    const Sheet sheet = make_sheet(scope, most, stretch->arena);
    for (size_t done = 0; done < stretch->count; done += most) {
        size_t count = smaller(stretch->count - done, most);
        const Average *averages = (const Average *)stretch->results + done * query->span_count;
        averages_print(averages, count * query->span_count, query->precision, sheet.mean_room, sheet.means);
        print_times(sheet, stretch->rows + done, count);
        write_rows(sheet, query, averages, count, out);
    }
    arena_shrink_last(stretch->arena, (const char *)sheet.cells);
}

static void plot(const Scope *scope, const Stretch *stretch, Chart *chart) {
    const Query *query = scope->query;
    const Average *averages = stretch->results;
    double *heights = arena_allocate(stretch->arena, chart->line_count * sizeof *heights);
    size_t time_count = smaller(scope->schema->counts[ROLE_TIME], 2);
    for (size_t i = 0; i < stretch->count; i++, averages += query->span_count) {
        Value times[2];
        OrderReader reader = order_reader(stretch->rows[i]);
        for (size_t column = 0; column < time_count; column++)
            read_next_time(&reader, stretch->rows[i], column, &times[column]);
        heights[0] = decimal_to_double(value_of(stretch->rows[i]));
        for (size_t window = 0; window < query->span_count; window++) {
            heights[window + 1] = is_shown(query, averages, window)
                                      ? sum_to_double(&averages[window].sum) / (double)averages[window].count
                                      : (double)NAN;
        }
        chart_add(chart, times, time_count, heights);
    }
}

static void label(const Scope *scope, OutputFormat *form) {
    for (size_t i = 0; i < scope->schema->counts[ROLE_TIME]; i++)
        output_format_add_label(form, schema_columns(scope->schema, ROLE_TIME)[i].name, "time");
    for (size_t i = 0; i < scope->query->span_count; i++) {
        Text name = scope->query->spans[i].name;
        output_format_add_label(form, TEXT(""), "sma_%.*s", (int)name.length, name.bytes);
    }
}

const Job moving_average_job = {
    .name = "moving-average",
    .alias = "sma",
    .summary = "moving averages of each key's values, in time order",
    .description = "Prints the key, the time and one mean for each window, for every row in time order.\n"
                   "A window that is not yet full averages what it has.",
    .example = "printf '2024-01-02,10\\n2024-01-03,20\\n' | mrtool sma -w 2",
    .options = TAKES_WINDOW | TAKES_PRECISION,
    .reads = READS_NUMBERS,
    .roles = {.needs = {NEED_IF_FOUND, NEED_ALWAYS, NEED_ALWAYS},
              .key_names = (const char *const[]){"symbol", "ticker", "code", "ts_code", "url", "name",
                                                 "股票代码", "代码", NULL},
              .value_names = {(const char *const[]){"close", "close/last", "value", "price", "收盘价", "收盘",
                                                    NULL}},
              .positions = (const DefaultPositions[]){{.width = 3, .positions = {{1}, {2}, {3}}},
                                                      {.width = 2, .positions = {{0}, {1}, {2}}},
                                                      {.width = 1, .positions = {{0}, {0}, {1}}},
                                                      {0}}},
    .label = label,
    .scan = &(const Scan){pack, result_size, open_series, advance, emit, plot, close_series},
};
