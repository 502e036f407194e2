#include "mrtool/engine/sort/entry.h"

char *entry_make(SortEntry *entry, const Column *columns, size_t count, size_t row, bool reversed,
                 size_t data_length, Arena *arena) {
    char *data = entry_attach_blob(entry, data_length, count * SORT_KEY_ROOM, arena),
         *end = data + data_length;
    entry->prefix = 0;
    if (count) {
        entry->prefix = reversed ? order_reversed(value_order(&columns->values[row]))
                                 : value_order(&columns->values[row]);
        if (order_has_remainder(entry->prefix)) value_remainder(&columns->values[row], reversed, end);
        end += order_has_remainder(entry->prefix) ? REMAINDER_SIZE : 0;
    }
    for (size_t i = 1; i < count; i++) end = sort_key_write(end, &columns[i].values[row], reversed);
    Blob *blob = payload_address(entry->payload);
    blob->suffix_length = (uint32_t)(end - data - (ptrdiff_t)data_length);
    arena_shrink_last(arena, end);
    return data;
}

SortEntry entry_copy(SortEntry entry, Arena *arena) {
    if (entry_is_inline(entry)) return entry;
    size_t size = blob_size(entry_blob(entry));
    return (SortEntry){entry.prefix, (uintptr_t)memcpy(arena_allocate(arena, size), entry_blob(entry), size)};
}

void keep_entry(KeptEntry *kept, SortEntry entry) {
    kept->is_set = true;
    kept->prefix = entry.prefix;
    kept->suffix.length = 0;
    buffer_append(&kept->suffix, entry_suffix(entry));
}

SortEntry entry_of_bytes(Blob *header, size_t length) {
    if (length <= INLINE_BYTES)
        return entry_inline(0, (load_word(header + 1) & (((uint64_t)1 << 8 * length) - 1)) << 7 | length);
    *header = (Blob){(uint32_t)length, 0};
    return (SortEntry){0, (uintptr_t)header};
}
