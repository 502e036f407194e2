#include "mrtool/base/memory.h"

#include "mrtool/base/message.h"

#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

void memory_configure(void) {
#ifdef __GLIBC__
    /* By default glibc keeps freed blocks of up to 32 MiB, and reserves 64 MiB of addresses a thread. */
    mallopt(M_MMAP_THRESHOLD, (int)(256 * KIBIBYTE));
    mallopt(M_TRIM_THRESHOLD, (int)(2 * MEBIBYTE));
    mallopt(M_ARENA_MAX, 1);
#endif
}

static void prefer_huge_pages(char *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    if (size < 4 * MEBIBYTE) return;
    /* Advising the whole mapping leaves it in one piece, which lets realloc move it without copying. */
    size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise(memory - into_page, size + into_page, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

static void *checked(void *memory, size_t size) {
    if (!memory) fail(STATUS_FAILED, "out of memory (a lower --memory moves more of the work to disk)");
    prefer_huge_pages(memory, size);
    return memory;
}

void *allocate(size_t size) { return checked(malloc(larger(size, 1)), size); }

void *allocate_zeroed(size_t count, size_t size) {
    return checked(calloc(larger(count, 1), larger(size, 1)), count * size);
}

void *reallocate(void *memory, size_t size) { return checked(realloc(memory, larger(size, 1)), size); }

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    *capacity = larger(wanted, *capacity + *capacity / 2 + 8);
    return reallocate(items, *capacity * item_size);
}
