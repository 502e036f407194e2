#include "mrtool/engine/sort/row_codec.h"

#include "mrtool/base/vector.h"

RowCodec codec_for_windows(const Schema *schema) {
    size_t values = schema->counts[ROLE_VALUE];
    bool are_text = values && schema_columns(schema, ROLE_VALUE)->kind == KIND_TEXT;
    return (RowCodec){.time_count = schema->counts[ROLE_TIME],
                      .shape_count = schema->passing ? 0 : schema->counts[ROLE_TIME],
                      .number_count = are_text ? 0 : values,
                      .text_count = (are_text ? values : 0) + schema->counts[ROLE_KEEP] +
                                    (schema->passing != PASS_NOTHING),
                      .has_text_values = are_text};
}

RowCodec codec_for_sorting(bool is_reversed) {
    return (RowCodec){.text_count = 1, .sorts_by_value = true, .is_reversed = is_reversed};
}

/* The batch's values and kept columns lie side by side. */
HOT_INLINE Text text_in_batch(const RowCodec *codec, const Batch *batch, size_t index, size_t row) {
    if (batch->rows && index + 1 == codec->text_count) return batch->rows[row];
    return (codec->has_text_values ? batch->values : batch->kept)[index].texts[row];
}

static inline char *store_half_word(char *out, uint32_t half) { return copy_bytes(out, &half, sizeof half); }

HOT_INLINE void write_texts(const RowCodec *codec, const Batch *batch, size_t row, char *ends) {
    char *texts = ends + (codec->text_count - 1) * sizeof(uint32_t), *out = texts;
    for (size_t i = 0; i < codec->text_count; i++) {
        Text text = text_in_batch(codec, batch, i, row);
        out = copy_padded(out, text);
        bool is_missing = codec->has_text_values && batch->values + i < batch->kept &&
                          batch->values[i].values[row].kind == KIND_MISSING;
        if (i + 1 < codec->text_count) ends = store_half_word(ends, 2 * (uint32_t)(out - texts) + is_missing);
    }
}

HOT_INLINE void encode_in_blob(const RowCodec *codec, const Batch *batch, size_t row, SortEntry *entry,
                               Arena *arena) {
    size_t size = codec->shape_count * sizeof(uint32_t) + codec->number_count * STORED_NUMBER;
    for (size_t i = 0; i < codec->text_count; i++)
        size += text_in_batch(codec, batch, i, row).length + (i ? sizeof(uint32_t) : 0);
    char *out = entry_attach_blob(entry, size, larger(codec->time_count, 1) * SORT_KEY_ROOM + 32, arena);
    for (size_t i = 0; i < codec->shape_count; i++)
        out = store_half_word(out, value_shape(&batch->times[i].values[row]));
    for (size_t i = 0; i < codec->number_count; i++) {
        const Value *value = &batch->values[i].values[row];
        out =
            copy_bytes(out, value->kind == KIND_NUMBER ? &value->number : &(Decimal){0, EXPONENT_OF_MISSING},
                       STORED_NUMBER);
    }
    if (codec->text_count) write_texts(codec, batch, row, out);
    if (codec->sorts_by_value)
        entry_set_suffix(entry, batch->values, 1, row, codec->is_reversed, arena);
    else
        entry_set_sort_key(entry, batch->times, codec->time_count, row, false, arena);
}

HOT_INLINE bool encode_short_number(const Value *value, const Value *time, SortEntry *entry) {
    enum { COEFFICIENT_BITS = 63 - COEFFICIENT_SHIFT };
    uint64_t order = time ? value_order(time) : 0, shape = time ? value_shape(time) : 0;
    uint64_t places = (uint64_t) - (int64_t)value->number.exponent;
    *entry = entry_inline(order, (uint64_t)value->number.coefficient << COEFFICIENT_SHIFT |
                                     places << SHAPE_BITS | shape);
    return ((Uint128)value->number.coefficient + ((uint64_t)1 << (COEFFICIENT_BITS - 1))) >>
                   COEFFICIENT_BITS ==
               0 &&
           places >> PLACES_BITS == 0 && !order_has_remainder(order) && value->kind == KIND_NUMBER;
}

/* Adds the payload to an entry that has its prefix. */
HOT_INLINE bool encode_short_text(Text text, SortEntry *entry) {
    enum { SHORT_TEXT_LIMIT = 15 };
    if (text.length - 1 >= SHORT_TEXT_LIMIT) return false;
    Vector wanted = vector_load(leading_flags(text.length)),
           codes = (vector_load(text.bytes) - vector_of(BEFORE_FIRST_CHARACTER)) & wanted;
    entry->payload = entry_inline(0, vector_to_nibbles(codes)).payload;
    return vector_mask(wanted & ~vector_at_most(codes - vector_of(1), 14)) == 0 &&
           !order_has_remainder(entry->prefix) && entry->prefix != ORDER_OF_MISSING;
}

/* Likewise, for the text that the value was read from. */
HOT_INLINE bool encode_bare_number(const Value *value, Text text, SortEntry *entry) {
    const size_t places = (size_t) - (int64_t)value->number.exponent, start = text.bytes[0] == '-';
    const size_t point = text.length - places - (places > 0);
    uint64_t digits = vector_mask(vector_is_digit(vector_load(text.bytes)));
    if (UNLIKELY(value->kind != KIND_NUMBER || entry->prefix == ORDER_OF_ZERO || places >= text.length))
        return false;
    if (text.length > 16) {
        if (text.length > 24 || magnitude_of(value->number.coefficient) >= 10 * FIRST_OF_17_DIGITS)
            return false;
        digits |= vector_mask(vector_is_digit(vector_load(text.bytes + 16))) << 16;
    }
    entry->payload = entry_inline(0, places << BARE_PLACES_SHIFT).payload;
    return lowest_bit(~(digits | start | UINT64_C(1) << point)) >= text.length &&
           (places == 0 || (text.bytes[point] == '.' && point > start)) &&
           (text.bytes[start] != '0' || point == start + 1);
}

HOT_FUNCTION void set_prefixes(SortEntry *entries, const Value *values, size_t count, bool is_reversed) {
    for (size_t i = 0; i < count; i++) {
        uint64_t order = LIKELY(values[i].kind == KIND_NUMBER) ? number_order(&values[i].number)
                         : value_is_present(&values[i])        ? value_order(&values[i])
                                                               : ORDER_OF_MISSING;
        entries[i] = entry_inline(order, 0);
    }
    for (size_t i = 0; is_reversed && i < count; i++) {
        if (entries[i].prefix != ORDER_OF_MISSING) entries[i].prefix = order_reversed(entries[i].prefix);
    }
}

HOT_FUNCTION void codec_encode(const RowCodec *codec, const Batch *batch, size_t first, size_t count,
                               SortEntry *entries, Arena *arena) {
    const RowCodec unaliased = *codec;
    const Value *values = batch->values->values + first,
                *times = codec->time_count ? batch->times->values + first : NULL;
    const bool may_be_number = codec->number_count == 1 && codec->time_count <= 1 && codec->text_count == 0;
    uint16_t long_rows[BATCH_ROWS];
    size_t long_count = 0;
    if (codec->sorts_by_value) {
        const Text *texts = batch->rows + first;
        const bool is_bare = batch->schema->passing == PASS_BARE;
        set_prefixes(entries, values, count, codec->is_reversed);
        for (size_t i = 0; i < count; i++) {
            if (LIKELY(is_bare && encode_bare_number(&values[i], texts[i], &entries[i]))) continue;
            if (!encode_short_text(texts[i], &entries[i])) long_rows[long_count++] = (uint16_t)i;
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            if (!may_be_number || !encode_short_number(&values[i], times ? &times[i] : NULL, &entries[i]))
                long_rows[long_count++] = (uint16_t)i;
        }
    }
    for (size_t i = 0; i < long_count; i++)
        encode_in_blob(&unaliased, batch, first + long_rows[i], &entries[long_rows[i]], arena);
}
