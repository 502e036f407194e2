#include "mrtool/engine/sort/radix_sort.h"

enum {
    INSERTION_LIMIT = 8,
    RANKING_BITS = 6,
    DIGIT_BITS = 11, /* the counters of one pass stay in the first-level cache */
    CACHED_ENTRIES = 1 << 16,
    PREFETCH_DISTANCE = 12,
};

static void insertion_sort(SortEntry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (LIKELY(entries[i - 1].prefix <= entries[i].prefix)) continue;
        SortEntry moving = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1].prefix > moving.prefix; at--) entries[at] = entries[at - 1];
        entries[at] = moving;
    }
}

typedef struct {
    uint64_t least, greatest;
    size_t descents;
    uint64_t common_payloads; /* the bits that all have */
} PrefixStats;

HOT_INLINE PrefixStats prefix_stats(const SortEntry *entries, size_t count) {
    PrefixStats found = {entries[0].prefix, entries[0].prefix, 0, entries[0].payload};
    for (size_t i = 1; i < count; i++) {
        uint64_t order = entries[i].prefix;
        found.common_payloads &= entries[i].payload;
        found.descents += order < entries[i - 1].prefix;
        found.least = smaller(found.least, order);
        found.greatest = larger(found.greatest, order);
    }
    return found;
}

static void reverse(SortEntry *entries, size_t count) {
    for (size_t low = 0, high = count - 1; low < high; low++, high--) {
        SortEntry swapped = entries[low];
        entries[low] = entries[high];
        entries[high] = swapped;
    }
}

/* Each entry's place is the number of those below it. That is quadratic, but has no branch to mispredict. A
 * key is the top bits of the distance from the least prefix, and then the index, which keeps ties
 * in order. */
HOT_INLINE void sort_by_ranking(SortEntry *entries, size_t count, SortEntry *scratch, uint64_t least,
                                unsigned range_bits) {
    enum { LANES = 16, KEPT_BITS = 31 - RANKING_BITS };
    const unsigned shift = range_bits > KEPT_BITS ? range_bits - KEPT_BITS : 0;
    int32_t keys[(1 << RANKING_BITS) + LANES], places[1 << RANKING_BITS];
    memset(keys + count, 0, LANES * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        scratch[i] = entries[i];
        keys[i] = (int32_t)((entries[i].prefix - least) >> shift << RANKING_BITS | i);
    }
    for (size_t first = 0; first < count; first += LANES) {
        int32_t below[LANES] = {0};
        for (size_t other = 0; other < count; other++) {
#pragma GCC unroll 1
            for (size_t i = 0; i < LANES; i++) below[i] += keys[first + i] > keys[other];
        }
        memcpy(places + first, below, sizeof below);
    }
    for (size_t i = 0; i < count; i++) entries[places[i]] = scratch[i];
    if (shift) insertion_sort(entries, count);
}

/* One digit of the distance from the least order. */
typedef struct {
    uint64_t least, mask;
    unsigned shift;
} Digit;

HOT_INLINE size_t digit_of(Digit digit, uint64_t order) {
    return (order - digit.least) >> digit.shift & digit.mask;
}

/* Turns counts into starts, and leaves each at its bucket's end. */
HOT_INLINE void scatter(const SortEntry *from, size_t count, SortEntry *to, Digit digit, uint32_t *counts) {
    for (uint32_t bucket = 0, start = 0; bucket <= digit.mask; bucket++) {
        uint32_t size = counts[bucket];
        counts[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) to[counts[digit_of(digit, from[i].prefix)]++] = from[i];
}

/* For more entries than the cache holds: one pass splits them, and each part is sorted while it is there. */
HOT_FUNCTION static void sort_large(SortEntry *entries, size_t count, SortEntry *scratch, uint64_t least,
                                    unsigned range_bits) {
    uint32_t ends[1 << DIGIT_BITS] = {0};
    Digit top = {least, COUNT_OF(ends) - 1, range_bits > DIGIT_BITS ? range_bits - DIGIT_BITS : 0};
    for (size_t i = 0; i < count; i++) ends[digit_of(top, entries[i].prefix)]++;
    scatter(entries, count, scratch, top, ends);
    for (size_t bucket = 0, start = 0; bucket <= top.mask; start = ends[bucket++]) {
        size_t size = ends[bucket] - start;
        if (size == 0) continue;
        memcpy(entries + start, scratch + start, size * sizeof *entries);
        sort_by_prefix(entries + start, size,
                       scratch); /* the parts before have left it, and it is in the cache */
    }
}

/* Sorts by two digits, which is enough bits to part nearly all of the entries. Returns the lower. */
HOT_FUNCTION static Digit sort_by_two_digits(SortEntry *entries, size_t count, SortEntry *scratch,
                                             uint64_t least, unsigned range_bits) {
    unsigned bits = (unsigned)smaller(smaller(bit_width(count) + 7, range_bits + 1) / 2, DIGIT_BITS);
    Digit low = {least, ((uint64_t)1 << bits) - 1, range_bits > 2 * bits ? range_bits - 2 * bits : 0};
    Digit high = {least, low.mask, low.shift + bits};
    uint32_t low_counts[1 << DIGIT_BITS], high_counts[1 << DIGIT_BITS];
    memset(low_counts, 0, sizeof *low_counts << bits);
    memset(high_counts, 0, sizeof *high_counts << bits);
    for (size_t i = 0; i < count; i++) {
        low_counts[digit_of(low, entries[i].prefix)]++;
        high_counts[digit_of(high, entries[i].prefix)]++;
    }
    scatter(entries, count, scratch, low, low_counts);
    scatter(scratch, count, entries, high, high_counts);
    return low;
}

/* Entries that are still out of order agree in the sorted bits, so they lie together. */
static void sort_clusters(SortEntry *entries, size_t count, SortEntry *scratch, Digit sorted) {
    sorted.mask = UINT64_MAX;
    for (size_t i = 1; i < count; i++) {
        if (LIKELY(entries[i - 1].prefix <= entries[i].prefix)) continue;
        size_t cluster = digit_of(sorted, entries[i].prefix), start = i - 1;
        while (start > 0 && digit_of(sorted, entries[start - 1].prefix) == cluster) start--;
        while (i + 1 < count && digit_of(sorted, entries[i + 1].prefix) == cluster) i++;
        sort_by_prefix(entries + start, i + 1 - start, scratch);
    }
}

/* Returns whether all the entries are known to be inline. */
HOT_FUNCTION static bool sort_prefixes(SortEntry *entries, size_t count, SortEntry *scratch) {
    if (count <= INSERTION_LIMIT) {
        insertion_sort(entries, count);
        return false;
    }
    PrefixStats found = prefix_stats(entries, count);
    bool are_inline = entry_is_inline((SortEntry){.payload = found.common_payloads});
    if (found.descents == 0) return are_inline;
    unsigned range_bits = bit_width(found.greatest - found.least);
    if (found.descents == count - 1) {
        reverse(entries, count);
    } else if (count <= 1 << RANKING_BITS) {
        sort_by_ranking(entries, count, scratch, found.least, range_bits);
    } else if (count > CACHED_ENTRIES) {
        sort_large(entries, count, scratch, found.least, range_bits);
    } else {
        Digit sorted = sort_by_two_digits(entries, count, scratch, found.least, range_bits);
        if (sorted.shift) sort_clusters(entries, count, scratch, sorted);
    }
    return are_inline;
}

void sort_by_prefix(SortEntry *entries, size_t count, SortEntry *scratch) {
    sort_prefixes(entries, count, scratch);
}

static size_t tie_length(const SortEntry *entries, size_t count) {
    size_t length = 1;
    while (length < count && entries[length].prefix == entries[0].prefix) length++;
    return length;
}

/* The seven bytes at `depth`, then how many of them there are, or 8 if more follow. */
enum { WORD_BYTES = 7, MORE_FOLLOWS = 8 };

static inline uint64_t word_at(Text text, size_t depth) {
    size_t left = smaller(text.length - depth, MORE_FOLLOWS);
    return (load_big_endian(text.bytes + depth) & ~(UINT64_MAX >> 8 * smaller(left, WORD_BYTES))) | left;
}

static inline bool is_unfinished(uint64_t word) { return (word & 0xFF) == MORE_FOLLOWS; }

static void load_words(SortEntry *entries, size_t count, TextOf *text_of_payload, size_t depth) {
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            prefetch(payload_address(entries[i + PREFETCH_DISTANCE].payload - 16));
        entries[i].prefix = word_at(text_of_payload(entries[i].payload), depth);
    }
}

/* How far all the texts agree, which is at least to `depth`. */
static size_t shared_length(const SortEntry *entries, size_t count, TextOf *text_of_payload, size_t depth) {
    Text first = text_of_payload(entries[0].payload);
    size_t shared = first.length;
    for (size_t i = 1; i < count && shared > depth; i++) {
        Text other = text_of_payload(entries[i].payload);
        size_t at = depth;
        uint64_t difference = 0;
        shared = smaller(shared, other.length);
        for (; at < shared && !(difference = load_word(first.bytes + at) ^ load_word(other.bytes + at));)
            at += 8;
        if (difference) shared = smaller(shared, at + lowest_bit(difference) / 8);
    }
    return shared;
}

/* Sorts texts that agree up to `depth`. Only the smaller groups of ties recurse, which bounds the stack. */
HOT_FUNCTION static void sort_from_depth(SortEntry *entries, size_t count, SortEntry *scratch,
                                         TextOf *text_of_payload, size_t depth) {
    while (count > 1) {
        if (count > 3 * (size_t)INSERTION_LIMIT)
            depth = shared_length(entries, count, text_of_payload, depth);
        load_words(entries, count, text_of_payload, depth);
        sort_by_prefix(entries, count, scratch);
        depth += WORD_BYTES;
        SortEntry *largest = entries;
        size_t largest_count = 0;
        for (size_t start = 0, length; start < count; start += length) {
            length = tie_length(entries + start, count - start);
            if (length == 1 || !is_unfinished(entries[start].prefix)) continue;
            if (2 * length <= count) {
                sort_from_depth(entries + start, length, scratch, text_of_payload, depth);
            } else {
                largest = entries + start;
                largest_count = length;
            }
        }
        entries = largest;
        count = largest_count;
    }
}

void sort_by_text(SortEntry *entries, size_t count, SortEntry *scratch, TextOf *text_of_payload) {
    sort_from_depth(entries, count, scratch, text_of_payload, 0);
}

static Text suffix_of_payload(uint64_t payload) { return blob_suffix(payload_address(payload)); }

void sort_rows(SortEntry *entries, size_t count, SortEntry *scratch) {
    if (count < 2 || sort_prefixes(entries, count, scratch)) return;
    for (size_t start = 0; start + 1 < count; start++) {
        if (LIKELY(entry_is_inline(entries[start]) || entries[start].prefix != entries[start + 1].prefix))
            continue;
        uint64_t order = entries[start].prefix;
        size_t length = tie_length(entries + start, count - start);
        if (entry_blob(entries[start])->suffix_length)
            sort_by_text(entries + start, length, scratch, suffix_of_payload);
        for (size_t i = 0; i < length; i++) entries[start + i].prefix = order;
        start += length - 1;
    }
}
