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

/* Returns the bits in which a payload differs from `usual`, and in the lowest whether any row has a blob. */
HOT_INLINE uint64_t copy_entries(SortEntry *restrict out, const SortEntry *rows, size_t count,
                                 uint64_t usual) {
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        out[i].prefix = rows[i].prefix;
        differences |= (out[i].payload = rows[i].payload) ^ (usual | 1);
    }
    return differences;
}

/* Returns how many rows fit `room`, of which the first always does. */
HOT_INLINE size_t copy_blobs(Buffer *heap, SortEntry *rows, size_t count, size_t room) {
    size_t added = 0;
    for (size_t used = 0; added < count && used < room; added++, used += sizeof(SortEntry)) {
        if (entry_is_inline(rows[added])) continue;
        if (added + PREFETCH_DISTANCE < count) entry_prefetch(rows[added + PREFETCH_DISTANCE]);
        Text blob = {(const char *)entry_blob(rows[added]), blob_size(entry_blob(rows[added]))};
        rows[added].payload = add_to_heap(heap, blob);
        used += blob.length;
    }
    return added;
}

HOT_FUNCTION size_t draft_add(PageDraft *draft, size_t size, uint32_t part, Text key, const SortEntry *rows,
                              size_t count) {
    uint32_t key_offset = add_to_heap(&draft->heap, key);
    /* A long key is not repeated for every few rows. */
    size_t room = larger(size - smaller(size, draft_full_size(draft)), key.length) + 1;
    size_t added = smaller(count, room / sizeof(SortEntry) + 1);
    ARRAY_RESERVE(draft->rows, draft->rows.count + added);
    SortEntry *out = draft->rows.items + draft->rows.count;
    uint64_t differences =
        copy_entries(out, rows, added, (draft->rows.count ? draft->rows.items : rows)->payload);
    if (differences & 1) added = copy_blobs(&draft->heap, out, added, room);
    draft->payload_differences |= differences;
    draft->rows.count += added;
    ARRAY_PUSH(draft->groups, (Group){key_offset, (uint32_t)key.length, part, (uint32_t)draft->rows.count});
    return added;
}

size_t draft_size(const PageDraft *draft) {
    return draft_full_size(draft) - (draft->payload_differences ? 0 : draft->rows.count * sizeof(uint64_t));
}

void draft_move_to(PageDraft *draft, void *page) {
    const SortEntry *rows = draft->rows.items;
    const size_t count = draft->rows.count;
    Page header = {(uint32_t)draft_size(draft), (uint32_t)count, (uint32_t)draft->groups.count, 0,
                   draft->payload_differences ? 0 : rows->payload};
    char *out = copy_bytes(page, &header, sizeof header);
    if (!header.shared_payload) out = copy_bytes(out, rows, count * sizeof *rows);
    for (size_t i = 0; header.shared_payload && i < count; i++)
        out = copy_bytes(out, &rows[i].prefix, sizeof(uint64_t));
    out = copy_bytes(out, draft->groups.items, draft->groups.count * sizeof(Group));
    memcpy(out, draft->heap.bytes, rounded_up(draft->heap.length, 8));
    draft->payload_differences = 0;
    draft->rows.count = draft->groups.count = draft->heap.length = 0;
}

void draft_free(PageDraft *draft) {
    ARRAY_FREE(draft->rows);
    ARRAY_FREE(draft->groups);
    buffer_free(&draft->heap);
}
