#include "mrtool/base/nearest.h"

enum { WORD_LIMIT = 32 };

/* Letters added, dropped, changed or swapped with their neighbour. */
static size_t edit_distance(Text one, Text other) {
    size_t costs[WORD_LIMIT + 1][WORD_LIMIT + 1];
    for (size_t i = 0; i <= one.length; i++) {
        for (size_t j = 0; j <= other.length; j++) {
            if (i == 0 || j == 0) {
                costs[i][j] = i + j;
                continue;
            }
            size_t cost =
                costs[i - 1][j - 1] + (lower_case(one.bytes[i - 1]) != lower_case(other.bytes[j - 1]));
            cost = smaller(cost, smaller(costs[i - 1][j], costs[i][j - 1]) + 1);
            bool is_swap = i > 1 && j > 1 && one.bytes[i - 1] == other.bytes[j - 2] &&
                           one.bytes[i - 2] == other.bytes[j - 1];
            costs[i][j] = is_swap ? smaller(cost, costs[i - 2][j - 2] + 1) : cost;
        }
    }
    return costs[one.length][other.length];
}

static bool holds_ignoring_case(Text text, Text part) {
    for (; text.length >= part.length; text = text_after(text, 1)) {
        if (text_equal_ignoring_case((Text){text.bytes, part.length}, part)) return true;
    }
    return false;
}

void nearest_offer(Nearest *nearest, Text offered) {
    Text typed = nearest->typed;
    if (typed.length < 2 || typed.length > WORD_LIMIT || offered.length < 2 || offered.length > WORD_LIMIT)
        return;
    /* A part of the word, as sort is of range-sort, counts as a small slip. */
    size_t distance = edit_distance(typed, offered);
    if (holds_ignoring_case(offered, typed) || text_starts_with(typed, offered))
        distance = smaller(distance, 2);
    else if (distance >= smaller(typed.length, offered.length))
        return;
    if (distance > larger(2, offered.length / 3) || (nearest->word.bytes && distance >= nearest->distance))
        return;
    nearest->word = offered;
    nearest->distance = distance;
}
