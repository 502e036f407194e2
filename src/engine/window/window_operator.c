/* The window operator. A slice of whole keys is worked out and printed by one worker alone. The slices of one
 * large key pass through a shared series in turn. That hands the worker the rows in its windows to start
 * from; or where those are not enough or too many, it works the slice out itself, and only the printing is in
 * parallel. */

#include "mrtool/engine/sort/row_collector.h"
#include "mrtool/engine/window/row_printer.h"

typedef struct {
    Engine *engine;
    Series series;
    RowPrinter printer;
    LastRows last;
    KeptEntry last_entry;    /* of a series that has no key */
    atomic_bool is_observed; /* of the carried one: the observer wants more rows */

    /* Rows that are worked out but not yet printed. */
    size_t count, capacity;
    ARRAY(DoneRow) rows;
    ARRAY(Result) results;
    Arena arena;
} WindowReducer;

static Collector *new_collector(Engine *engine) {
    return new_row_collector(engine, codec_for_windows(&engine->shape));
}

static size_t row_cost(const Query *query, const Schema *schema) {
    return sizeof(DoneRow) + query_cell_count(query, schema->counts[ROLE_VALUE]) * sizeof(Result);
}

static void *new_reducer(Engine *engine, const OutputFormat *format) {
    const Query *query = engine->query;
    const Schema *schema = &engine->stats.schema;
    WindowReducer *self = allocate(sizeof *self);
    *self = (WindowReducer){.engine = engine,
                            .is_observed = query->observer.observe != NULL,
                            .capacity = 2 * query->budget.output_size / row_cost(query, schema) + 1};
    series_start(&self->series, query, schema);
    row_printer_start(&self->printer, query, schema);
    last_rows_start(&self->last, query->last, format);
    return self;
}

static void free_reducer(void *state) {
    WindowReducer *self = state;
    self->engine->key_count += self->printer.key_count;
    series_free(&self->series);
    row_printer_free(&self->printer);
    last_rows_free(&self->last);
    buffer_free(&self->last_entry.suffix);
    ARRAY_FREE(self->rows);
    ARRAY_FREE(self->results);
    arena_free(&self->arena);
    free(self);
}

/* With no key found, a repeated time is the sign of several series that would be taken for one. */
static void refuse_repeated_times(KeptEntry *last, const Slice *slice) {
    const SortEntry *rows = slice->rows.items;
    for (size_t i = 0; i < slice->rows.count; i++) {
        if (i ? entry_compare(rows[i - 1], rows[i]) != 0 : !kept_entry_ties(last, rows[i])) continue;
        char time[NUMBER_ROOM];
        OrderReader reader = order_reader(rows[i]);
        Value value;
        codec_time(&reader, rows[i], 0, &value);
        fail(STATUS_FAILED,
             "the time %s comes twice, so the input may hold several series, but no key column was found; "
             "name it with -k COLUMN, use -k :file for a series in each file, or -k none for one series",
             shown(text_between(time, value_print(time, &value))).string);
    }
    if (slice->rows.count) keep_entry(last, rows[slice->rows.count - 1]);
}

static void show_to_observer(WindowReducer *self, const Reduction *reduction) {
    WindowReducer *carried = reduction->carried;
    RowObserver observer = self->engine->query->observer;
    const RowCodec *codec = &self->series.codec;
    Value *times = arena_allocate(&self->arena, (codec->time_count + codec->number_count) * sizeof *times),
          *values = times + codec->time_count;
    pipeline_await_commits(reduction->task);
    for (size_t i = 0; i < self->count && carried->is_observed; i++) {
        const DoneRow *row = &self->rows.items[i];
        OrderReader reader = order_reader(row->entry);
        for (size_t column = 0; column < codec->time_count; column++)
            codec_time(&reader, row->entry, column, &times[column]);
        for (size_t column = 0; column < codec->number_count; column++)
            codec_number(codec, row->entry, column, &values[column]);
        ObservedRow observed = {key_of_row(reduction->slice, row), row->starts_key, times, values,
                                self->results.items + i * self->series.cell_count};
        carried->is_observed = observer.observe(observer.context, &observed);
    }
}

static void print_rows(WindowReducer *self, const Reduction *reduction, LastRows *last) {
    if (((WindowReducer *)reduction->carried)->is_observed) show_to_observer(self, reduction);
    row_printer_write(&self->printer, reduction->slice, self->rows.items, self->results.items, self->count,
                      last, reduction->out);
    self->count = 0;
    arena_reset(&self->arena);
}

/* Works out the slice's rows in the series of `owner`, and prints them whenever `most` have gathered. */
static void work_out(WindowReducer *self, WindowReducer *owner, const Reduction *reduction, size_t most) {
    const Slice *slice = reduction->slice;
    Series *series = &owner->series;
    LastRows *last = self->engine->query->last ? &owner->last : NULL;

    series_enter_slice(series, slice);
    most = clamped(series_available(series) - series->done, 1, most);
    ARRAY_RESERVE(self->rows, most);
    ARRAY_RESERVE(self->results, most * series->cell_count);
    for (size_t count = 1; count;) {
        if (self->count == most && series->done < series_available(series)) print_rows(self, reduction, last);
        count = series_advance(series, most - self->count, self->rows.items + self->count,
                               self->results.items + self->count * series->cell_count, &self->arena);
        self->count += count;
    }
    series_leave_slice(series);
    if (!last) return;
    print_rows(self, reduction, last);
    if (slice_is_partial(slice)) row_set_part(reduction->out, slice->part);
    if (slice->ends_key) last_rows_write(last, reduction->out);
}

static void reduce(const Reduction *reduction) {
    WindowReducer *self = reduction->own, *carried = reduction->carried;
    const Schema *schema = &self->engine->stats.schema;
    const Slice *slice = reduction->slice;
    pipeline_enter_order(reduction->task);
    if (schema->lacks_key && schema->counts[ROLE_TIME]) refuse_repeated_times(&carried->last_entry, slice);
    bool is_carried = slice_is_partial(slice) &&
                      (self->engine->query->last || !series_can_hand_over(&carried->series, slice));
    if (is_carried)
        work_out(self, carried, reduction, self->capacity);
    else if (slice_is_partial(slice))
        series_hand_over(&carried->series, slice, &self->series);
    pipeline_leave_order(reduction->task);
    if (!is_carried) work_out(self, self, reduction, smaller(self->capacity, ROWS_AT_ONCE));
    print_rows(self, reduction, NULL);
}

const Operator window_operator = {.orders_ties = true,
                                  .new_collector = new_collector,
                                  .row_cost = row_cost,
                                  .new_reducer = new_reducer,
                                  .reduce = reduce,
                                  .free_reducer = free_reducer};
