/* The processor's own vector primitives, held against their portable twins. */

#include "support.h"

#include "mrtool/base/vector.h"
#include "mrtool/value/decimal.h"

TEST(every_mask_agrees_with_its_twin) {
    for (unsigned bits = 0; bits < 1 << 16; bits++) {
        Vector flags = {0};
        for (unsigned i = 0; i < 16; i++) flags[i] = bits >> i & 1 ? 0xFF : 0;
        assert_int_equal(portable_mask(flags), bits);
        assert_int_equal(vector_mask(flags), bits);
    }
}

static void check_digits(uint64_t number) {
    Vector digits = vector_digits(number), twin = portable_digits(number);
    assert_memory_equal(&digits, &twin, sizeof digits);
    assert_int_equal(vector_number(twin), number);
    assert_int_equal(portable_number(twin), number);
}

TEST(digits_agree_with_their_twins) {
    Random random = {1};
    for (uint64_t group = 0; group < 10000; group++) {
        check_digits(group * 1000100010001);
        check_digits((group * 10000 + 9999) * 100000001);
    }
    for (int i = 0; i < 100000; i++) check_digits(random_word(&random) % powers_of_ten[1 + i % 16]);
}

TEST(nibbles_come_back) {
    Random random = {2};
    for (int i = 0; i < 1000; i++) {
        uint64_t word = random_word(&random);
        Vector nibbles = vector_from_nibbles(word);
        for (unsigned place = 0; place < 16; place++)
            assert_int_equal(nibbles[place], word >> 4 * place & 15);
        assert_int_equal(vector_to_nibbles(nibbles), word);
    }
}

TEST(searches_and_comparisons_stop_at_the_end) {
    Arena arena = {0};
    char string[80] = "";
    for (size_t length = 0; length < 70; string[length++] = 'a') {
        Text text = padded(&arena, string);
        assert_ptr_equal(find_either(text.bytes, text_end(text), ':', '"'), text_end(text));
        assert_ptr_equal(find_either(text.bytes, text_end(text) + 5, ':', '"'), text_end(text) + 1);
        assert_true(padded_texts_equal(text, arena_copy(&arena, text)));
        for (size_t at = 0; at < length; string[at++] = 'a') {
            string[at] = 'b';
            assert_false(padded_texts_equal(text, padded(&arena, string)));
        }
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mask_agrees_with_its_twin), cmocka_unit_test(digits_agree_with_their_twins),
        cmocka_unit_test(nibbles_come_back), cmocka_unit_test(searches_and_comparisons_stop_at_the_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
