/* Item: one row of a key, as the engine sorts, stores and merges it.
 *
 * Rows compare by `order`, then by their *tail*, and otherwise keep the order in which they came.
 * `detail` is either 63 bits of the job's own, shifted past a 1, or the address of a blob that holds the
 * job's data and the tail. Items with equal `order` either all have tails or have none. */
#ifndef MRTOOL_ENGINE_ITEM_H
#define MRTOOL_ENGINE_ITEM_H

#include "mrtool/base/arena.h"
#include "mrtool/value/column.h"
#include "mrtool/value/order.h"

typedef struct {
    uint64_t order, detail;
} Item;

/* Aligned to BLOB_ALIGNMENT, and followed by the data and then the tail. */
typedef struct {
    uint32_t data_length, tail_length;
} Blob;

enum { BLOB_ALIGNMENT = 4, INLINE_BYTES = 7 };

static inline bool item_is_inline(Item item) { return item.detail & 1; }
static inline Item item_inline(uint64_t order, uint64_t bits) { return (Item){order, bits << 1 | 1}; }
static inline uint64_t item_bits(Item item) { return item.detail >> 1; }

/* Sorting keeps addresses of other things in `detail` too. */
static inline void *detail_address(uint64_t detail) {
    void *address;
    memcpy(&address, &detail, sizeof address);
    return address;
}

static inline const Blob *item_blob(Item item) { return detail_address(item.detail); }
static inline size_t blob_size(const Blob *blob) {
    return sizeof *blob + blob->data_length + blob->tail_length;
}
static inline Text blob_data(const Blob *blob) { return (Text){(const char *)(blob + 1), blob->data_length}; }
static inline Text blob_tail(const Blob *blob) {
    return (Text){text_end(blob_data(blob)), blob->tail_length};
}
static inline Text item_data(Item item) { return blob_data(item_blob(item)); }
static inline Text item_tail(Item item) {
    return item_is_inline(item) ? TEXT("") : blob_tail(item_blob(item));
}

/* Asks for the first two cache lines of a blob. It is harmless for an inline item. */
static inline void item_prefetch(Item item) {
    PREFETCH(detail_address(item.detail));
    PREFETCH(detail_address(item.detail + 64));
}

static inline int item_compare(Item left, Item right) {
    if (left.order != right.order) return left.order < right.order ? -1 : 1;
    return text_compare(item_tail(left), item_tail(right));
}

/* Gives the item a new blob, and returns where its data go. The tail follows them. */
static inline char *item_attach_blob(Item *item, size_t data_length, size_t tail_length, Arena *arena) {
    Blob *blob = arena_allocate(arena, sizeof *blob + data_length + tail_length);
    *blob = (Blob){(uint32_t)data_length, (uint32_t)tail_length};
    item->detail = (uintptr_t)blob;
    return (char *)(blob + 1);
}

/* Makes an item that sorts by `count` present values, which lie `stride` apart, and returns where its
 * `data_length` bytes of data go. */
char *item_make(Item *item, const Column *columns, size_t count, size_t row, bool reversed,
                size_t data_length, Arena *arena);

/* Reads those values back, one after another. */
typedef struct {
    uint64_t order;
    const char *tail;
    bool has_started;
} OrderReader;

static inline OrderReader order_reader(Item item) {
    return (OrderReader){item.order, item_tail(item).bytes, false};
}

HOT_INLINE void order_read(OrderReader *reader, bool reversed, uint32_t shape, Value *value) {
    if (reader->has_started) {
        reader->order = load_big_endian(reader->tail);
        reader->tail += sizeof(uint64_t);
    }
    reader->has_started = true;
    const char *remainder = reader->tail;
    if (order_has_remainder(reader->order)) reader->tail += REMAINDER_SIZE;
    value_from_order(reader->order, remainder, reversed, shape, value);
}

/* A row's place in the order, kept after its page is gone. All zeros at first. */
typedef struct {
    uint64_t order;
    Buffer tail;
} KeptItem;

void keep_item(KeptItem *kept, Item item);

static inline bool kept_item_ties(const KeptItem *kept, Item item) {
    return kept->order == item.order && text_equal(buffer_text(&kept->tail), item_tail(item));
}

/* An item with no order that stands for the `length` padded bytes after `header`. It holds them itself if
 * they are few, and else makes them a blob where they lie. */
Item item_of_bytes(Blob *header, size_t length);

/* Its bytes, which may lie in `*item`. */
static inline Text item_bytes(const Item *item) {
    return item_is_inline(*item) ? (Text){(const char *)&item->detail + 1, item_bits(*item) & INLINE_BYTES}
                                 : item_data(*item);
}

#endif
