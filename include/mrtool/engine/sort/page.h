/* Page: a stretch of a sorted run, the same bytes in memory and on disk.
 *
 *     | Page | rows | Group groups[] | keys and blobs |
 *
 * Rows are in order of (part, key, order, suffix). A row is a SortEntry, or only its prefix if all have the
 * same payload. Addresses are kept as offsets into the keys and blobs. */
#ifndef MRTOOL_ENGINE_SORT_PAGE_H
#define MRTOOL_ENGINE_SORT_PAGE_H

#include "mrtool/base/buffer.h"
#include "mrtool/base/memory.h"
#include "mrtool/engine/sort/entry.h"

#include <stdatomic.h>

typedef struct {
    uint32_t size; /* of all of it; a multiple of 8 */
    uint32_t row_count, group_count;
    atomic_uint holders;     /* of a copy that was read back from disk; 0 in a page that stays in memory */
    uint64_t shared_payload; /* or 0 */
} Page;

/* The rows of one key in one page. */
typedef struct {
    uint32_t key_offset, key_length, part;
    uint32_t end; /* the row after its last */
} Group;

static inline size_t page_row_words(const Page *page) { return page->shared_payload ? 1 : 2; }

static inline const uint64_t *page_row_at(const Page *page, size_t row) {
    return (const uint64_t *)(const void *)(page + 1) + row * page_row_words(page);
}

static inline const Group *page_groups(const Page *page) {
    return (const Group *)(const void *)page_row_at(page, page->row_count);
}
static inline const char *page_heap(const Page *page) {
    return (const char *)(page_groups(page) + page->group_count);
}
static inline Text group_key(const Page *page, const Group *group) {
    return (Text){page_heap(page) + group->key_offset, group->key_length};
}

/* Copies rows out, with their blobs' addresses restored. */
HOT_INLINE void page_copy_rows(const Page *page, size_t first, size_t count, SortEntry *restrict out) {
    const uint64_t *words = page_row_at(page, first), heap = (uintptr_t)page_heap(page),
                   shared = page->shared_payload;
    for (size_t i = 0; shared && i < count; i++) out[i] = (SortEntry){words[i], shared};
    for (size_t i = 0; !shared && i < count; i++, words += 2)
        out[i] = (SortEntry){words[0], words[1] + (heap & ((words[1] & 1) - 1))};
}

static inline SortEntry page_row(const Page *page, size_t row) {
    SortEntry entry;
    page_copy_rows(page, row, 1, &entry);
    return entry;
}

/* What it takes with its rows as entries. */
static inline size_t page_full_size(const Page *page) {
    return page->size + (page->shared_payload ? page->row_count * sizeof(uint64_t) : 0);
}

/* The page that is being filled. All zeros is an empty one. */
typedef struct {
    ARRAY(SortEntry) rows;
    ARRAY(Group) groups;
    Buffer heap;
    uint64_t payload_differences; /* from the first row's */
} PageDraft;

static inline size_t draft_full_size(const PageDraft *draft) {
    return sizeof(Page) + draft->rows.count * sizeof(SortEntry) + draft->groups.count * sizeof(Group) +
           rounded_up(draft->heap.length, 8);
}

/* Adds a group of at least one row, and more until the page reaches `size`. Returns how many. */
size_t draft_add(PageDraft *draft, size_t size, uint32_t part, Text key, const SortEntry *rows, size_t count);

size_t draft_size(const PageDraft *draft);

/* Writes draft_size() bytes and empties the draft. */
void draft_move_to(PageDraft *draft, void *page);
void draft_free(PageDraft *draft);

#endif
