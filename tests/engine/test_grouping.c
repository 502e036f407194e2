/* Sort entries, the sorts, the key table and the budget. */

#include "support.h"

#include "mrtool/engine/aggregate/key_table.h"
#include "mrtool/engine/sort/radix_sort.h"
#include "mrtool/engine/spill/budget.h"

static Value random_value(Random *random, bool is_number, const Value *near) {
    if (!is_number) {
        Timestamp timestamp = {MICROSECONDS_A_DAY + (int64_t)random_below(random, 3),
                               (uint32_t)random_below(random, 3), spelling_of(PARTS_SECOND, true, 9, 0)};
        return (Value){.timestamp = timestamp, .kind = KIND_DATE};
    }
    Value value = {.number = random_decimal(random, random_below(random, 2) ? 360 : 25), .kind = KIND_NUMBER};
    if (near && random_below(random, 2))
        value.number = (Decimal){near->number.coefficient / 10 * 10, near->number.exponent};
    return value;
}

static int sign_of(int number) { return (number > 0) - (number < 0); }

TEST(entries_sort_as_their_values_and_give_them_back) {
    Random random = {6};
    Arena arena = {0};
    for (int round = 0; round < 50000; round++, arena_reset(&arena)) {
        bool reversed = round % 2, is_number = round % 5;
        Value one[2], other[2], read;
        for (size_t i = 0; i < 2; i++) {
            one[i] = random_value(&random, is_number, NULL);
            other[i] = random_value(&random, is_number, &one[i]);
        }
        SortEntry first, second;
        entry_attach_blob(&first, 3, 2 * (size_t)SORT_KEY_ROOM, &arena);
        entry_set_sort_key(&first, (Column[]){{.values = one}, {.values = one + 1}}, 2, 0, reversed, &arena);
        entry_attach_blob(&second, 0, 2 * (size_t)SORT_KEY_ROOM, &arena);
        entry_set_sort_key(&second, (Column[]){{.values = other}, {.values = other + 1}}, 2, 0, reversed,
                           &arena);
        int order = value_compare(&one[0], &other[0]) ? value_compare(&one[0], &other[0])
                                                      : value_compare(&one[1], &other[1]);
        assert_int_equal(sign_of(entry_compare(first, second)), reversed ? -order : order);
        OrderReader reader = order_reader(first);
        for (size_t i = 0; i < 2; i++) {
            order_read(&reader, reversed, value_shape(&one[i]), &read);
            assert_int_equal(value_compare(&read, &one[i]), 0);
        }
    }
    arena_free(&arena);
}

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
    SortEntry *entries = allocate(140000 * sizeof *entries);
    FOR_EACH(size_t, size, sizes) {
        for (int pattern = 0; pattern < 6; pattern++) {
            uint64_t sum = 0;
            for (size_t i = 0; i < *size; i++) entries[i] = (SortEntry){random_order(&random, pattern, i), i};
            for (size_t i = 0; i < *size; i++) sum += mix_words(entries[i].prefix + 1, ~entries[i].payload);
            sort_by_prefix(entries, *size, entries + *size);
            for (size_t i = 0; i < *size; i++) sum -= mix_words(entries[i].prefix + 1, ~entries[i].payload);
            assert_int_equal(sum, 0);
            for (size_t i = 1; i < *size; i++) {
                assert_true(entries[i - 1].prefix < entries[i].prefix ||
                            (entries[i - 1].prefix == entries[i].prefix &&
                             entries[i - 1].payload < entries[i].payload));
            }
        }
    }
    free(entries);
}

/* Long shared starts, and NULs, which must not pass for the end. */
static Text random_key(Random *random, Arena *arena) {
    size_t shared = random_below(random, 4) * 11, length = shared + random_below(random, 12);
    char *bytes = arena_allocate(arena, length);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)(i < shared ? 'x' : "\0a\xFF"[random_below(random, 3)]);
    return (Text){bytes, length};
}

static Text text_at(uint64_t payload) { return *(const Text *)payload_address(payload); }

TEST(sorting_by_text_is_stable_and_in_byte_order) {
    Random random = {9};
    Arena arena = {0};
    for (size_t count = 1; count < 30000; count = 2 * count + 1) {
        Text *texts = arena_allocate(&arena, count * sizeof *texts);
        SortEntry *entries = arena_allocate(&arena, 2 * count * sizeof *entries);
        for (size_t i = 0; i < count; i++) {
            texts[i] = random_key(&random, &arena);
            entries[i].payload = (uintptr_t)&texts[i];
        }
        sort_by_text(entries, count, entries + count, text_at);
        for (size_t i = 1; i < count; i++) {
            int order = text_compare(text_at(entries[i - 1].payload), text_at(entries[i].payload));
            assert_true(order < 0 || (order == 0 && entries[i - 1].payload < entries[i].payload &&
                                      entries[i - 1].prefix == entries[i].prefix));
        }
    }
    arena_free(&arena);
}

TEST(each_key_has_one_state) {
    Random random = {10};
    Arena arena = {0};
    KeyTable table;
    key_table_start(&table, 8, random_word(&random));
    for (int round = 0; round < 400; round++) {
        Text keys[KEYS_AT_ONCE];
        char *states[KEYS_AT_ONCE];
        size_t count = 1 + random_below(&random, KEYS_AT_ONCE);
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

TEST(the_budget_holds_all_its_shares) {
    for (size_t memory = LEAST_MEMORY; memory < 100000 * MEBIBYTE; memory *= 3) {
        for (size_t tables = 0; tables < 4; tables++) {
            bool has_sorter = tables != 1;
            Budget budget = budget_choose(memory, 64, (Consumers){tables, has_sorter, tables == 0});
            size_t each_thread = has_sorter * budget.sorter_memory + tables * budget.local_table_size;
            assert_in_range(budget.threads, 2, larger(memory / LEAST_MEMORY, 2));
            assert_true(budget.threads * each_thread + tables * budget.table_memory +
                            budget.resident_memory <=
                        memory);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(entries_sort_as_their_values_and_give_them_back),
                                       cmocka_unit_test(sorting_by_order_is_stable_at_every_size),
                                       cmocka_unit_test(sorting_by_text_is_stable_and_in_byte_order),
                                       cmocka_unit_test(each_key_has_one_state),
                                       cmocka_unit_test(the_budget_holds_all_its_shares)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
