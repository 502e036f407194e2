/* Allocation that ends the run instead of returning NULL. Blocks are released with free(). */
#ifndef MRTOOL_BASE_MEMORY_H
#define MRTOOL_BASE_MEMORY_H

#include "mrtool/base/basics.h"

#include <stdlib.h>

_Noreturn void fail_for_memory(void);

void *allocate(size_t size);
void *allocate_zeroed(size_t count, size_t size);
void *reallocate(void *memory, size_t size);

/* Addresses for huge pages, which take memory once used. allocate() would take twice as many, and `ulimit -v`
 * counts them. They may be unmapped in any portions. */
char *huge_pages_map(size_t count);
void huge_pages_unmap(void *first, size_t count);

/* A growing array of `Type`; all zeros is an empty one. */
#define ARRAY(Type)                                                                                          \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* C forbids adding even 0 to the null pointer of an empty array. */
#define ARRAY_END(array) ((array).count ? (array).items + (array).count : (array).items)

/* Makes room for `wanted` items in all. */
#define ARRAY_RESERVE(array, wanted)                                                                         \
    ((void)(((wanted) > (array).capacity || !(array).items) &&                                               \
            ((array).items =                                                                                 \
                 array_grow((array).items, &(array).capacity, (wanted), sizeof *(array).items))))

#define ARRAY_PUSH(array, ...)                                                                               \
    (ARRAY_RESERVE(array, (array).count + 1), (void)((array).items[(array).count++] = (__VA_ARGS__)))

/* Doubles a ring whose capacity is a power of two, or 0 at first. Item n is still found at n & (capacity -
 * 1). */
void *ring_grow(void *ring, size_t *capacity, size_t item_size);

#define ARRAY_FREE(array) (free((array).items), (void)memset(&(array), 0, sizeof(array)))

__attribute__((returns_nonnull)) void *array_grow(void *items, size_t *capacity, size_t wanted,
                                                  size_t item_size);

#endif
