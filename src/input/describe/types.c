#include "mrtool/input/describe/types.h"

#include "mrtool/input/missing.h"

/* As in 52 Week High, though not in 12 kg or 1st. */
static bool has_word_after_blank(Text field) {
    size_t letters = 0;
    text_split(&field, ' ');
    for (size_t i = 0; i < field.length && letters < 3; i++)
        letters = is_letter(field.bytes[i]) || (field.bytes[i] & 0x80) ? letters + 1 : 0;
    return letters == 3;
}

Kind kind_of_field(Text field, const ReadOptions *options) {
    Value ignored;
    if (is_missing_text(field, options)) return KIND_MISSING;
    if (read_plain_number(field, '.', &ignored)) return KIND_NUMBER;
    Kind kind = time_kind_of(field);
    if (kind != KIND_INVALID) return kind;
    if (!starts_like_number(field)) return KIND_TEXT;
    if (is_spelled_as_number(field)) return KIND_NUMBER;
    return has_word_after_blank(field) ? KIND_TEXT : KIND_INVALID;
}

ColumnType column_type(SampleRows rows, int64_t index, const ReadOptions *options) {
    enum { CONVINCING_RUN = 40 }; /* longer than any header; so many of one sort in a row settle the column */
    ColumnType type = {0};
    Kind last = KIND_MISSING;
    for (size_t i = 0, run = 0; i < rows.count && run < CONVINCING_RUN; i++) {
        Kind kind = kind_of_field(sample_field(&rows.items[i], index), options);
        if (kind == KIND_MISSING) continue;
        run = kind == last ? run + 1 : 1;
        last = kind;
        if (is_value_kind(kind)) type.counts[kind]++;
        type.near_numbers += kind == KIND_INVALID;
        type.texts += kind == KIND_TEXT;
    }
    return type;
}

const ColumnType *column_types(SampleRows rows, size_t width, const ReadOptions *options, Arena *arena) {
    ColumnType *types = arena_allocate(arena, width * sizeof *types);
    for (size_t i = 0; i < width; i++) types[i] = column_type(rows, (int64_t)i, options);
    return types;
}

Kind commonest_kind(const ColumnType *type) {
    const size_t *counts = type->counts;
    Kind best = counts[KIND_DATE] >= counts[KIND_CLOCK] ? KIND_DATE : KIND_CLOCK;
    if (counts[KIND_NUMBER] > counts[best]) best = KIND_NUMBER;
    return counts[best] ? best : KIND_OPEN;
}

Kind prevailing_kind(const ColumnType *type) {
    Kind kind = commonest_kind(type);
    return type->texts + type->near_numbers > (kind == KIND_OPEN ? 0 : type->counts[kind]) ? KIND_TEXT : kind;
}

bool is_numeric(const ColumnType *type) {
    size_t numbers = type->counts[KIND_NUMBER] + type->near_numbers;
    return numbers > type->counts[KIND_DATE] + type->counts[KIND_CLOCK] && numbers >= type->texts;
}

int64_t count_loose_numbers(const SampleRow *row, const ReadOptions *options) {
    int64_t count = 0;
    for (size_t i = 0; i < row->stored; i++) {
        for (Text words = row->fields[i]; words.length;) {
            Kind kind = kind_of_field(text_split(&words, ' '), options);
            if (kind != KIND_NUMBER && kind != KIND_MISSING) return -1;
            count += kind == KIND_NUMBER;
        }
    }
    return count;
}

bool column_counts_rows(SampleRows rows, int64_t index) {
    uint64_t previous = 0, number;
    for (size_t i = 0; i < rows.count; i++, previous = number) {
        if (!text_to_count(sample_field(&rows.items[i], index), INT64_MAX, &number) ||
            (i && number != previous + 1))
            return false;
    }
    return true;
}

uint64_t hash_of_fields(const SampleRow *row, const int64_t *indexes, size_t count) {
    uint64_t hash = 0x243f6a8885a308d3U;
    for (size_t i = 0; i < count; i++) hash = text_hash(sample_field(row, indexes[i]), hash);
    return hash;
}

size_t count_distinct(SampleRows rows, const int64_t *indexes, size_t count) {
    size_t capacity = 2 * rows.count + 1, distinct = 0;
    uint64_t *seen = allocate_zeroed(capacity, sizeof *seen);
    for (size_t i = 0; i < rows.count; i++) {
        uint64_t hash = hash_of_fields(&rows.items[i], indexes, count) | 1;
        size_t at = (uint32_t)(hash >> 32) * capacity >> 32;
        while (seen[at] && seen[at] != hash) at = at + 1 < capacity ? at + 1 : 0;
        distinct += !seen[at];
        seen[at] = hash;
    }
    free(seen);
    return distinct;
}
