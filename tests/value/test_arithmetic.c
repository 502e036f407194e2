/* Exact sums, and the rounding of quotients and roots. */

#include "support.h"

#include "mrtool/value/read_number.h"
#include "mrtool/value/result.h"

static Text cell_text(Cell cell) { return (Text){cell.bytes, cell.length}; }

static Text printed(ResultType type, Quotient quotient, int precision, Arena *arena) {
    Cell cell;
    results_print(&(Result){.quotient = quotient, .type = type}, 1, 1, precision, &cell, 1, arena);
    return cell_text(cell);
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
        Quotient average = {0};
        for (Text words = padded(&arena, mean->numbers); words.bytes; average.divisor++) {
            Value value;
            assert_int_equal(read_number(text_split(&words, ' '), MARK_POINT, &value), PARSE_OK);
            sum_add(&average.sum, value.number, &arena);
        }
        assert_text(printed(RESULT_QUOTIENT, average, mean->precision, &arena), mean->printed);
    }
    arena_free(&arena);
}

TEST(the_quick_quotients_and_roots_agree_with_the_long_ones) {
    Random random = {4};
    Arena arena = {0};
    for (int round = 0; round < 30000; round++, arena_reset(&arena)) {
        Quotient quotient = {sum_of(random_decimal(&random, 12)),
                             1 + random_word(&random) % powers_of_ten[round % 19]};
        bool is_negative = quotient.sum.coefficient < 0;
        for (int i = 0; i < round % 3; i++) {
            Decimal more = random_decimal(&random, round % 5 ? 30 : 300);
            is_negative |= more.coefficient < 0;
            sum_add(&quotient.sum, more, &arena);
        }
        int precision = round % 2 ? PRECISION_DEFAULT : (int)random_below(&random, round % 4 ? 8 : 70);
        char slow[NUMBER_ROOM];
        assert_same_text(printed(RESULT_QUOTIENT, quotient, precision, &arena),
                         text_between(slow, quotient_print(slow, &quotient, precision)));
        if (is_negative) continue;
        assert_same_text(printed(RESULT_ROOT, quotient, precision, &arena),
                         text_between(slow, root_print(slow, &quotient, precision)));
    }
    arena_free(&arena);
}

TEST(means_printed_together_agree_with_long_division) {
    enum { COUNT = 500 };
    Random random = {11};
    Arena arena = {0};
    Result means[COUNT];
    Cell cells[COUNT];
    char slow[NUMBER_ROOM];
    for (int precision = PRECISION_DEFAULT; precision < 30; precision++, arena_reset(&arena)) {
        for (size_t i = 0; i < COUNT; i++) {
            /* Near a power of ten, where the places of one mean stop suiting the next. */
            uint64_t count = 1 + random_below(&random, 30);
            Int128 sum = (Int128)count * powers_of_ten[i / 30] + (Int128)random_below(&random, 5) - 2;
            result_set(&means[i], RESULT_QUOTIENT, sum_of((Decimal){i % 7 ? sum : -sum, i % 50 ? -2 : -60}),
                       count);
        }
        results_print(means, 1, COUNT, precision, cells, 1, &arena);
        for (size_t i = 0; i < COUNT; i++)
            assert_same_text(cell_text(cells[i]),
                             text_between(slow, quotient_print(slow, &means[i].quotient, precision)));
    }
    arena_free(&arena);
}

TEST(roots_printed_together_agree_with_the_schoolbook) {
    enum { COUNT = 2000 };
    Random random = {13};
    Arena arena = {0};
    Result *roots = allocate(COUNT * sizeof *roots);
    Cell cells[COUNT];
    char slow[NUMBER_ROOM];
    for (int precision = PRECISION_DEFAULT; precision < 16;
         precision += 1 + (precision >= 0) * 3, arena_reset(&arena)) {
        for (size_t i = 0; i < COUNT; i++) {
            /* Every third is an exact square, some of which end in a half. */
            uint64_t divisor = 1 + random_below(&random, 400), root = 5 * random_below(&random, 2000);
            uint64_t square =
                i % 3 ? random_word(&random) % powers_of_ten[1 + i / 112] : root * root * divisor;
            result_set(&roots[i], RESULT_ROOT, sum_of((Decimal){square, -(int)(i / 50 % 7)}), divisor);
        }
        results_print(roots, 1, COUNT, precision, cells, 1, &arena);
        for (size_t i = 0; i < COUNT; i++)
            assert_same_text(cell_text(cells[i]),
                             text_between(slow, root_print(slow, &roots[i].quotient, precision)));
    }
    free(roots);
    arena_free(&arena);
}

/* The square has 32 digits and the divisor's, and its last one decides. */
TEST(a_root_that_ends_in_a_half_is_rounded_up) {
    const Int128 root = 1234567890123455, divisor = 999999937;
    Arena arena = {0};
    Quotient square = {.divisor = (Uint128)divisor};
    sum_add_product(&square.sum, (Decimal){root * root, -2}, (Decimal){divisor, 0}, &arena);
    assert_text(printed(RESULT_ROOT, square, PRECISION_DEFAULT, &arena), "123456789012346");
    sum_add(&square.sum, (Decimal){-1, -2}, &arena);
    assert_text(printed(RESULT_ROOT, square, PRECISION_DEFAULT, &arena), "123456789012345");
    arena_free(&arena);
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
        if (round % 3 == 0) copy = running_sum_value(&(RunningSum){.sum = copy}, &arena);
        char left[NUMBER_ROOM], first[NUMBER_ROOM];
        assert_same_text(text_between(left, sum_print(left, &copy)),
                         text_between(first, decimal_print(first, terms[0], DROP_ZEROS)));
    }
    buffer_free(&packed);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_round_once_and_away_from_zero),
        cmocka_unit_test(the_quick_quotients_and_roots_agree_with_the_long_ones),
        cmocka_unit_test(means_printed_together_agree_with_long_division),
        cmocka_unit_test(roots_printed_together_agree_with_the_schoolbook),
        cmocka_unit_test(a_root_that_ends_in_a_half_is_rounded_up),
        cmocka_unit_test(what_is_added_and_taken_away_leaves_no_trace)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
