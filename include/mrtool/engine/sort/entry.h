/* SortEntry: one row of a key, as the engine sorts, stores and merges it.
 *
 * Rows compare by their sort key, and otherwise keep the order in which they came. The key's first word is
 * the `prefix`, and any more of it is the *suffix*. `payload` is either 63 bits of the row, shifted past a 1,
 * or the address of a blob that holds the row's data and the suffix. Of entries with one prefix, all or none
 * have a suffix. */
#ifndef MRTOOL_ENGINE_SORT_ENTRY_H
#define MRTOOL_ENGINE_SORT_ENTRY_H

#include "mrtool/base/arena.h"
#include "mrtool/value/column.h"
#include "mrtool/value/order.h"

typedef struct {
    uint64_t prefix, payload;
} SortEntry;

/* Aligned to BLOB_ALIGNMENT, and followed by the data and then the suffix. */
typedef struct {
    uint32_t data_length, suffix_length;
} Blob;

enum { BLOB_ALIGNMENT = 4, INLINE_BYTES = 7 };

static inline bool entry_is_inline(SortEntry entry) { return entry.payload & 1; }
static inline SortEntry entry_inline(uint64_t order, uint64_t bits) {
    return (SortEntry){order, bits << 1 | 1};
}
static inline uint64_t entry_bits(SortEntry entry) { return entry.payload >> 1; }

/* Sorting keeps addresses of other things in `payload` too. */
static inline void *payload_address(uint64_t payload) {
    void *address;
    memcpy(&address, &payload, sizeof address);
    return address;
}

static inline const Blob *entry_blob(SortEntry entry) { return payload_address(entry.payload); }
static inline size_t blob_size(const Blob *blob) {
    return sizeof *blob + blob->data_length + blob->suffix_length;
}
static inline Text blob_data(const Blob *blob) { return (Text){(const char *)(blob + 1), blob->data_length}; }
static inline Text blob_suffix(const Blob *blob) {
    return (Text){text_end(blob_data(blob)), blob->suffix_length};
}
static inline Text entry_data(SortEntry entry) { return blob_data(entry_blob(entry)); }
static inline Text entry_suffix(SortEntry entry) {
    return entry_is_inline(entry) ? TEXT("") : blob_suffix(entry_blob(entry));
}

/* Asks for the first three cache lines of a blob. It is harmless for an inline entry. */
static inline void entry_prefetch(SortEntry entry) {
    for (size_t line = 0; line < 3; line++) prefetch(payload_address(entry.payload + line * CACHE_LINE));
}

static inline int entry_compare(SortEntry left, SortEntry right) {
    if (left.prefix != right.prefix) return left.prefix < right.prefix ? -1 : 1;
    return text_compare(entry_suffix(left), entry_suffix(right));
}

/* Missing values are not equal to each other. */
static inline bool entry_repeats(SortEntry earlier, SortEntry entry) {
    return entry.prefix != ORDER_OF_MISSING && entry_compare(earlier, entry) == 0;
}

/* Gives the entry a new blob, and returns where its data go. The suffix follows them. */
static inline char *entry_attach_blob(SortEntry *entry, size_t data_length, size_t suffix_length,
                                      Arena *arena) {
    Blob *blob = arena_allocate(arena, sizeof *blob + data_length + suffix_length);
    *blob = (Blob){(uint32_t)data_length, (uint32_t)suffix_length};
    entry->payload = (uintptr_t)blob;
    return (char *)(blob + 1);
}

/* The most that sort_key_write() writes for one value. */
enum { SORT_KEY_ROOM = sizeof(uint64_t) + REMAINDER_SIZE };

/* Appends bytes that sort as a present value does, and returns their end. */
HOT_INLINE char *sort_key_write(char *out, const Value *value, bool reversed) {
    uint64_t order = reversed ? order_reversed(value_order(value)) : value_order(value);
    store_big_endian(out, order);
    if (LIKELY(!order_has_remainder(order))) return out + sizeof order;
    value_remainder(value, reversed, out + sizeof order);
    return out + SORT_KEY_ROOM;
}

/* Ends the arena's latest blob, whose data are written and which has SORT_KEY_ROOM for each column, so that
 * the entry sorts by a row of `count` columns. Its prefix is set, and the later columns are present. */
HOT_INLINE void entry_set_suffix(SortEntry *entry, const Column *columns, size_t count, size_t row,
                                 bool reversed, Arena *arena) {
    Blob *blob = payload_address(entry->payload);
    char *suffix = (char *)(blob + 1) + blob->data_length, *end = suffix;
    if (UNLIKELY(order_has_remainder(entry->prefix))) {
        value_remainder(&columns->values[row], reversed, end);
        end += REMAINDER_SIZE;
    }
    for (size_t i = 1; i < count; i++) end = sort_key_write(end, &columns[i].values[row], reversed);
    blob->suffix_length = (uint32_t)(end - suffix);
    arena_shrink_last(arena, end);
}

/* The same with the prefix, from columns that are all present. */
HOT_INLINE void entry_set_sort_key(SortEntry *entry, const Column *columns, size_t count, size_t row,
                                   bool reversed, Arena *arena) {
    uint64_t order = count ? value_order(&columns->values[row]) : 0;
    entry->prefix = reversed ? order_reversed(order) : order;
    entry_set_suffix(entry, columns, count, row, reversed, arena);
}

/* The same entry with a blob of its own. */
SortEntry entry_copy(SortEntry entry, Arena *arena);

/* Reads those values back, one after another. */
typedef struct {
    uint64_t order;
    const char *suffix;
    bool has_started;
} OrderReader;

static inline OrderReader order_reader(SortEntry entry) {
    return (OrderReader){entry.prefix, entry_suffix(entry).bytes, false};
}

HOT_INLINE void order_read(OrderReader *reader, bool reversed, uint32_t shape, Value *value) {
    if (reader->has_started) {
        reader->order = load_big_endian(reader->suffix);
        reader->suffix += sizeof(uint64_t);
    }
    reader->has_started = true;
    const char *remainder = reader->suffix;
    if (order_has_remainder(reader->order)) reader->suffix += REMAINDER_SIZE;
    value_from_order(reader->order, remainder, reversed, shape, value);
}

/* A row's place in the order, kept after its page is gone. All zeros at first. */
typedef struct {
    bool is_set;
    uint64_t prefix;
    Buffer suffix;
} KeptEntry;

void keep_entry(KeptEntry *kept, SortEntry entry);

static inline bool kept_entry_ties(const KeptEntry *kept, SortEntry entry) {
    return kept->is_set && kept->prefix == entry.prefix &&
           text_equal(buffer_text(&kept->suffix), entry_suffix(entry));
}

/* An entry with no order that stands for the `length` padded bytes after `header`. It holds them itself if
 * they are few, and else makes them a blob where they lie. */
SortEntry entry_of_bytes(Blob *header, size_t length);

/* Its bytes, which may lie in `*entry`. */
static inline Text entry_bytes(const SortEntry *entry) {
    return entry_is_inline(*entry)
               ? (Text){(const char *)&entry->payload + 1, entry_bits(*entry) & INLINE_BYTES}
               : entry_data(*entry);
}

#endif
