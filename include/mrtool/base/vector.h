/* Sixteen bytes at a time.
 *
 * Loads, comparisons and logic are the compiler's own vector operators, on every processor. Only three
 * primitives need instructions that it cannot derive. Each has an SSE2 form, a NEON form and a portable
 * twin, which is the tests' oracle and the form for other processors (or with -DMRTOOL_PORTABLE). */
#ifndef MRTOOL_BASE_VECTOR_H
#define MRTOOL_BASE_VECTOR_H

#include "mrtool/base/text.h"

#if defined(__SSE2__) && !defined(MRTOOL_PORTABLE)
#define VECTOR_SSE2
#include <emmintrin.h>
#elif defined(__aarch64__) && !defined(MRTOOL_PORTABLE)
#define VECTOR_NEON
#include <arm_neon.h>
#endif

typedef unsigned char Vector __attribute__((vector_size(16)));

static inline Vector vector_load(const void *bytes) {
    Vector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}
static inline void vector_store(void *bytes, Vector vector) { memcpy(bytes, &vector, sizeof vector); }
/* A constant from a table is an operand of the instruction that uses it. One that gcc can see costs three
 * more instructions wherever it has no register to spare. */
extern const Vector vectors_of_bytes[256];

HOT_INLINE Vector vector_of(char byte) {
    return __builtin_constant_p(byte) && byte ? vectors_of_bytes[(unsigned char)byte]
                                              : (Vector){0} + (unsigned char)byte;
}

/* Comparisons give *flags*: 0xFF in each byte where they hold, else 0. */
HOT_INLINE Vector vector_equal(Vector vector, char byte) { return (Vector)(vector == vector_of(byte)); }
HOT_INLINE Vector vector_at_most(Vector vector, char byte) { return (Vector)(vector <= vector_of(byte)); }
/* Between digits as typed and their values. */
HOT_INLINE Vector digit_values(Vector text) { return text - vector_of('0'); }
HOT_INLINE Vector digit_characters(Vector values) { return values + vector_of('0'); }
HOT_INLINE Vector vector_is_digit(Vector text) { return vector_at_most(digit_values(text), 9); }

static inline Vector vector_select(Vector flags, Vector if_set, Vector if_clear) {
    return (if_set & flags) | (if_clear & ~flags);
}

/* Bytes of two vectors, by their places from 0 to 31. */
#ifdef __clang__
#define VECTOR_SHUFFLE(one, other, ...) __builtin_shufflevector(one, other, __VA_ARGS__)
#else
#define VECTOR_SHUFFLE(one, other, ...) __builtin_shuffle(one, other, (Vector){__VA_ARGS__})
#endif

/* Each byte moves one place on, and a zero comes in first. */
static inline Vector vector_shifted_up(Vector vector) {
    return VECTOR_SHUFFLE((Vector){0}, vector, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29,
                          30);
}

typedef uint16_t BytePairs __attribute__((vector_size(16)));
typedef unsigned char HalfVector __attribute__((vector_size(8)));

/* Sixteen bytes under 16 as the nibbles of a word, the first in the lowest, and back. */
static inline uint64_t vector_to_nibbles(Vector vector) {
    return (uint64_t) __builtin_convertvector((BytePairs)vector | (BytePairs)vector >> 4, HalfVector);
}
static inline Vector vector_from_nibbles(uint64_t nibbles) {
    typedef uint64_t Words __attribute__((vector_size(16)));
    Vector low = (Vector)(Words){nibbles}, high = (Vector)((BytePairs)low >> 4);
    return VECTOR_SHUFFLE(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23) & 15;
}

/* 32 bytes of 0xFF, then 32 of 0, then 16 of 0xFF: any run of flags is one load from it. */
extern const uint64_t vector_edges[10];

/* Flags on the first `count` bytes (up to 32, for use on two vectors), or on the last (up to 16). */
static inline const char *leading_flags(size_t count) { return (const char *)vector_edges + 32 - count; }
static inline Vector vector_last(size_t count) {
    return vector_load((const char *)vector_edges + 48 + count);
}

/* Bit i is set where byte i is flagged. */
static inline unsigned portable_mask(Vector flags) {
    unsigned mask = 0;
    for (unsigned i = 0; i < 16; i++) mask |= (flags[i] & 1U) << i;
    return mask;
}

/* The number whose sixteen digits, each 0 to 9, are the bytes. */
static inline uint64_t portable_number(Vector digits) {
    uint64_t number = 0;
    for (unsigned i = 0; i < 16; i++) number = number * 10 + digits[i];
    return number;
}

/* The inverse, for a number under 10^16. */
static inline Vector portable_digits(uint64_t number) {
    Vector digits = {0};
    for (unsigned i = 16; i > 0; i--, number /= 10) digits[i - 1] = (unsigned char)(number % 10);
    return digits;
}

#if defined(VECTOR_SSE2)

static inline unsigned vector_mask(Vector flags) { return (unsigned)_mm_movemask_epi8((__m128i)flags); }

/* Keeps the compiler from turning one multiplication into several shifts. */
HOT_INLINE __m128i unknown_factor(__m128i factor) {
    __asm__("" : "+x"(factor));
    return factor;
}

static inline uint64_t vector_number(Vector digits) {
    __m128i pairs =
        _mm_srli_epi16(_mm_mullo_epi16((__m128i)digits, unknown_factor(_mm_set1_epi16(10 << 8 | 1))), 8);
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t halves = (uint64_t)_mm_cvtsi128_si64(eights);
    return (halves & UINT32_MAX) * 100000000 + (halves >> 32);
}

/* Each step halves every lane at once, dividing by multiplication. */
static inline Vector vector_digits(uint64_t number) {
    __m128i eights = _mm_set_epi64x((int64_t)(number % 100000000), (int64_t)(number / 100000000));
    __m128i upper = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(109951163)), 40);
    __m128i fours = _mm_add_epi64(
        upper, _mm_slli_epi64(_mm_sub_epi64(eights, _mm_mul_epu32(upper, _mm_set1_epi64x(10000))), 32));
    upper = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi32(5243)), 3);
    __m128i pairs = _mm_add_epi32(
        upper, _mm_slli_epi32(_mm_sub_epi16(fours, _mm_madd_epi16(upper, _mm_set1_epi32(100))), 16));
    upper = _mm_mulhi_epu16(pairs, unknown_factor(_mm_set1_epi16(6554)));
    return (Vector)_mm_sub_epi16(_mm_slli_epi16(pairs, 8),
                                 _mm_mullo_epi16(upper, unknown_factor(_mm_set1_epi16((10 << 8) - 1))));
}

#elif defined(VECTOR_NEON)

static inline unsigned vector_mask(Vector flags) {
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = vandq_u8((uint8x16_t)flags, weights);
    return vaddvq_u16(vreinterpretq_u16_u8(vzip1q_u8(bits, vextq_u8(bits, bits, 8))));
}

static inline uint64_t vector_number(Vector digits) {
    uint16x8_t pairs = vshrq_n_u16(vmulq_n_u16(vreinterpretq_u16_u8((uint8x16_t)digits), 10 << 8 | 1), 8);
    uint32x4_t fours = vshrq_n_u32(vmulq_n_u32(vreinterpretq_u32_u16(pairs), 100 << 16 | 1), 16);
    uint64x2_t eights = vpaddlq_u32(vmulq_u32(fours, (uint32x4_t){10000, 1, 10000, 1}));
    return vgetq_lane_u64(eights, 0) * 100000000 + vgetq_lane_u64(eights, 1);
}

static inline Vector vector_digits(uint64_t number) {
    uint32_t high = (uint32_t)(number / 100000000), low = (uint32_t)(number % 100000000);
    uint32x4_t fours = {high / 10000, high % 10000, low / 10000, low % 10000};
    uint32x4_t hundreds = vshrq_n_u32(vmulq_n_u32(fours, 5243), 19);
    uint16x8_t pairs = vreinterpretq_u16_u32(vsliq_n_u32(hundreds, vmlsq_n_u32(fours, hundreds, 100), 16));
    uint16x8_t tens = vshrq_n_u16(vmulq_n_u16(pairs, 103), 10);
    return (Vector)vsliq_n_u16(tens, vmlsq_n_u16(pairs, tens, 10), 8);
}

#else

static inline unsigned vector_mask(Vector flags) { return portable_mask(flags); }
static inline Vector vector_digits(uint64_t number) { return portable_digits(number); }
static inline uint64_t vector_number(Vector digits) { return portable_number(digits); }

#endif

/* Bit i is set where byte i of 64 is `byte`. */
HOT_INLINE uint64_t chunk_mask(const char *chunk, char byte) {
    return (uint64_t)vector_mask(vector_equal(vector_load(chunk), byte)) |
           (uint64_t)vector_mask(vector_equal(vector_load(chunk + 16), byte)) << 16 |
           (uint64_t)vector_mask(vector_equal(vector_load(chunk + 32), byte)) << 32 |
           (uint64_t)vector_mask(vector_equal(vector_load(chunk + 48), byte)) << 48;
}

/* Bit i is set where two texts have the same byte i, of 32. */
HOT_INLINE uint32_t same_of_32(const char *one, const char *other) {
    return vector_mask((Vector)(vector_load(one) == vector_load(other))) |
           vector_mask((Vector)(vector_load(one + 16) == vector_load(other + 16))) << 16;
}

/* The first `one` or `other` in a padded text, or its end. For texts too short to repay a call. */
HOT_INLINE const char *find_either(const char *at, const char *end, char one, char other) {
    for (; at < end; at += 16) {
        Vector bytes = vector_load(at);
        unsigned found = vector_mask(vector_equal(bytes, one) | vector_equal(bytes, other));
        if (found) return at + smaller(lowest_bit(found), (size_t)(end - at));
    }
    return end;
}

HOT_INLINE bool padded_texts_equal(Text one, Text other) {
    if (one.length != other.length) return false;
    for (size_t at = 0;; at += 16) {
        unsigned same = vector_mask((Vector)(vector_load(one.bytes + at) == vector_load(other.bytes + at)));
        if (at + 16 >= one.length) return at + lowest_bit(~same) >= one.length;
        if (same != 0xFFFF) return false;
    }
}

/* Copies a short padded text and returns the copy's end. May overwrite up to 16 bytes after that. */
HOT_INLINE char *copy_by_vectors(char *out, Text text) {
    for (size_t at = 0; at < text.length; at += 16) {
        vector_store(out + at, vector_load(text.bytes + at));
        __asm__(""); /* or the compiler would call memcpy() after all */
    }
    return out + text.length;
}

/* Copies a padded text and returns the copy's end. May overwrite up to 32 bytes after that. */
HOT_INLINE char *copy_padded(char *out, Text text) {
    vector_store(out, vector_load(text.bytes));
    vector_store(out + 16, vector_load(text.bytes + 16));
    if (text.length > 32) memcpy(out + 32, text.bytes + 32, text.length - 32);
    return out + text.length;
}

#endif
