#include "mrtool/base/arena.h"

#include "mrtool/base/memory.h"

struct ArenaBlock {
    ArenaBlock *next;
    size_t size;
    char bytes[];
};

/* Blocks grow with it, so a small arena stays small and a large one lies mostly in huge pages. */
static ArenaBlock *new_block(const Arena *arena, size_t room) {
    const size_t overhead = sizeof(ArenaBlock) + 2 * (size_t)PADDING;
    size_t usual = smaller(arena->claimed + KIBIBYTE, 256 * KIBIBYTE);
    if (arena->claimed >= 2 * MEBIBYTE)
        usual = 2 * MEBIBYTE * clamped(arena->claimed / (32 * MEBIBYTE), 1, 16);
    size_t size = larger(room + 8, usual - overhead);
    ArenaBlock *block = allocate(size + overhead);
    block->size = size;
    memset(block->bytes, 0, PADDING);
    return block;
}

static ArenaBlock *take_spare(Arena *arena, size_t room) {
    while (arena->spares) {
        ArenaBlock *block = arena->spares;
        arena->spares = block->next;
        if (block->size > room) return block;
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

void arena_discard(const Arena *arena) {
    for (ArenaBlock *block = arena->blocks; block; block = block->next)
        memory_discard(block->bytes, block->size);
}

void arena_reset(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        block->next = arena->spares;
        arena->spares = block;
    }
    *arena = (Arena){.spares = arena->spares};
}

void arena_free(Arena *arena) {
    arena_reset(arena);
    take_spare(arena, SIZE_MAX);
}
