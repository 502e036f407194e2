#include "mrtool/engine/spill/stage.h"

#include "mrtool/base/printable.h"

enum { LINE_PAYLOAD = 24 * 1024, CHECKSUM_SIZE = 4 };

/* It catches a line that was cut or changed on its way, which must not become a wrong row. */
static uint32_t checksum(Text route, Text payload) {
    return (uint32_t)text_hash(payload, text_hash(route, 0x243f6a8885a308d3U));
}

/* The wrapper's data are the entry's own payload if that is inline, else its blob; then a byte that says
 * which. */
static SortEntry wrapped(SortEntry entry, Text shard, uint64_t place, Arena *arena) {
    Text suffix = entry_suffix(entry);
    Text data = entry_is_inline(entry)
                    ? (Text){(const char *)&entry.payload, sizeof entry.payload}
                    : (Text){(const char *)entry_blob(entry), blob_size(entry_blob(entry))};
    SortEntry wrapper = {.prefix = entry.prefix};
    char *out =
        entry_attach_blob(&wrapper, data.length + 1, suffix.length + shard.length + sizeof place, arena);
    out = copy_bytes(out, data.bytes, data.length);
    *out++ = (char)entry_is_inline(entry);
    if (suffix.length) out = copy_bytes(out, suffix.bytes, suffix.length);
    store_big_endian(copy_bytes(out, shard.bytes, shard.length), place);
    return wrapper;
}

void stage_unwrap(SortEntry *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Text data = entry_data(entries[i]);
        entries[i].payload = text_end(data)[-1] ? load_word(data.bytes) : (uintptr_t)data.bytes;
    }
}

void stage_writer_start(StageWriter *writer, const Query *query, const Schema *schema) {
    *writer = (StageWriter){.query = query, .key_columns = schema->counts[ROLE_KEY]};
    if (query_writes_stage_lines(query)) schema_pack(&writer->schema, schema);
}

void stage_writer_free(StageWriter *writer) {
    buffer_free(&writer->schema);
    buffer_free(&writer->route);
    buffer_free(&writer->next_route);
    buffer_free(&writer->payload);
}

static void end_line(StageWriter *writer, RowWriter *out) {
    if (writer->payload.length == 0) return;
    uint32_t sum = checksum(buffer_text(&writer->route), buffer_text(&writer->payload));
    buffer_append(&writer->payload, (Text){(const char *)&sum, CHECKSUM_SIZE});
    row_text(out, buffer_text(&writer->route));
    buffer_append(&out->bytes, writer->query->stage_tag);
    buffer_append_byte(&out->bytes, ':');
    append_as_base64(&out->bytes, buffer_text(&writer->payload));
    row_close_cell(out, buffer_room(&out->bytes, 1));
    row_end(out);
    writer->payload.length = writer->shard.length = 0;
}

/* Ends the line if the entry's route is another. */
static void set_route(StageWriter *writer, Text key, SortEntry entry, RowWriter *out) {
    bool is_by_order = writer->query->operation->is_parted_by_order;
    Buffer route = writer->next_route;
    char prefix[sizeof entry.prefix];
    store_big_endian(prefix, entry.prefix);
    route.length = 0;
    buffer_append_byte(&route, is_by_order ? 'v' : 'k');
    append_as_hexadecimal(&route, is_by_order ? (Text){prefix, sizeof prefix} : key);
    if (is_by_order) append_as_hexadecimal(&route, entry_suffix(entry));
    if (!text_equal(buffer_text(&route), buffer_text(&writer->route))) end_line(writer, out);
    writer->next_route = writer->route;
    writer->route = route;
}

static void pack_entry(Buffer *out, Text tag, SortEntry entry) {
    pack_text(out, tag);
    pack_count(out, entry.prefix);
    pack_count(out, entry_is_inline(entry) ? entry.payload : 0);
    if (entry_is_inline(entry)) return;
    pack_text(out, entry_data(entry));
    pack_text(out, entry_suffix(entry));
}

static void pack_origin(StageWriter *writer, Text shard, uint64_t place) {
    bool is_new_shard = !padded_texts_equal(shard, writer->shard);
    pack_count(&writer->payload, 2 * (Uint128)place + is_new_shard);
    if (is_new_shard) pack_text(&writer->payload, writer->shard = shard);
}

static void write_group(StageWriter *writer, SliceGroup group, uint64_t first_place, RowWriter *out) {
    const Query *query = writer->query;
    Text key = untagged(group.key, writer->key_columns);
    for (size_t i = 0; i < group.count; i++) {
        SortEntry entry = group.rows[i];
        Text shard = query->shard;
        uint64_t place = first_place + i;
        if (query->stage == STAGE_COMBINE && query->operation->orders_ties) {
            Text wrapping = entry_suffix(entry);
            stage_unwrap(&entry, 1);
            shard =
                text_between(wrapping.bytes + entry_suffix(entry).length, text_end(wrapping) - sizeof place);
            place = load_big_endian(text_end(shard));
        }
        if (i == 0 || query->operation->is_parted_by_order) set_route(writer, key, entry, out);
        if (writer->payload.length >= writer->schema.length + LINE_PAYLOAD) end_line(writer, out);
        if (writer->payload.length == 0) pack_text(&writer->payload, buffer_text(&writer->schema));
        pack_entry(&writer->payload, text_after(group.key, key.length), entry);
        if (query->operation->orders_ties) pack_origin(writer, shard, place);
    }
}

void stage_write(StageWriter *writer, const Slice *slice, void *reducer, RowWriter *out) {
    const Operator *operation = writer->query->operation;
    for (size_t i = 0; i < slice->groups.count; i++) {
        SliceGroup group = slice->groups.items[i];
        uint64_t place = slice->rows_before + (uint64_t)(group.rows - slice->rows.items);
        write_group(writer, operation->compact ? operation->compact(reducer, group) : group, place, out);
    }
    end_line(writer, out);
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

typedef struct {
    const Query *query;
    Report *report;
    Buffer key, payload, last_schema;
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
    reader->last_schema.length = 0;
    buffer_append(&reader->last_schema, packed);
    return schema_adopt(&report->schema, &schema, &report->arena, &report->error);
}

static SortEntry unpack_entry(Unpacker *in, Arena *arena) {
    SortEntry entry = {.prefix = (uint64_t)unpack_count(in)};
    entry.payload = (uint64_t)unpack_count(in);
    if (entry_is_inline(entry)) return entry;
    Text data = unpack_text(in), suffix = unpack_text(in);
    copy_bytes(
        copy_bytes(entry_attach_blob(&entry, data.length, suffix.length, arena), data.bytes, data.length),
        suffix.bytes, suffix.length);
    return entry;
}

static bool decode_line(StageReader *reader, Text route, Text data) {
    reader->key.length = reader->payload.length = 0;
    if (route.length == 0 || !append_from_hexadecimal(&reader->key, text_after(route, 1)) ||
        !append_from_base64(&reader->payload, data) || reader->payload.length < CHECKSUM_SIZE)
        return false;
    if (reader->query->operation->is_parted_by_order) reader->key.length = 0;
    reader->payload.length -= CHECKSUM_SIZE;
    uint32_t sum = checksum(route, buffer_text(&reader->payload));
    return memcmp(&sum, text_end(buffer_text(&reader->payload)), CHECKSUM_SIZE) == 0;
}

static bool read_entries(StageReader *reader, Unpacker in, Collector *collector) {
    Text shard = empty_text();
    for (size_t key_length = reader->key.length; in.rest.length; reader->report->counts.rows++) {
        reader->key.length = key_length;
        buffer_append(&reader->key, unpack_text(&in));
        SortEntry entry = unpack_entry(&in, &reader->arena);
        if (reader->query->operation->orders_ties) {
            Uint128 origin = unpack_count(&in);
            if (origin % 2) shard = unpack_text(&in);
            entry = wrapped(entry, shard, (uint64_t)(origin / 2), &reader->arena);
        }
        if (in.broken || (collector && !collector->add_entry(collector, buffer_text(&reader->key), entry)))
            return refuse_as_damaged(reader);
    }
    return true;
}

static bool read_line(StageReader *reader, Text line, CollectorSource *source, void *context) {
    Text data = line, route = text_split(&data, '\t'), tag = reader->query->stage_tag;
    if (!text_equal(text_split(&data, ':'), tag)) {
        return error_set(
            &reader->report->error, STATUS_FAILED,
            "\"%s\" is not a stage line of %s (run every stage with the same job, options and release)",
            shown(line).string, shown(tag).string);
    }
    if (!decode_line(reader, route, data)) return refuse_as_damaged(reader);
    Unpacker in = {buffer_text(&reader->payload), false};
    arena_reset(&reader->arena);
    return read_schema(reader, unpack_text(&in)) &&
           read_entries(reader, in, source(context, &reader->report->schema));
}

void stage_read(const Query *query, Text lines, Report *report, CollectorSource *source, void *context) {
    StageReader reader = {.query = query, .report = report};
    for (Text line; !report->is_fatal && (line = take_line(&lines)).length;) {
        line = line_content(line);
        report->error.line = ++report->counts.lines;
        report->counts.records += line.length > 0;
        report->counts.skipped[SKIP_BLANK] += line.length == 0;
        report->is_fatal = line.length && !read_line(&reader, line, source, context);
    }
    buffer_free(&reader.key);
    buffer_free(&reader.payload);
    buffer_free(&reader.last_schema);
    arena_free(&reader.arena);
}
