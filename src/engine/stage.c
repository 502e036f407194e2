#include "mrtool/engine/stage.h"

#include "mrtool/base/printable.h"

enum { LINE_PAYLOAD = 24 * 1024, SEQUENCE_SIZE = 16, CHECKSUM_SIZE = 4 };

static bool is_ranged(const Plan *plan) { return plan->job->options & TAKES_RANGES; }

/* The options that change what a map writes are part of it. */
static void append_tag(Buffer *out, const Plan *plan) {
    uint64_t hash = plan->query.is_reversed + 2U * plan->request.needs_instants;
    const Texts *missing = &plan->request.options.missing;
    for (size_t i = 0; i < missing->count; i++) hash = text_hash(missing->items[i], hash + 1);
    buffer_print(out, "%s.%04x/" MRTOOL_VERSION, plan->job->name, (unsigned)(hash & 0xFFFF));
}

/* It catches a line that was cut or changed on its way, which must not become a wrong row. */
static uint32_t checksum(Text route, Text payload) {
    return (uint32_t)text_hash(payload, text_hash(route, 0x243f6a8885a308d3U));
}

void stage_writer_start(StageWriter *writer, const Plan *plan, const Schema *schema) {
    *writer = (StageWriter){.plan = plan};
    append_tag(&writer->tag, plan);
    schema_pack(&writer->schema, schema);
}

void stage_writer_free(StageWriter *writer) {
    buffer_free(&writer->tag);
    buffer_free(&writer->schema);
    buffer_free(&writer->route);
    buffer_free(&writer->payload);
    arena_free(&writer->arena);
}

/* The wrapper's data are the row's own detail if that is inline, else its blob, whose length is even. */
static Item wrapped(Item row, uint64_t shard, uint64_t place, Arena *arena) {
    Text tail = item_tail(row);
    Text data = item_is_inline(row) ? (Text){(const char *)&row.detail, sizeof row.detail}
                                    : (Text){(const char *)item_blob(row), blob_size(item_blob(row))};
    Item wrapper = {.order = row.order};
    char *out = copy_bytes(item_attach_blob(&wrapper, data.length + 1, tail.length + SEQUENCE_SIZE, arena),
                           data.bytes, data.length);
    *out++ = (char)item_is_inline(row);
    out = copy_bytes(out, tail.bytes, tail.length);
    store_big_endian(out, shard);
    store_big_endian(out + 8, place);
    return wrapper;
}

void stage_unwrap(Item *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Text data = item_data(rows[i]);
        rows[i].detail = text_end(data)[-1] ? load_word(data.bytes) : (uintptr_t)data.bytes;
    }
}

/* A wrapped row's tail without its sequence. */
static Text own_tail(Item wrapper) {
    return (Text){item_tail(wrapper).bytes, item_tail(wrapper).length - SEQUENCE_SIZE};
}

static void start_line(StageWriter *writer, Text key, Item first) {
    char order[sizeof first.order];
    writer->route.length = writer->payload.length = 0;
    buffer_append_byte(&writer->route, is_ranged(writer->plan) ? 'v' : 'k');
    store_big_endian(order, first.order);
    append_as_hexadecimal(&writer->route, is_ranged(writer->plan) ? (Text){order, sizeof order} : key);
    if (is_ranged(writer->plan)) append_as_hexadecimal(&writer->route, own_tail(first));
    pack_text(&writer->payload, buffer_text(&writer->schema));
}

static void end_line(StageWriter *writer, RowWriter *out) {
    uint32_t sum = checksum(buffer_text(&writer->route), buffer_text(&writer->payload));
    buffer_append(&writer->payload, (Text){(const char *)&sum, CHECKSUM_SIZE});
    row_text(out, buffer_text(&writer->route));
    buffer_append(&out->bytes, buffer_text(&writer->tag));
    buffer_append_byte(&out->bytes, ':');
    append_as_base64(&out->bytes, buffer_text(&writer->payload));
    row_close_cell(out, buffer_room(&out->bytes, 1));
    row_end(out);
}

static void pack_row(Buffer *out, Item row, bool is_fold) {
    if (is_fold) {
        pack_text(out, item_bytes(&row));
        return;
    }
    pack_count(out, row.order);
    pack_text(out, item_data(row));
    pack_text(out, own_tail(row));
    pack_count(out, load_big_endian(text_end(own_tail(row))));
    pack_count(out, load_big_endian(text_end(own_tail(row)) + 8));
}

static bool shares_route(const Plan *plan, Item first, Item row) {
    return !is_ranged(plan) || (first.order == row.order && text_equal(own_tail(first), own_tail(row)));
}

void stage_write(StageWriter *writer, const SliceGroup *group, uint64_t rows_before, RowWriter *out) {
    const Plan *plan = writer->plan;
    bool wraps = plan->stage == STAGE_MAP && plan->job->scan;
    for (size_t next = 0; next < group->count; arena_reset(&writer->arena)) {
        Item first = {0};
        for (size_t start = next;
             next < group->count &&
             (next == start || writer->payload.length < writer->schema.length + LINE_PAYLOAD);
             next++) {
            Item row = wraps ? wrapped(group->rows[next], plan->shard, rows_before + next, &writer->arena)
                             : group->rows[next];
            if (next == start)
                start_line(writer, group->key, first = row);
            else if (!shares_route(plan, first, row))
                break;
            pack_row(&writer->payload, row, plan->job->fold != NULL);
        }
        end_line(writer, out);
    }
}

typedef struct {
    const Plan *plan;
    Collector *collector;
    Report *report;
    Buffer tag, key, payload, last_schema;
    Arena arena;
} StageReader;

static bool refuse_as_damaged(const StageReader *reader) {
    return error_set(&reader->report->error, STATUS_FAILED,
                     "the line was cut or changed since it was written (run its map again)");
}

static bool read_schema(StageReader *reader, Text packed) {
    if (text_equal(packed, buffer_text(&reader->last_schema)) && packed.length) return true;
    Report *report = reader->report;
    Unpacker in = {packed, false};
    Schema schema;
    schema_unpack(&in, &schema, &reader->arena);
    if (in.broken) return refuse_as_damaged(reader);
    if (schema.counts[ROLE_VALUE] != request_value_count(&reader->plan->request)) {
        return error_set(&report->error, STATUS_FAILED,
                         "the line has %zu value columns (give every stage the same -v)",
                         schema.counts[ROLE_VALUE]);
    }
    reader->last_schema.length = 0;
    buffer_append(&reader->last_schema, packed);
    return schema_adopt(&report->schema, &schema, &report->arena, &report->error);
}

static Item unpack_row(Unpacker *in, bool is_fold, Arena *arena) {
    Item row = {.order = is_fold ? 0 : (uint64_t)unpack_count(in)};
    Text data = unpack_text(in), tail = is_fold ? TEXT("") : unpack_text(in);
    char *out = item_attach_blob(&row, data.length, is_fold ? 0 : tail.length + SEQUENCE_SIZE, arena);
    out = copy_bytes(copy_bytes(out, data.bytes, data.length), tail.bytes, tail.length);
    for (size_t i = 0; !is_fold && i < SEQUENCE_SIZE; i += 8)
        store_big_endian(out + i, (uint64_t)unpack_count(in));
    in->broken |= data.length == 0;
    return row;
}

static bool decode_line(StageReader *reader, Text route, Text data) {
    reader->key.length = reader->payload.length = 0;
    if (route.length == 0 || !append_from_hexadecimal(&reader->key, text_after(route, 1)) ||
        !append_from_base64(&reader->payload, data) || reader->payload.length < CHECKSUM_SIZE) {
        return false;
    }
    if (is_ranged(reader->plan)) reader->key.length = 0;
    reader->payload.length -= CHECKSUM_SIZE;
    uint32_t sum = checksum(route, buffer_text(&reader->payload));
    return memcmp(&sum, text_end(buffer_text(&reader->payload)), CHECKSUM_SIZE) == 0;
}

static bool read_line(StageReader *reader, Text line) {
    Text data = line, route = text_split(&data, '\t');
    if (!text_equal(text_split(&data, ':'), buffer_text(&reader->tag))) {
        return error_set(
            &reader->report->error, STATUS_FAILED,
            "\"%s\" is not a stage line of %s (run every stage with the same job, options and release)",
            shown(line).string, reader->tag.bytes);
    }
    if (!decode_line(reader, route, data)) return refuse_as_damaged(reader);
    Unpacker in = {buffer_text(&reader->payload), false};
    if (!read_schema(reader, unpack_text(&in))) return false;
    for (; in.rest.length; reader->report->counts.rows++) {
        Item row = unpack_row(&in, reader->plan->job->fold != NULL, &reader->arena);
        if (in.broken || !reader->collector->add_item(reader->collector, buffer_text(&reader->key), row))
            return refuse_as_damaged(reader);
    }
    arena_reset(&reader->arena);
    return true;
}

static size_t last_line_end(const Syntax *syntax, Text block) {
    (void)syntax;
    return whole_lines_length(block);
}

static bool bind_stage_lines(const void *context, const Head *head, Layout *layout, Error *error) {
    static const Format format = {.name = "stage lines", .last_record_end = last_line_end};
    (void)head, (void)error;
    *layout = (Layout){.options = context, .syntax.format = &format};
    return true;
}

/* A stage line holds a record and its key in printable form, which is longer. */
Input stage_input(const ReadOptions *options) {
    return (Input){options, bind_stage_lines, options, 6 * RECORD_LIMIT, NULL};
}

void stage_read(const Plan *plan, Text lines, Collector *collector, Report *report) {
    StageReader reader = {.plan = plan, .collector = collector, .report = report};
    append_tag(&reader.tag, plan);
    for (size_t length; !report->is_fatal && (length = first_line_length(lines));
         lines = text_after(lines, length)) {
        Text line = line_content((Text){lines.bytes, length});
        report->error.line = ++report->counts.lines;
        report->counts.records += line.length > 0;
        report->counts.skipped[SKIP_BLANK] += line.length == 0;
        report->is_fatal = line.length && !read_line(&reader, line);
    }
    buffer_free(&reader.tag);
    buffer_free(&reader.key);
    buffer_free(&reader.payload);
    buffer_free(&reader.last_schema);
    arena_free(&reader.arena);
}
