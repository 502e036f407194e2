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

#define HUGE_PAGE (2 * MEBIBYTE)

static void *checked(void *memory) {
    if (!memory) fail(STATUS_FAILED, "out of memory (a lower --memory moves more of the work to disk)");
    return memory;
}

/* Advising the whole mapping leaves it in one piece, which lets realloc move it without copying. */
static void *in_huge_pages(char *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise(memory - into_page, size + into_page, MADV_HUGEPAGE);
#else
    (void)size;
#endif
    return memory;
}

void *allocate(size_t size) {
    if (size < HUGE_PAGE) return checked(malloc(larger(size, 1)));
    return in_huge_pages(checked(aligned_alloc(HUGE_PAGE, rounded_up(size, HUGE_PAGE))),
                         rounded_up(size, HUGE_PAGE));
}

/* Not calloc(): reading its pages before writing them faults twice and interrupts the other threads. */
void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

void *reallocate(void *memory, size_t size) {
    if (!memory) return allocate(size);
    memory = checked(realloc(memory, larger(size, 1)));
    return size < HUGE_PAGE ? memory : in_huge_pages(memory, size);
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    *capacity = larger(wanted, *capacity + *capacity / 2 + 8);
    return reallocate(items, *capacity * item_size);
}
