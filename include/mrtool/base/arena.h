/* Arena: many small allocations that never move and are released together. All zeros is an empty one.
 * Each allocation is padded and aligned to eight bytes. */
#ifndef MRTOOL_BASE_ARENA_H
#define MRTOOL_BASE_ARENA_H

#include "mrtool/base/text.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    char *next;         /* the free part of the current block */
    size_t room;        /* its size */
    size_t claimed;     /* the sizes of all the blocks in use */
    ArenaBlock *blocks; /* in use, the newest first */
    ArenaBlock *spares; /* emptied by arena_reset(), the oldest first */
    char *reserved;     /* huge pages that are mapped but not yet used */
    size_t reserved_count;
} Arena;

void arena_add_block(Arena *arena, size_t room);

static inline void *arena_allocate(Arena *arena, size_t size) {
    size = rounded_up(size, 8);
    if (UNLIKELY(size >= arena->room)) arena_add_block(arena, size);
    char *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

/* Gives back what lies after `end` in the latest allocation. */
static inline void arena_shrink_last(Arena *arena, const char *end) {
    size_t unused = (size_t)(arena->next - end) & ~(size_t)7;
    arena->next -= unused;
    arena->room += unused;
}

static inline size_t arena_used(const Arena *arena) { return arena->claimed - arena->room; }

void *arena_allocate_zeroed(Arena *arena, size_t count, size_t size);

/* The copy is followed by a NUL. */
Text arena_copy(Arena *arena, Text text);

/* Takes over what `other` holds, and empties it. */
void arena_adopt(Arena *arena, Arena *other);

/* Empties the arena but keeps its memory for reuse. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#endif
