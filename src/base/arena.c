#include "mrtool/base/arena.h"

#include "mrtool/base/memory.h"
#include "mrtool/base/system.h"

struct ArenaBlock {
    ArenaBlock *next;
    size_t size;
    char bytes[];
};

static const size_t OVERHEAD = sizeof(ArenaBlock) + 2 * (size_t)PADDING;

static bool is_huge_page(const ArenaBlock *block) { return block->size + OVERHEAD == HUGE_PAGE; }

/* To map memory, a thread waits for all those that are filling theirs, so several pages are mapped at once.
 */
static void *take_huge_page(Arena *arena) {
    if (arena->reserved_count == 0) {
        arena->reserved_count = clamped(arena->claimed / HUGE_PAGE / 4, 1, 16);
        arena->reserved = huge_pages_map(arena->reserved_count);
    }
    char *page = arena->reserved;
    arena->reserved += HUGE_PAGE;
    arena->reserved_count--;
    populate_pages(page, HUGE_PAGE);
    return page;
}

/* Blocks grow with the arena, so a small one stays small and a large one lies in huge pages. */
static ArenaBlock *new_block(Arena *arena, size_t room) {
    size_t usual =
        arena->claimed < HUGE_PAGE ? smaller(arena->claimed + KIBIBYTE, 256 * KIBIBYTE) : HUGE_PAGE;
    size_t size = larger(room + 8, usual - OVERHEAD);
    ArenaBlock *block = size + OVERHEAD == HUGE_PAGE ? take_huge_page(arena) : allocate(size + OVERHEAD);
    block->size = size;
    memset(block->bytes, 0, PADDING);
    return block;
}

/* Frees those that it passes, which are too small. */
static ArenaBlock *take_spare(Arena *arena, size_t room) {
    while (arena->spares) {
        ArenaBlock *block = arena->spares;
        arena->spares = block->next;
        if (block->size > room) return block;
        if (is_huge_page(block))
            huge_pages_unmap(block, 1);
        else
            free(block);
    }
    return NULL;
}

void arena_add_block(Arena *arena, size_t room) {
    ArenaBlock *block = take_spare(arena, room);
    if (!block) block = new_block(arena, room);
    block->next = arena->blocks;
    arena->blocks = block;
    arena->claimed += block->size;
    arena->next = block->bytes + PADDING;
    arena->room = block->size;
}

void *arena_allocate_zeroed(Arena *arena, size_t count, size_t size) {
    return memset(arena_allocate(arena, count * size), 0, count * size);
}

Text arena_copy(Arena *arena, Text text) {
    char *copy = arena_allocate(arena, text.length + 1);
    if (text.length) memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    return (Text){copy, text.length};
}

void arena_adopt(Arena *arena, Arena *other) {
    ArenaBlock **end = &arena->blocks;
    while (*end) end = &(*end)->next;
    *end = other->blocks;
    arena->claimed += other->claimed;
    other->blocks = NULL;
    arena_free(other);
}

void arena_reset(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        block->next = arena->spares;
        arena->spares = block;
    }
    arena->next = NULL;
    arena->room = arena->claimed = 0;
}

void arena_free(Arena *arena) {
    arena_reset(arena);
    take_spare(arena, SIZE_MAX);
    if (arena->reserved_count) huge_pages_unmap(arena->reserved, arena->reserved_count);
    arena->reserved_count = 0;
}
