#include "mrtool/base/memory.h"

#include "mrtool/base/message.h"
#include "mrtool/base/system.h"

#include <sys/mman.h>

void fail_for_memory(void) {
    fail(STATUS_FAILED, "out of memory (a lower --memory moves more of the work to disk)");
}

static void *checked(void *memory) {
    if (!memory) fail_for_memory();
    return memory;
}

/* A small block is often one thread's state, and must not share a cache line with another's. */
void *allocate(size_t size) {
    if (size < HUGE_PAGE) return checked(malloc(size + CACHE_LINE));
    char *memory = checked(aligned_alloc(HUGE_PAGE, rounded_up(size, HUGE_PAGE)));
    prefer_huge_pages(memory, size / HUGE_PAGE * HUGE_PAGE);
    populate_pages(memory, size / HUGE_PAGE * HUGE_PAGE);
    return memory;
}

/* Not calloc(): reading its pages before writing them faults twice and interrupts the other threads. */
void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

void *reallocate(void *memory, size_t size) {
    return memory ? checked(realloc(memory, larger(size, 1))) : allocate(size);
}

char *huge_pages_map(size_t count) {
    size_t size = count * HUGE_PAGE;
    char *area = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    checked(area == MAP_FAILED ? NULL : area);
    size_t before = HUGE_PAGE - (uintptr_t)area % HUGE_PAGE;
    munmap(area, before);
    if (before < HUGE_PAGE) munmap(area + before + size, HUGE_PAGE - before);
    prefer_huge_pages(area + before, size);
    return area + before;
}

/* Threads can drop their pages at the same time, but unmap only in turn. */
void huge_pages_unmap(void *first, size_t count) {
    madvise(first, count * HUGE_PAGE, MADV_DONTNEED);
    munmap(first, count * HUGE_PAGE);
}

void *ring_grow(void *ring, size_t *capacity, size_t item_size) {
    size_t size = *capacity * item_size;
    *capacity = larger(2 * *capacity, 4);
    if (!ring) return allocate_zeroed(*capacity, item_size);
    char *bytes = reallocate(ring, 2 * size);
    memcpy(bytes + size, bytes, size);
    return bytes;
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    *capacity = larger(wanted, *capacity + *capacity / 2 + 8);
    return reallocate(items, *capacity * item_size);
}
