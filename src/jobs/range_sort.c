/* range-sort: numbers, or rows by a number or a time, in order and as typed; cut into ranges on request. */

#include "mrtool/engine/passing.h"
#include "mrtool/jobs/jobs.h"

/* A row that is up to 15 of the 15 characters +,-./0123456789 lies in its item, four bits to each.
 * Any other row is its fields, in a blob. */
enum { SHORT_ROW_LIMIT = 15, BEFORE_FIRST_CHARACTER = '+' - 1 };

HOT_INLINE bool squeeze(Text row, uint64_t *bits) {
    if (row.length - 1 >= SHORT_ROW_LIMIT) return false;
    Vector wanted = vector_load(leading_flags(row.length)),
           codes = (vector_load(row.bytes) - BEFORE_FIRST_CHARACTER) & wanted;
    *bits = vector_to_nibbles(codes);
    return vector_mask(wanted & ~vector_at_most(codes - 1, 14)) == 0;
}

/* Writes 16 bytes, and returns the end of the row among them. */
HOT_INLINE char *unsqueeze(char *out, uint64_t bits) {
    vector_store(out, vector_from_nibbles(bits) + BEFORE_FIRST_CHARACTER);
    return out + (bit_width(bits) + 3) / 4;
}

static void pack_text_row(const Query *query, const Value *value, Text fields, Item *row, Arena *arena) {
    memcpy(item_make(row, &(Column){.values = value}, value_is_present(value), 0, query->is_reversed,
                     fields.length, arena),
           fields.bytes, fields.length);
    if (!value_is_present(value)) row->order = ORDER_OF_MISSING;
}

HOT_FUNCTION static void pack(const Query *query, const Batch *batch, Item *rows, Arena *arena) {
    const bool is_reversed = query->is_reversed;
    const Value *values = batch->values->values;
    const Text *texts = batch->rows;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        uint64_t bits, order;
        if (LIKELY(value_is_present(&values[i]) && squeeze(texts[i], &bits) &&
                   !order_has_remainder(order = value_order(&values[i])))) {
            rows[i] = item_inline(is_reversed ? order_reversed(order) : order, bits);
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
        item_make(&ranges->splits[query->is_reversed ? query->split_count - 1 - i : i],
                  &(Column){.values = &query->splits[i]}, 1, 0, query->is_reversed, 0, &ranges->arena);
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

static void write_carefully(const Scope *scope, Item row, RowWriter *out) {
    char padded[2 * PADDING + 16] = "", *text = padded + PADDING;
    pass_row(scope, ROLE_VALUE, row,
             item_is_inline(row) ? text_between(text, unsqueeze(text, item_bits(row))) : item_data(row), out);
}

HOT_FUNCTION static void emit(const Scope *scope, const Stretch *stretch, RowWriter *out) {
    const Placement *placements = needs_placing(scope->query) ? stretch->results : NULL;
    /* A number or a time holds nothing that the other forms would escape. */
    const bool needs_care = out->kind == TO_JSONL || out->kind == TO_CSV;
    for (size_t i = 0; i < stretch->count; i++) {
        Item row = stretch_row(stretch, i);
        if (placements && placements[i] == DROPPED) continue;
        if (placements) row_set_part(out, placements[i]);
        if (!needs_care && item_is_inline(row)) {
            row_close_cell(out, unsqueeze(row_open_cell(out, 32), item_bits(row)));
        } else if (!needs_care && scope->schema->passing == PASS_BARE && row.order != ORDER_OF_MISSING) {
            row_close_cell(out, copy_padded(row_open_cell(out, item_data(row).length + 32), item_data(row)));
        } else {
            write_carefully(scope, row, out);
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
    .reads = READS_NUMBERS_OR_TIMES,
    .roles = {.needs = {NEED_NEVER, NEED_NEVER, NEED_ALWAYS},
              .value_names = {(const char *const[]){"value", NULL}},
              .takes_loose_numbers = true,
              .passes_rows = true,
              .keeps_missing = true},
    .scan = &(const Scan){pack, result_size, open_ranges, advance, emit, NULL, close_ranges},
};
