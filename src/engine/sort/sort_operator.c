/* The sort operator: every row as it was typed, in the order of its value, and in parts that are ranges of
 * those. */

#include "mrtool/engine/sort/passing.h"
#include "mrtool/engine/sort/row_collector.h"

typedef struct {
    const Query *query;
    const Schema *schema;
    uint64_t row_count;     /* that are shared out among the parts */
    ARRAY(PartStart) parts; /* of a slice, by row */

    /* Of the carried one: the rows so far. */
    uint64_t written;
    size_t part;
    KeptEntry last;
} SortReducer;

static Collector *new_collector(Engine *engine) {
    return new_row_collector(engine, codec_for_sorting(engine->query->is_reversed));
}

static void *new_reducer(Engine *engine, const OutputFormat *format) {
    (void)format;
    SortReducer *reducer = allocate(sizeof *reducer);
    uint64_t count = engine_row_count(engine), top = engine->query->top;
    *reducer = (SortReducer){.query = engine->query,
                             .schema = &engine->stats.schema,
                             .row_count = top ? smaller(count, top) : count};
    return reducer;
}

static void free_reducer(void *state) {
    SortReducer *reducer = state;
    ARRAY_FREE(reducer->parts);
    buffer_free(&reducer->last.suffix);
    free(reducer);
}

static size_t part_of(const SortReducer *reducer, SortEntry entry, uint64_t rank) {
    RangePartitioner partitioner = reducer->query->range_partitioner;
    Kind kind = schema_columns(reducer->schema, ROLE_VALUE)->kind;
    Value value = {.kind = KIND_MISSING};
    OrderReader reader = order_reader(entry);
    if (entry.prefix != ORDER_OF_MISSING)
        order_read(&reader, reducer->query->is_reversed,
                   kind == KIND_NUMBER ? 0 : spelling_of(PARTS_SECOND, kind == KIND_DATE, 0, ZONE_NONE),
                   &value);
    return partitioner.place(partitioner.context, &value, smaller(rank, reducer->row_count - 1),
                             reducer->row_count);
}

/* Drops the rows that are not to be written, and notes where parts start. Equal values follow their first. */
static size_t place_rows(SortReducer *own, SortReducer *all, SortEntry *rows, size_t count,
                         uint64_t first_rank) {
    const Query *query = own->query;
    bool spans_parts =
        query->range_partitioner.place && part_of(own, rows[count - 1], first_rank + count - 1) != all->part;
    size_t kept = query->is_unique || spans_parts ? 0 : count;
    SortEntry before = rows[0], last = rows[count - 1];
    for (size_t i = kept; i < count; before = rows[i++]) {
        bool ties = i ? entry_compare(before, rows[i]) == 0 : kept_entry_ties(&all->last, rows[i]);
        size_t part = spans_parts && !ties
                          ? part_of(own, rows[i], query->top ? all->written + kept : first_rank + i)
                          : all->part;
        if (part != all->part) ARRAY_PUSH(own->parts, (PartStart){kept, all->part = part});
        if (!ties || !query->is_unique || rows[i].prefix == ORDER_OF_MISSING) rows[kept++] = rows[i];
    }
    keep_entry(&all->last, last);
    if (query->top) kept = smaller(kept, query->top - all->written);
    all->written += kept;
    return kept;
}

static void write_carefully(const SortReducer *reducer, SortEntry entry, RowWriter *out) {
    char padded[2 * PADDING + SHORT_TEXT_ROOM] = "", *text = padded + PADDING;
    Text row = entry_is_inline(entry)
                   ? text_between(text, codec_short_text(text, entry, reducer->query->is_reversed))
                   : entry_data(entry);
    pass_row(reducer->schema, ROLE_VALUE, reducer->query->is_reversed, entry, row, NULL, out);
}

/* Writes inline rows up to the first that is not, and returns how many. */
HOT_INLINE size_t write_short_rows(const SortEntry *rows, size_t count, bool is_reversed, RowWriter *out) {
    enum { AT_ONCE = 64 };
    char *at = buffer_room(&out->bytes, (size_t)AT_ONCE * SHORT_TEXT_ROOM);
    size_t row = 0;
    for (; row < smaller(count, AT_ONCE) && entry_is_inline(rows[row]); row++) {
        at = codec_short_text(at, rows[row], is_reversed);
        *at++ = '\n';
    }
    row_end_lines(out, at, row);
    return row;
}

HOT_FUNCTION static void write_rows(const SortReducer *reducer, const SortEntry *rows, size_t count,
                                    RowWriter *out) {
    enum { LOOKAHEAD = 12 };
    /* A number or a time holds nothing that the other forms would escape. */
    const bool needs_care = out->kind == TO_JSONL || out->kind == TO_CSV,
               is_bare = reducer->schema->passing == PASS_BARE;
    for (size_t i = 0; i < count;) {
        if (!needs_care && entry_is_inline(rows[i])) {
            i += write_short_rows(rows + i, count - i, reducer->query->is_reversed, out);
            continue;
        }
        if (i + LOOKAHEAD < count) entry_prefetch(rows[i + LOOKAHEAD]);
        SortEntry entry = rows[i++];
        if (!needs_care && is_bare && entry.prefix != ORDER_OF_MISSING) {
            row_close_cell(out,
                           copy_padded(row_open_cell(out, entry_data(entry).length + 32), entry_data(entry)));
            row_end(out);
        } else {
            write_carefully(reducer, entry, out);
        }
    }
}

static void reduce(const Reduction *reduction) {
    SortReducer *own = reduction->own, *all = reduction->carried;
    Slice *slice = reduction->slice;
    pipeline_enter_order(reduction->task);
    own->parts.count = 0;
    ARRAY_PUSH(own->parts, (PartStart){0, all->part});
    size_t count = slice->rows.count
                       ? place_rows(own, all, slice->rows.items, slice->rows.count, slice->rows_before)
                       : 0;
    pipeline_leave_order(reduction->task);
    for (size_t i = 0; i < own->parts.count && own->parts.items[i].offset < count; i++) {
        PartStart start = own->parts.items[i];
        size_t end = i + 1 < own->parts.count ? smaller(own->parts.items[i + 1].offset, count) : count;
        row_set_part(reduction->out, start.part);
        write_rows(own, slice->rows.items + start.offset, end - start.offset, reduction->out);
    }
}

const Operator sort_operator = {.orders_ties = true,
                                .is_parted_by_order = true,
                                .start = top_rows_start,
                                .seal = top_rows_seal,
                                .new_collector = new_collector,
                                .new_reducer = new_reducer,
                                .reduce = reduce,
                                .free_reducer = free_reducer};
