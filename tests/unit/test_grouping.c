/* The sorts and the key table. */

#include "support.h"

#include "mrtool/engine/key_table.h"
#include "mrtool/engine/sort.h"

static uint64_t random_order(Random *random, int pattern, size_t index) {
    switch (pattern) {
    case 0: return random_word(random);
    case 1: return random_below(random, 5);
    case 2: return random_word(random) >> random_below(random, 64);
    case 3: return 1000000 - index;
    case 4: return 1000000 - index / 2;
    default: return random_below(random, 3) << 60 | random_below(random, 1000);
    }
}

TEST(sorting_by_order_is_stable_at_every_size) {
    static const size_t sizes[] = {0, 1, 2, 8, 9, 24, 25, 63, 64, 65, 300, 5000, 70000};
    Random random = {8};
    Item *items = allocate(140000 * sizeof *items);
    FOR_EACH(size_t, size, sizes) {
        for (int pattern = 0; pattern < 6; pattern++) {
            uint64_t sum = 0;
            for (size_t i = 0; i < *size; i++) items[i] = (Item){random_order(&random, pattern, i), i};
            for (size_t i = 0; i < *size; i++) sum += mix_words(items[i].order + 1, ~items[i].detail);
            sort_by_order(items, *size, items + *size);
            for (size_t i = 0; i < *size; i++) sum -= mix_words(items[i].order + 1, ~items[i].detail);
            assert_int_equal(sum, 0);
            for (size_t i = 1; i < *size; i++) {
                assert_true(items[i - 1].order < items[i].order ||
                            (items[i - 1].order == items[i].order && items[i - 1].detail < items[i].detail));
            }
        }
    }
    free(items);
}

/* Long shared starts, and NULs, which must not pass for the end. */
static Text random_key(Random *random, Arena *arena) {
    size_t shared = random_below(random, 4) * 11, length = shared + random_below(random, 12);
    char *bytes = arena_allocate(arena, length);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)(i < shared ? 'x' : "\0a\xFF"[random_below(random, 3)]);
    return (Text){bytes, length};
}

static Text text_at(uint64_t detail) { return *(const Text *)detail_address(detail); }

TEST(sorting_by_text_is_stable_and_in_byte_order) {
    Random random = {9};
    Arena arena = {0};
    for (size_t count = 1; count < 30000; count = 2 * count + 1) {
        Text *texts = arena_allocate(&arena, count * sizeof *texts);
        Item *items = arena_allocate(&arena, 2 * count * sizeof *items);
        for (size_t i = 0; i < count; i++) {
            texts[i] = random_key(&random, &arena);
            items[i].detail = (uintptr_t)&texts[i];
        }
        sort_by_text(items, count, items + count, text_at);
        for (size_t i = 1; i < count; i++) {
            int order = text_compare(text_at(items[i - 1].detail), text_at(items[i].detail));
            assert_true(order < 0 || (order == 0 && items[i - 1].detail < items[i].detail &&
                                      items[i - 1].order == items[i].order));
        }
    }
    arena_free(&arena);
}

TEST(each_key_has_one_state) {
    Random random = {10};
    Arena arena = {0};
    KeyTable table;
    key_table_start(&table, 8);
    for (int round = 0; round < 400; round++) {
        Text keys[BATCH_ROWS];
        char *states[BATCH_ROWS];
        size_t count = 1 + random_below(&random, BATCH_ROWS);
        for (size_t i = 0; i < count; i++) keys[i] = random_key(&random, &arena);
        key_table_find(&table, keys, count, states);
        for (size_t i = 0; i < count; i++) assert_same_text(key_of_state(states[i]), keys[i]);
    }
    assert_true(table.count > 10000);
    for (size_t i = 0; i < table.count; i++) {
        Text key = arena_copy(&arena, key_of_state(key_table_state(&table, i)));
        char *state;
        key_table_find(&table, &key, 1, &state);
        assert_ptr_equal(state, key_table_state(&table, i));
    }
    key_table_free(&table);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sorting_by_order_is_stable_at_every_size),
                                       cmocka_unit_test(sorting_by_text_is_stable_and_in_byte_order),
                                       cmocka_unit_test(each_key_has_one_state)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
