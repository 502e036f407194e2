#include "mrtool/engine/item.h"

char *item_make(Item *item, const Column *columns, size_t count, size_t row, bool reversed,
                size_t data_length, Arena *arena) {
    size_t most_tail = count * (sizeof(uint64_t) + REMAINDER_SIZE);
    char *data = item_attach_blob(item, data_length, most_tail, arena), *tail = data + data_length;
    item->order = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t order = value_order(&columns[i].values[row]);
        if (reversed) order = order_reversed(order);
        if (i == 0)
            item->order = order;
        else
            store_big_endian(tail, order);
        tail += i ? sizeof order : 0;
        if (!order_has_remainder(order)) continue;
        value_remainder(&columns[i].values[row], reversed, tail);
        tail += REMAINDER_SIZE;
    }
    Blob *blob = detail_address(item->detail);
    blob->tail_length = (uint32_t)(tail - data - (ptrdiff_t)data_length);
    arena_shrink_last(arena, tail);
    return data;
}

void keep_item(KeptItem *kept, Item item) {
    kept->order = item.order;
    kept->tail.length = 0;
    buffer_append(&kept->tail, item_tail(item));
}

Item item_of_bytes(Blob *header, size_t length) {
    if (length <= INLINE_BYTES)
        return item_inline(0, (load_word(header + 1) & (((uint64_t)1 << 8 * length) - 1)) << 7 | length);
    *header = (Blob){(uint32_t)length, 0};
    return (Item){0, (uintptr_t)header};
}
