#include "mrtool/engine/sort/entry.h"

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
