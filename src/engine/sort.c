#include "mrtool/engine/sort.h"

enum {
    INSERTION_LIMIT = 8,
    RANKING_BITS = 6,
    DIGIT_BITS = 11, /* the counters of one pass stay in the first-level cache */
    CACHED_ITEMS = 1 << 16,
    PREFETCH_DISTANCE = 12,
};

static void insertion_sort(Item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (LIKELY(items[i - 1].order <= items[i].order)) continue;
        Item moving = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].order > moving.order; at--) items[at] = items[at - 1];
        items[at] = moving;
    }
}

typedef struct {
    uint64_t least, greatest;
    size_t descents;
    uint64_t common_details; /* the bits that all have */
} Survey;

HOT_INLINE Survey survey(const Item *items, size_t count) {
    Survey found = {items[0].order, items[0].order, 0, items[0].detail};
    for (size_t i = 1; i < count; i++) {
        uint64_t order = items[i].order;
        found.common_details &= items[i].detail;
        found.descents += order < items[i - 1].order;
        found.least = smaller(found.least, order);
        found.greatest = larger(found.greatest, order);
    }
    return found;
}

static void reverse(Item *items, size_t count) {
    for (size_t low = 0, high = count - 1; low < high; low++, high--) {
        Item swapped = items[low];
        items[low] = items[high];
        items[high] = swapped;
    }
}

/* Each item's place is the number of those below it. That is quadratic, but has no branch to mispredict.
 * The index in a key's low bits keeps ties in order. */
HOT_INLINE void sort_by_ranking(Item *items, size_t count, Item *scratch, uint64_t least) {
    int64_t keys[1 << RANKING_BITS] = {0};
    for (size_t i = 0; i < count; i++) keys[i] = (int64_t)((items[i].order - least) << RANKING_BITS | i);
    memcpy(scratch, items, count * sizeof *items);
    for (size_t first = 0; first < count; first += 8) {
        size_t places[8] = {0};
        for (size_t other = 0; other < count; other++) {
            for (size_t i = 0; i < 8; i++) places[i] += keys[other] < keys[first + i];
        }
        for (size_t i = 0; i < smaller(8, count - first); i++) items[places[i]] = scratch[first + i];
    }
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
HOT_INLINE void scatter(const Item *from, size_t count, Item *to, Digit digit, uint32_t *counts) {
    for (uint32_t bucket = 0, start = 0; bucket <= digit.mask; bucket++) {
        uint32_t size = counts[bucket];
        counts[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) to[counts[digit_of(digit, from[i].order)]++] = from[i];
}

/* For more items than the cache holds: one pass splits them, and each part is sorted while it is there. */
HOT_FUNCTION static void sort_large(Item *items, size_t count, Item *scratch, uint64_t least,
                                    unsigned range_bits) {
    uint32_t ends[1 << DIGIT_BITS] = {0};
    Digit top = {least, COUNT_OF(ends) - 1, range_bits > DIGIT_BITS ? range_bits - DIGIT_BITS : 0};
    for (size_t i = 0; i < count; i++) ends[digit_of(top, items[i].order)]++;
    scatter(items, count, scratch, top, ends);
    for (size_t bucket = 0, start = 0; bucket <= top.mask; start = ends[bucket++]) {
        size_t size = ends[bucket] - start;
        if (size == 0) continue;
        memcpy(items + start, scratch + start, size * sizeof *items);
        sort_by_order(items + start, size, scratch + start);
    }
}

/* Sorts by two digits, which is enough bits to part nearly all of the items. Returns the lower. */
HOT_FUNCTION static Digit sort_by_two_digits(Item *items, size_t count, Item *scratch, uint64_t least,
                                             unsigned range_bits) {
    unsigned bits = (unsigned)smaller(smaller(bit_width(count) + 7, range_bits + 1) / 2, DIGIT_BITS);
    Digit low = {least, ((uint64_t)1 << bits) - 1, range_bits > 2 * bits ? range_bits - 2 * bits : 0};
    Digit high = {least, low.mask, low.shift + bits};
    uint32_t low_counts[1 << DIGIT_BITS], high_counts[1 << DIGIT_BITS];
    memset(low_counts, 0, sizeof *low_counts << bits);
    memset(high_counts, 0, sizeof *high_counts << bits);
    for (size_t i = 0; i < count; i++) {
        low_counts[digit_of(low, items[i].order)]++;
        high_counts[digit_of(high, items[i].order)]++;
    }
    scatter(items, count, scratch, low, low_counts);
    scatter(scratch, count, items, high, high_counts);
    return low;
}

/* Items that are still out of order agree in the sorted bits, so they lie together. */
static void sort_clusters(Item *items, size_t count, Item *scratch, Digit sorted) {
    sorted.mask = UINT64_MAX;
    for (size_t i = 1; i < count; i++) {
        if (LIKELY(items[i - 1].order <= items[i].order)) continue;
        size_t cluster = digit_of(sorted, items[i].order), start = i - 1;
        while (start > 0 && digit_of(sorted, items[start - 1].order) == cluster) start--;
        while (i + 1 < count && digit_of(sorted, items[i + 1].order) == cluster) i++;
        sort_by_order(items + start, i + 1 - start, scratch);
    }
}

/* Returns whether all the items are known to be inline. */
HOT_FUNCTION static bool sort_and_survey(Item *items, size_t count, Item *scratch) {
    if (count <= INSERTION_LIMIT) {
        insertion_sort(items, count);
        return false;
    }
    Survey found = survey(items, count);
    bool are_inline = item_is_inline((Item){.detail = found.common_details});
    if (found.descents == 0) return are_inline;
    unsigned range_bits = bit_width(found.greatest - found.least);
    if (found.descents == count - 1) {
        reverse(items, count);
    } else if (count <= 1 << RANKING_BITS && range_bits + RANKING_BITS < 63) {
        sort_by_ranking(items, count, scratch, found.least);
    } else if (count <= 3 * (size_t)INSERTION_LIMIT) {
        insertion_sort(items, count);
    } else if (count > CACHED_ITEMS) {
        sort_large(items, count, scratch, found.least, range_bits);
    } else {
        Digit sorted = sort_by_two_digits(items, count, scratch, found.least, range_bits);
        if (sorted.shift) sort_clusters(items, count, scratch, sorted);
    }
    return are_inline;
}

void sort_by_order(Item *items, size_t count, Item *scratch) { sort_and_survey(items, count, scratch); }

static size_t tie_length(const Item *items, size_t count) {
    size_t length = 1;
    while (length < count && items[length].order == items[0].order) length++;
    return length;
}

/* The seven bytes at `depth`, then how many of them there are, or 8 if more follow. */
enum { WORD_BYTES = 7, MORE_FOLLOWS = 8 };

static inline uint64_t word_at(Text text, size_t depth) {
    size_t left = smaller(text.length - depth, MORE_FOLLOWS);
    return (load_big_endian(text.bytes + depth) & ~(UINT64_MAX >> 8 * smaller(left, WORD_BYTES))) | left;
}

static inline bool is_unfinished(uint64_t word) { return (word & 0xFF) == MORE_FOLLOWS; }

static void load_words(Item *items, size_t count, TextOf *text_of_detail, size_t depth) {
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count) PREFETCH(detail_address(items[i + PREFETCH_DISTANCE].detail - 16));
        items[i].order = word_at(text_of_detail(items[i].detail), depth);
    }
}

/* How far all the texts agree, which is at least to `depth`. */
static size_t shared_length(const Item *items, size_t count, TextOf *text_of_detail, size_t depth) {
    Text first = text_of_detail(items[0].detail);
    size_t shared = first.length;
    for (size_t i = 1; i < count && shared > depth; i++) {
        Text other = text_of_detail(items[i].detail);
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
HOT_FUNCTION static void sort_from_depth(Item *items, size_t count, Item *scratch, TextOf *text_of_detail,
                                         size_t depth) {
    while (count > 1) {
        if (count > 3 * (size_t)INSERTION_LIMIT) depth = shared_length(items, count, text_of_detail, depth);
        load_words(items, count, text_of_detail, depth);
        sort_by_order(items, count, scratch);
        depth += WORD_BYTES;
        Item *largest = items;
        size_t largest_count = 0;
        for (size_t start = 0, length; start < count; start += length) {
            length = tie_length(items + start, count - start);
            if (length == 1 || !is_unfinished(items[start].order)) continue;
            if (2 * length <= count) {
                sort_from_depth(items + start, length, scratch, text_of_detail, depth);
            } else {
                largest = items + start;
                largest_count = length;
            }
        }
        items = largest;
        count = largest_count;
    }
}

void sort_by_text(Item *items, size_t count, Item *scratch, TextOf *text_of_detail) {
    sort_from_depth(items, count, scratch, text_of_detail, 0);
}

static Text tail_of_detail(uint64_t detail) { return blob_tail(detail_address(detail)); }

void sort_rows(Item *items, size_t count, Item *scratch) {
    if (count < 2 || sort_and_survey(items, count, scratch)) return;
    for (size_t start = 0; start + 1 < count; start++) {
        if (LIKELY(item_is_inline(items[start]) || items[start].order != items[start + 1].order)) continue;
        uint64_t order = items[start].order;
        size_t length = tie_length(items + start, count - start);
        if (item_blob(items[start])->tail_length)
            sort_by_text(items + start, length, scratch, tail_of_detail);
        for (size_t i = 0; i < length; i++) items[start + i].order = order;
        start += length - 1;
    }
}
