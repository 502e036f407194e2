#include "mrtool/engine/sort/page.h"

#include "mrtool/base/vector.h"

enum { PREFETCH_DISTANCE = 16 };

static inline uint32_t add_to_heap(Buffer *heap, Text bytes) {
    uint32_t offset = (uint32_t)heap->length;
    char *end = copy_padded(buffer_room(heap, bytes.length + 32), bytes);
    vector_store(end, (Vector){0}); /* no stale bytes reach the disk */
    heap->length += rounded_up(bytes.length, BLOB_ALIGNMENT);
    return offset;
}

size_t draft_add(PageDraft *draft, size_t size, uint32_t part, Text key, const SortEntry *rows,
                 size_t count) {
    uint32_t key_offset = add_to_heap(&draft->heap, key);
    /* A long key is not repeated for every few rows. */
    size_t room = larger(size - smaller(size, draft_size(draft)), key.length) + 1, added = 0;
    size_t most = smaller(count, room / sizeof(SortEntry) + 1);
    ARRAY_RESERVE(draft->rows, draft->rows.count + most);
    SortEntry *out = draft->rows.items + draft->rows.count;
    for (; added < most; added++) {
        SortEntry row = rows[added];
        if (!entry_is_inline(row)) {
            if (added + PREFETCH_DISTANCE < count) entry_prefetch(rows[added + PREFETCH_DISTANCE]);
            Text blob = {(const char *)entry_blob(row), blob_size(entry_blob(row))};
            row.payload = add_to_heap(&draft->heap, blob);
            room -= smaller(room, blob.length);
            most = smaller(most, room / sizeof(SortEntry) + 1);
        }
        out[added] = row;
    }
    draft->rows.count += added;
    ARRAY_PUSH(draft->groups, (Group){key_offset, (uint32_t)key.length, part, (uint32_t)draft->rows.count});
    return added;
}

void draft_move_to(PageDraft *draft, void *page) {
    Page header = {(uint32_t)draft_size(draft), (uint32_t)draft->rows.count, (uint32_t)draft->groups.count,
                   0};
    char *out = copy_bytes(page, &header, sizeof header);
    out = copy_bytes(out, draft->rows.items, draft->rows.count * sizeof(SortEntry));
    out = copy_bytes(out, draft->groups.items, draft->groups.count * sizeof(Group));
    memcpy(out, draft->heap.bytes, rounded_up(draft->heap.length, 8));
    draft->rows.count = draft->groups.count = draft->heap.length = 0;
}

void draft_free(PageDraft *draft) {
    ARRAY_FREE(draft->rows);
    ARRAY_FREE(draft->groups);
    buffer_free(&draft->heap);
}
