/* Exact sums, the rounding of means, and the order of values. */

#include "support.h"

static Decimal random_decimal(Random *random, int spread) {
    Uint128 bits = (Uint128)random_word(random) << 64 | random_word(random);
    Int128 magnitude = (Int128)(bits % power_of_ten((int)random_below(random, DECIMAL_DIGITS + 1)));
    return (Decimal){random_below(random, 2) ? magnitude : -magnitude,
                     (int)random_below(random, 2 * (size_t)spread + 1) - spread};
}

static Text mean_text(const Average *average, int precision, char *room) {
    Text text;
    averages_print(average, 1, precision, room, &text);
    return text;
}

TEST(means_round_once_and_away_from_zero) {
    static const struct Mean {
        const char *numbers;
        int precision;
        const char *printed;
    } means[] = {{"0.1 0.2", -1, "0.15"},
                 {"1 1 0", -1, "0.666666666666667"},
                 {"1e300 3 -1e300", -1, "1"},
                 {"-1 -2", 0, "-2"},
                 {"-0.004", 2, "0.00"},
                 {"0.005", 2, "0.01"},
                 {"9.9999999999999995", -1, "10"},
                 {"1e20 1", -1, "50000000000000000001"},
                 {"1e-30 0 0", -1, "0.000000000000000000000000000000333333333333333"},
                 {"1e45 -1e-45", 1, "500000000000000000000000000000000000000000000.0"},
                 {"0 0", -1, "0"},
                 {"5", 3, "5.000"},
                 {"1e-400 1", -1, "0.5"}};
    Arena arena = {0};
    FOR_EACH(struct Mean, mean, means) {
        Average average = {0};
        char room[NUMBER_ROOM];
        for (Text words = padded(&arena, mean->numbers); words.bytes; average.count++) {
            Value value;
            assert_int_equal(read_number(text_split(&words, ' '), MARK_POINT, &value), PARSE_OK);
            sum_add(&average.sum, value.number, &arena);
        }
        assert_text(mean_text(&average, mean->precision, room), mean->printed);
    }
    arena_free(&arena);
}

TEST(one_division_agrees_with_long_division) {
    Random random = {4};
    for (int round = 0; round < 30000; round++) {
        Decimal sum = random_decimal(&random, 12);
        Average average = {{.coefficient = sum.coefficient, .exponent = sum.exponent},
                           1 + random_word(&random) % powers_of_ten[round % 13]};
        int precision = round % 2 ? PRECISION_DEFAULT : (int)random_below(&random, 70);
        char quick[NUMBER_ROOM], slow[NUMBER_ROOM];
        assert_same_text(mean_text(&average, precision, quick),
                         text_between(slow, average_print_long(slow, &average, precision)));
    }
}

TEST(means_printed_together_agree_with_long_division) {
    enum { COUNT = 500 };
    Random random = {11};
    Average averages[COUNT];
    Text texts[COUNT];
    char *room = allocate((size_t)COUNT * NUMBER_ROOM), slow[NUMBER_ROOM];
    for (int precision = PRECISION_DEFAULT; precision < 30; precision++) {
        for (size_t i = 0; i < COUNT; i++) {
            /* Near a power of ten, where the places of one mean stop suiting the next. */
            uint64_t count = 1 + random_below(&random, 30);
            Int128 sum = (Int128)count * powers_of_ten[i / 30] + (Int128)random_below(&random, 5) - 2;
            averages[i] =
                (Average){{.coefficient = i % 7 ? sum : -sum, .exponent = i % 50 ? -2 : -60}, count};
        }
        averages_print(averages, COUNT, precision, room, texts);
        for (size_t i = 0; i < COUNT; i++)
            assert_same_text(texts[i], text_between(slow, average_print_long(slow, &averages[i], precision)));
    }
    free(room);
}

TEST(what_is_added_and_taken_away_leaves_no_trace) {
    Random random = {5};
    Arena arena = {0};
    Buffer packed = {0};
    for (int round = 0; round < 2000; round++, packed.length = 0) {
        Decimal terms[9];
        Sum sum = {0}, copy = {0};
        for (size_t i = 0; i < COUNT_OF(terms); i++)
            sum_add(&sum, terms[i] = random_decimal(&random, round % 2 ? 360 : 3), &arena);
        sum_pack(&packed, &sum);
        Unpacker in = {buffer_text(&packed), false};
        sum_add_packed(&copy, &in, &arena);
        assert_true(!in.broken && in.rest.length == 0);
        for (size_t i = 1; i < COUNT_OF(terms); i++) sum_add(&copy, decimal_negated(terms[i]), &arena);
        if (round % 3 == 0 && sum_is_wide(&copy)) sum_narrow(&copy);
        char left[NUMBER_ROOM], first[NUMBER_ROOM];
        assert_same_text(text_between(left, sum_print(left, &copy)),
                         text_between(first, decimal_print(first, terms[0], DROP_ZEROS)));
    }
    buffer_free(&packed);
    arena_free(&arena);
}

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

TEST(items_sort_as_their_values_and_give_them_back) {
    Random random = {6};
    Arena arena = {0};
    for (int round = 0; round < 50000; round++, arena_reset(&arena)) {
        bool reversed = round % 2, is_number = round % 5;
        Value one[2], other[2], read;
        for (size_t i = 0; i < 2; i++) {
            one[i] = random_value(&random, is_number, NULL);
            other[i] = random_value(&random, is_number, &one[i]);
        }
        Item first, second;
        item_make(&first, (Column[]){{.values = one}, {.values = one + 1}}, 2, 0, reversed, 3, &arena);
        item_make(&second, (Column[]){{.values = other}, {.values = other + 1}}, 2, 0, reversed, 0, &arena);
        int order = value_compare(&one[0], &other[0]) ? value_compare(&one[0], &other[0])
                                                      : value_compare(&one[1], &other[1]);
        assert_int_equal(sign_of(item_compare(first, second)), reversed ? -order : order);
        OrderReader reader = order_reader(first);
        for (size_t i = 0; i < 2; i++) {
            order_read(&reader, reversed, value_shape(&one[i]), &read);
            assert_int_equal(value_compare(&read, &one[i]), 0);
        }
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(means_round_once_and_away_from_zero),
                                       cmocka_unit_test(one_division_agrees_with_long_division),
                                       cmocka_unit_test(means_printed_together_agree_with_long_division),
                                       cmocka_unit_test(what_is_added_and_taken_away_leaves_no_trace),
                                       cmocka_unit_test(items_sort_as_their_values_and_give_them_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
