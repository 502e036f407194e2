/* range-sort: numbers, or rows by a number or a time, in order and as typed; cut into ranges on request. */

#include "mrtool/engine/passing.h"
#include "mrtool/jobs/jobs.h"

/* A number alone that prints back just as it was typed needs no text: its item holds the coefficient and
 * the decimal places. Any other row is its fields, in a blob. */
enum { PLACES_BITS = 5, COEFFICIENT_BITS = 63 - PLACES_BITS };

static inline bool prints_as_typed(const Value *value, Text typed) {
    if (value->kind != KIND_NUMBER || !value->is_plain) return false;
    Uint128 magnitude = magnitude_of(value->number.coefficient);
    size_t places = (size_t) - (int64_t)value->number.exponent;
    size_t length = (value->number.coefficient < 0) +
                    larger((size_t)word_digit_count((uint64_t)magnitude), places + 1) + (places > 0);
    return length == typed.length && magnitude >> (COEFFICIENT_BITS - 1) == 0 && places >> PLACES_BITS == 0;
}

static void pack_text_row(const Query *query, const Value *value, Text fields, Item *row, Arena *arena) {
    memcpy(item_make(row, value, value_is_present(value), 0, query->is_reversed, fields.length, arena),
           fields.bytes, fields.length);
    if (!value_is_present(value)) row->order = ORDER_OF_MISSING;
}

static void pack(const Query *query, const Batch *batch, Item *rows, Arena *arena) {
    const bool is_bare = batch->schema->is_bare, is_reversed = query->is_reversed;
    const Value *values = batch->values;
    const Text *texts = batch->rows;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        const Decimal *number = &values[i].number;
        uint64_t order;
        if (is_bare && LIKELY(prints_as_typed(&values[i], texts[i]) &&
                              !order_has_remainder(order = number_order(number)))) {
            rows[i] = item_inline(is_reversed ? order_reversed(order) : order,
                                  (uint64_t)number->coefficient << PLACES_BITS | (uint64_t)-number->exponent);
        } else {
            pack_text_row(query, &values[i], texts[i], &rows[i], arena);
        }
    }
}

/* A row's result is its part. */
typedef uint16_t Placement;
enum { DROPPED = UINT16_MAX };

typedef struct {
    Item *splits; /* in the order in which the rows pass them */
    uint64_t row_count;
    size_t part;
    KeptItem last;
    Arena arena;
} Ranges;

static bool needs_placing(const Query *query) { return query->is_unique || query->part_count > 1; }
static size_t result_size(const Query *query) { return needs_placing(query) ? sizeof(Placement) : 0; }

static void *open_ranges(const Scope *scope) {
    const Query *query = scope->query;
    Kind kind = schema_columns(scope->schema, ROLE_VALUE)->kind;
    if (query->split_count && scope->row_count && kind != KIND_OPEN && query->splits[0].kind != kind) {
        fail(STATUS_USAGE, "each of --splits must be %s, as the values are", kind_name(kind));
    }
    Ranges *ranges = allocate_zeroed(1, sizeof *ranges);
    ranges->splits = arena_allocate(&ranges->arena, query->split_count * sizeof(Item));
    for (size_t i = 0; i < query->split_count; i++) {
        item_make(&ranges->splits[query->is_reversed ? query->split_count - 1 - i : i], &query->splits[i], 1,
                  0, query->is_reversed, 0, &ranges->arena);
    }
    return ranges;
}

static void close_ranges(void *state) {
    Ranges *ranges = state;
    buffer_free(&ranges->last.tail);
    arena_free(&ranges->arena);
    free(ranges);
}

/* A split belongs with the values below it, which descending come after it. */
static void place_new_value(Ranges *ranges, const Scope *scope, Item row) {
    const Query *query = scope->query;
    while (ranges->part < query->split_count &&
           item_compare(row, ranges->splits[ranges->part]) > (query->is_reversed ? -1 : 0))
        ranges->part++;
    while (query->split_count == 0 &&
           (Uint128)ranges->row_count * query->part_count >= (Uint128)(ranges->part + 1) * scope->row_count)
        ranges->part++;
}

static void advance(void *state, const Scope *scope, const Stretch *stretch) {
    if (!needs_placing(scope->query)) return;
    Ranges *ranges = state;
    Placement *placements = stretch->results;
    for (size_t i = 0; i < stretch->count; i++, ranges->row_count++) {
        Item row = stretch->rows[i];
        bool repeats = i ? item_compare(stretch->rows[i - 1], row) == 0
                         : !stretch->starts_key && kept_item_ties(&ranges->last, row);
        if (!repeats) place_new_value(ranges, scope, row);
        placements[i] = repeats && scope->query->is_unique && row.order != ORDER_OF_MISSING
                            ? DROPPED
                            : (Placement)ranges->part;
    }
    keep_item(&ranges->last, stretch->rows[stretch->count - 1]);
}

static void emit(const Scope *scope, const Stretch *stretch, RowWriter *out) {
    const Placement *placements = needs_placing(scope->query) ? stretch->results : NULL;
    const TrailingZeros zeros = out->kind == FORM_JSONL ? DROP_ZEROS : KEEP_ZEROS;
    for (size_t i = 0; i < stretch->count; i++) {
        Item row = stretch->rows[i];
        if (placements && placements[i] == DROPPED) continue;
        if (placements) row_set_part(out, placements[i]);
        if (item_is_inline(row)) {
            row_decimal(out,
                        (Decimal){(int64_t)row.detail >> (PLACES_BITS + 1),
                                  -(int32_t)(item_bits(row) & ((1 << PLACES_BITS) - 1))},
                        zeros);
        } else {
            pass_row(scope, ROLE_VALUE, row, item_data(row), out);
        }
        row_end(out);
    }
}

const Job range_sort_job = {
    .name = "range-sort",
    .summary = "numbers, or rows by a number or a time, in order",
    .description = "Prints loose numbers, or whole rows by their value column, as typed and ascending. Ties\n"
                   "keep their input order, and rows whose value is missing come last.",
    .example = "echo 12 0.5 7 1e1 | mrtool range-sort",
    .options = TAKES_RANGES,
    .roles = {.value_names = {(const char *const[]){"value", NULL}},
              .reads = READS_NUMBERS_OR_TIMES,
              .takes_loose_numbers = true,
              .passes_rows = true,
              .keeps_missing = true},
    .scan = &(const Scan){pack, result_size, open_ranges, advance, emit, NULL, close_ranges},
};
