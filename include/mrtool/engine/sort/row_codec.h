/* RowCodec: how a row is packed into a SortEntry. The smallest form that fits is used.
 *
 * The entry itself holds a short number and the spelling of one time; or a short text of digits and signs; or
 * a bare number of up to 17 digits that is typed as it prints. Any other row goes in a blob:
 *
 *     | each time's shape | each number | the end of each text but the last | the texts | */
#ifndef MRTOOL_ENGINE_SORT_ROW_CODEC_H
#define MRTOOL_ENGINE_SORT_ROW_CODEC_H

#include "mrtool/engine/sort/entry.h"
#include "mrtool/input/read/reader.h"

typedef struct {
    size_t time_count;
    size_t shape_count; /* of the times that can be read back: all, or none if the row passes through */
    size_t number_count;
    size_t text_count; /* values that are text, then kept columns, then the row that passes through */
    bool has_text_values;
    bool sorts_by_value; /* which may be missing; else by its times */
    bool is_reversed;
} RowCodec;

RowCodec codec_for_windows(const Schema *schema);
RowCodec codec_for_sorting(bool is_reversed);

/* Makes entries that sort as the values do, missing ones last, and hold nothing. An odd prefix still needs
 * its suffix. */
void set_prefixes(SortEntry *entries, const Value *values, size_t count, bool is_reversed);

/* Encodes `count` rows of the batch, from `first` on. */
void codec_encode(const RowCodec *codec, const Batch *batch, size_t first, size_t count, SortEntry *entries,
                  Arena *arena);

enum {
    PLACES_BITS = 4,
    COEFFICIENT_SHIFT = SHAPE_BITS + PLACES_BITS,
    STORED_NUMBER = sizeof(Int128) + sizeof(int32_t),
    EXPONENT_OF_MISSING = INT32_MAX,
    BEFORE_FIRST_CHARACTER = '+' - 1, /* the 15 characters +,-./0123456789 take four bits each */
    TEXT_IS_MISSING = 1,              /* in the lowest bit of a stored end */
};

static inline uint32_t load_half_word(const char *bytes) {
    uint32_t half;
    memcpy(&half, bytes, sizeof half);
    return half;
}

HOT_INLINE void codec_number(const RowCodec *codec, SortEntry entry, size_t index, Value *value) {
    value->kind = KIND_NUMBER;
    if (LIKELY(entry_is_inline(entry))) {
        value->number = (Decimal){(int64_t)entry.payload >> (COEFFICIENT_SHIFT + 1),
                                  -(int32_t)(entry_bits(entry) >> SHAPE_BITS & ((1 << PLACES_BITS) - 1))};
        return;
    }
    const char *stored =
        entry_data(entry).bytes + codec->shape_count * sizeof(uint32_t) + index * STORED_NUMBER;
    value->number = (Decimal){(Int128)((Uint128)load_word(stored + 8) << 64 | load_word(stored)),
                              (int32_t)load_half_word(stored + sizeof(Int128))};
    if (value->number.exponent == EXPONENT_OF_MISSING) value->kind = KIND_MISSING;
}

/* Reads the next of an entry's times. */
HOT_INLINE void codec_time(OrderReader *reader, SortEntry entry, size_t index, Value *time) {
    uint32_t shape = entry_is_inline(entry) ? entry_bits(entry) & ((1 << SHAPE_BITS) - 1)
                                            : load_half_word(entry_data(entry).bytes + index * sizeof shape);
    order_read(reader, false, shape, time);
}

/* For an entry with a blob. `is_missing` may be NULL. */
HOT_INLINE Text codec_text(const RowCodec *codec, SortEntry entry, size_t index, bool *is_missing) {
    Text data = entry_data(entry);
    const char *ends =
        data.bytes + codec->shape_count * sizeof(uint32_t) + codec->number_count * STORED_NUMBER;
    const char *texts = ends + (codec->text_count - 1) * sizeof(uint32_t);
    uint32_t end = index + 1 < codec->text_count ? load_half_word(ends + index * sizeof end)
                                                 : 2 * (uint32_t)(text_end(data) - texts);
    if (is_missing) *is_missing = end & TEXT_IS_MISSING;
    return text_between(texts + (index ? load_half_word(ends + (index - 1) * sizeof end) / 2 : 0),
                        texts + end / 2);
}

/* A bare number is all in its prefix, so its bits are only its places, after four that no text starts with.
 * Numbers of one scale then share a payload, and a page stores it once. */
enum { BARE_PLACES_SHIFT = 4, SHORT_TEXT_ROOM = 64 };

/* The text of an inline entry that sorts by its value. Needs SHORT_TEXT_ROOM bytes, and returns the text's
 * end. */
HOT_INLINE char *codec_short_text(char *out, SortEntry entry, bool is_reversed) {
    uint64_t bits = entry_bits(entry);
    if (bits % (1 << BARE_PLACES_SHIFT) == 0)
        return order_print(out, is_reversed ? order_reversed(entry.prefix) : entry.prefix,
                           bits >> BARE_PLACES_SHIFT);
    vector_store(out, vector_from_nibbles(bits) + vector_of(BEFORE_FIRST_CHARACTER));
    return out + (bit_width(bits) + 3) / 4;
}

#endif
