/* Page: a stretch of a sorted run, the same bytes in memory and on disk.
 *
 *     | Page | SortEntry rows[] | Group groups[] | keys and blobs |
 *
 * Rows are in order of (part, key, order, suffix). Addresses are kept as offsets into the keys and blobs. */
#ifndef MRTOOL_ENGINE_SORT_PAGE_H
#define MRTOOL_ENGINE_SORT_PAGE_H

#include "mrtool/base/buffer.h"
#include "mrtool/base/memory.h"
#include "mrtool/engine/sort/entry.h"

#include <stdatomic.h>

typedef struct {
    uint32_t size; /* of all of it; a multiple of 8 */
    uint32_t row_count, group_count;
    atomic_uint holders; /* of a copy that was read back from disk; 0 in a page that stays in memory */
} Page;

/* The rows of one key in one page. */
typedef struct {
    uint32_t key_offset, key_length, part;
    uint32_t end; /* the row after its last */
} Group;

static inline const SortEntry *page_rows(const Page *page) {
    return (const SortEntry *)(const void *)(page + 1);
}
static inline const Group *page_groups(const Page *page) {
    return (const Group *)(const void *)(page_rows(page) + page->row_count);
}
static inline const char *page_heap(const Page *page) {
    return (const char *)(page_groups(page) + page->group_count);
}
static inline Text group_key(const Page *page, const Group *group) {
    return (Text){page_heap(page) + group->key_offset, group->key_length};
}

/* A stored row with its blob's address restored. */
static inline SortEntry resolved(SortEntry stored, const char *heap) {
    return (SortEntry){stored.prefix, stored.payload + ((uintptr_t)heap & ((stored.payload & 1) - 1))};
}

/* The page that is being filled. All zeros is an empty one. */
typedef struct {
    ARRAY(SortEntry) rows;
    ARRAY(Group) groups;
    Buffer heap;
} PageDraft;

static inline size_t draft_size(const PageDraft *draft) {
    return sizeof(Page) + draft->rows.count * sizeof(SortEntry) + draft->groups.count * sizeof(Group) +
           rounded_up(draft->heap.length, 8);
}

/* Adds a group of at least one row, and more until the page reaches `size`. Returns how many. */
size_t draft_add(PageDraft *draft, size_t size, uint32_t part, Text key, const SortEntry *rows, size_t count);

/* Writes draft_size() bytes and empties the draft. */
void draft_move_to(PageDraft *draft, void *page);
void draft_free(PageDraft *draft);

#endif
