/* The compiler's extensions that mrtool relies on, and a few helpers for whole numbers. */
#ifndef MRTOOL_BASE_BASICS_H
#define MRTOOL_BASE_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
               "mrtool needs a 64-bit little-endian processor");

/* Aligned like a pointer, so that the structures that hold one need no padding. */
__extension__ typedef __int128 Int128 __attribute__((aligned(8)));
__extension__ typedef unsigned __int128 Uint128 __attribute__((aligned(8)));

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define PRINTF_LIKE(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* For the steps of a per-row loop, where the compiler's own estimate would leave a call. */
#define HOT_INLINE static inline __attribute__((always_inline))

/* For a function that loops over many rows. Where the loader can choose by the processor, it is
 * compiled a second time for x86-64-v3, whose bit instructions were measured to gain about a tenth. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_ADDRESS__) &&         \
    !defined(__SANITIZE_THREAD__) && !defined(MRTOOL_PORTABLE)
#define HOT_FUNCTION __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define HOT_FUNCTION
#endif

enum { CACHE_LINE = 64 };

/* Without the empty statement, gcc takes a function that only prefetches for one with no effect. */
HOT_INLINE void prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}

/* Ends a structure whose neighbour in an array is another thread's, so that they share no cache line. */
#define CACHE_LINE_GAP char gap[2 * CACHE_LINE]

#define KIBIBYTE ((size_t)1 << 10)
#define MEBIBYTE ((size_t)1 << 20)

static inline size_t smaller(size_t left, size_t right) { return left < right ? left : right; }
static inline size_t larger(size_t left, size_t right) { return left > right ? left : right; }
static inline size_t clamped(size_t value, size_t least, size_t most) {
    return smaller(larger(value, least), most);
}

/* `unit` is a power of two. */
static inline size_t rounded_up(size_t value, size_t unit) { return (value + unit - 1) & ~(unit - 1); }

/* These two need `bits` to be nonzero. */
static inline unsigned lowest_bit(uint64_t bits) { return (unsigned)__builtin_ctzll(bits); }
static inline unsigned bit_width(uint64_t bits) { return 64 - (unsigned)__builtin_clzll(bits); }

/* The compiler knows this idiom, and where it has no such instruction this beats its library call. */
static inline unsigned count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (unsigned)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

static inline uint64_t load_word(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}
static inline void store_word(void *bytes, uint64_t word) { memcpy(bytes, &word, sizeof word); }

/* Keeps the compiler from copying a number with one vector load, which stalls if its halves were
 * just stored. */
static inline Int128 by_halves(Int128 number) {
    __asm__("" : "+r"(number));
    return number;
}

/* Whether it fits 64 bits. Compared whole, gcc would take it through memory. */
HOT_INLINE bool is_word(Int128 number) { return (int64_t)(number >> 64) == (int64_t)number >> 63; }

/* Returns the end of the copy. */
static inline char *copy_bytes(void *out, const void *bytes, size_t size) {
    return (char *)memcpy(out, bytes, size) + size;
}

/* Big-endian words order as their bytes do. */
static inline uint64_t load_big_endian(const void *bytes) { return __builtin_bswap64(load_word(bytes)); }
static inline void store_big_endian(void *bytes, uint64_t word) {
    store_word(bytes, __builtin_bswap64(word));
}

/* The step of every hash here: both halves of a full product, folded together. */
static inline uint64_t mix_words(uint64_t left, uint64_t right) {
    Uint128 product = (Uint128)left * right;
    return left * right ^ (uint64_t)(product >> 64);
}

#endif
