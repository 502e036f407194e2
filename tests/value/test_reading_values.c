/* The spellings of numbers and times. */

#include "support.h"

#include <stdio.h>
#include <time.h>

typedef struct {
    const char *typed;
    int64_t notation; /* a DecimalMark or a DateOrder */
    const char *printed;
    ParseError error;
} Spelled;

static const Spelled numbers[] = {
    {"-3", MARK_POINT, "-3", 0},
    {"+007", MARK_POINT, "7", 0},
    {".5", MARK_POINT, "0.5", 0},
    {"5.", MARK_POINT, "5", 0},
    {"-0.0", MARK_POINT, "0", 0},
    {"2.48E+12", MARK_POINT, "2480000000000", 0},
    {"1.5e-07", MARK_POINT, "0.00000015", 0},
    {"$1,234.50", MARK_POINT, "1234.5", 0},
    {"-€3", MARK_POINT, "-3", 0},
    {"£-3", MARK_POINT, "-3", 0},
    {"−2", MARK_POINT, "-2", 0},
    {"1.234,5 €", MARK_COMMA, "1234.5", 0},
    {"1\u00A0234\u00A0567,8", MARK_COMMA, "1234567.8", 0},
    {"183.73130798339844", MARK_POINT, "183.73130798339844", 0},
    {"0e999999999999", MARK_POINT, "0", 0},
    {"99999999999999999999999999999999999999", MARK_POINT, "99999999999999999999999999999999999999", 0},
    {"1.000000000000000000000000000000000000000000000000", MARK_POINT, "1", 0},
    {"0.00000000000000000000000000000000000000000000000012", MARK_POINT,
     "0.00000000000000000000000000000000000000000000000012", 0},
    {"1,234", MARK_UNSETTLED_IN_CSV, "1234", 0},
    {"1.234", MARK_UNSETTLED, "1.234", 0},
    {"1.5", MARK_IN_DOUBT, "1.5", 0},
    {"1,234", MARK_UNSETTLED, NULL, PARSE_WHICH_MARK},
    {"1,5", MARK_UNSETTLED_IN_CSV, NULL, PARSE_WHICH_MARK},
    {"1.234", MARK_IN_DOUBT, NULL, PARSE_WHICH_MARK},
    {"1,5", MARK_POINT, NULL, PARSE_SPELLING},
    {"1.5", MARK_COMMA, NULL, PARSE_SPELLING},
    {"12,34,567", MARK_POINT, NULL, PARSE_SPELLING},
    {"1234,567", MARK_POINT, NULL, PARSE_SPELLING},
    {"0x10", MARK_POINT, NULL, PARSE_SPELLING},
    {"inf", MARK_POINT, NULL, PARSE_SPELLING},
    {"-", MARK_POINT, NULL, PARSE_SPELLING},
    {".", MARK_POINT, NULL, PARSE_SPELLING},
    {"1e", MARK_POINT, NULL, PARSE_SPELLING},
    {"1.2.3", MARK_POINT, NULL, PARSE_SPELLING},
    {"--1", MARK_POINT, NULL, PARSE_SPELLING},
    {"5%", MARK_POINT, "5", 0},
    {"(5.00)", MARK_POINT, "-5", 0},
    {"$(1,200)", MARK_POINT, "-1200", 0},
    {"(1,5 %)", MARK_COMMA, "-1.5", 0},
    {"5.00-", MARK_POINT, "-5", 0},
    {"11'373.94", MARK_POINT, "11373.94", 0},
    {"1’000’000", MARK_POINT, "1000000", 0},
    {"1'000,000", MARK_POINT, NULL, PARSE_SPELLING},
    {"(5", MARK_POINT, NULL, PARSE_SPELLING},
    {"-(5)", MARK_POINT, NULL, PARSE_SPELLING},
    {"(5)-", MARK_POINT, NULL, PARSE_SPELLING},
    {"-5-", MARK_POINT, NULL, PARSE_SPELLING},
    {"$5%", MARK_POINT, NULL, PARSE_SPELLING},
    {"$5€", MARK_POINT, NULL, PARSE_SPELLING},
    {"", MARK_POINT, NULL, PARSE_SPELLING},
    {"100000000000000000000000000000000000001", MARK_POINT, NULL, PARSE_TOO_MANY_DIGITS},
    {"1.1e400", MARK_POINT, NULL, PARSE_OUT_OF_RANGE},
    {"9e-401", MARK_POINT, NULL, PARSE_OUT_OF_RANGE},
};

static const Spelled times[] = {
    {"2013-10-09", 0, "2013-10-09", 0},
    {"2013/10/9", 0, "2013-10-09", 0},
    {"2013.10.9", 0, "2013-10-09", 0},
    {"2013年10月9日", 0, "2013-10-09", 0},
    {"9.10.2013", ORDER_MONTH_FIRST, "2013-10-09", 0},
    {"10/9/13", ORDER_MONTH_FIRST, "2013-10-09", 0},
    {"9-10-2013", ORDER_DAY_FIRST, "2013-10-09", 0},
    {"Oct 9 2013", 0, "2013-10-09", 0},
    {"OCTOBER 9, 2013", 0, "2013-10-09", 0},
    {"9 Oct 2013", 0, "2013-10-09", 0},
    {"9-Oct-69", 0, "1969-10-09", 0},
    {"9-Sept-49", 0, "2049-09-09", 0},
    {"9-Sept-68", 0, NULL, PARSE_WHICH_CENTURY},
    {"24-01-29", ORDER_YEAR_FIRST, "2024-01-29", 0},
    {"24-01-29", ORDER_YEAR_IN_DOUBT, NULL, PARSE_WHICH_END_IS_YEAR},
    {"20240102T030405Z", 0, "2024-01-02T03:04:05Z", 0},
    {"20240102 1700", 0, "2024-01-02T17:00", 0},
    {"Mon, 01 Jan 2024 10:00:00 GMT", 0, "2024-01-01T10:00:00Z", 0},
    {"Mon Jan 01 2024 10:00:00 GMT+0100", 0, "2024-01-01T10:00:00+01:00", 0},
    {"[10/Oct/2020:13:55:36 -0700]", 0, "2020-10-10T13:55:36-07:00", 0},
    {"2024-01-02t03:04z", 0, "2024-01-02T03:04Z", 0},
    {"2023-12-31 24:00", 0, "2024-01-01T00:00", 0},
    {"2016-12-31T23:59:60.25Z", 0, "2016-12-31T23:59:60.25Z", 0},
    {"01/2024", 0, "2024-01", 0},
    {"2024Q3", 0, "2024-Q3", 0},
    {"2024-Q5", 0, NULL, PARSE_NO_SUCH_TIME},
    {"12.2023", 0, NULL, PARSE_SPELLING},
    {"20240102", 0, NULL, PARSE_SPELLING},
    {"2013-10", 0, "2013-10", 0},
    {"5/5/2020", 0, "2020-05-05", 0},
    {"2000-02-29 7:05", 0, "2000-02-29T07:05", 0},
    {"0001-01-01T00:00+23:59", 0, "0001-01-01T00:00+23:59", 0},
    {"9999-12-31T23:59:59.999999999-0130", 0, "9999-12-31T23:59:59.999999999-01:30", 0},
    {"1/13/2020 12:00:00 AM", 0, "2020-01-13T00:00:00", 0},
    {"2020-01-01 1:02:03.50 pm UTC", 0, "2020-01-01T13:02:03.50Z", 0},
    {"9:30", 0, "09:30", 0},
    {"24:00", 0, "24:00", 0},
    {"24:00:00-05", 0, "24:00:00-05:00", 0},
    {"00:00:01+09", 0, "00:00:01+09:00", 0},
    {"02/03/2024", 0, NULL, PARSE_WHICH_DATE_ORDER},
    {"13/02/2024", ORDER_MONTH_FIRST, NULL, PARSE_NO_SUCH_TIME},
    {"1900-02-29", 0, NULL, PARSE_NO_SUCH_TIME},
    {"0000-01-01", 0, NULL, PARSE_NO_SUCH_TIME},
    {"10000-01-01", 0, NULL, PARSE_NO_SUCH_TIME},
    {"24:01", 0, NULL, PARSE_NO_SUCH_TIME},
    {"13:00 PM", 0, NULL, PARSE_NO_SUCH_TIME},
    {"10:00:00.1234567891", 0, NULL, PARSE_TOO_FINE},
    {"2013-10-091", 0, NULL, PARSE_SPELLING},
    {"2013.10", 0, NULL, PARSE_SPELLING},
    {"1.2.13", 0, NULL, PARSE_SPELLING},
    {"Octopus 9 2013", 0, NULL, PARSE_SPELLING},
    {"2013-10-09T", 0, NULL, PARSE_SPELLING},
    {"9", 0, NULL, PARSE_SPELLING},
};

static void check_spelling(const Spelled *spelled, ParseError error, const Value *value) {
    char printed[NUMBER_ROOM];
    if (error != spelled->error) fail_test("\"%s\" has error %d", spelled->typed, error);
    if (!error) assert_text(text_between(printed, value_print(printed, value)), spelled->printed);
}

TEST(numbers_are_read_as_people_type_them) {
    Arena arena = {0};
    Value value;
    FOR_EACH(Spelled, number, numbers)
    check_spelling(number, read_number(padded(&arena, number->typed), (DecimalMark)number->notation, &value),
                   &value);
    arena_free(&arena);
}

TEST(times_are_read_as_people_type_them) {
    Arena arena = {0};
    Value value;
    FOR_EACH(Spelled, time, times)
    check_spelling(
        time,
        read_time(padded(&arena, time->typed), (TimeNotation){.order = (uint8_t)time->notation}, &value),
        &value);
    arena_free(&arena);
}

TEST(a_time_is_read_the_same_after_one_like_it) {
    Random random = {12};
    Arena arena = {0};
    for (int round = 0; round < 100000; round++, arena_reset(&arena)) {
        const Spelled *time = &RANDOM_ITEM(&random, times);
        TimeNotation notation = {.order = (uint8_t)time->notation};
        char changed[128];
        size_t length = (size_t)snprintf(changed, sizeof changed, "%s", time->typed);
        for (int i = round % 3; i > 0 && length; i--)
            changed[random_below(&random, length)] = "01234567890123456789:., Z"[random_below(&random, 25)];
        Text texts[] = {padded(&arena, time->typed), padded(&arena, changed)};
        Value values[2], alone;
        ParseError ignored;
        size_t count = read_times(texts, 2, notation, KIND_OPEN, values, &ignored);
        if (count == 0) continue;
        assert_int_equal(count == 2, read_time(texts[1], notation, &alone) == PARSE_OK);
        if (count == 2)
            assert_true(value_compare(&values[1], &alone) == 0 &&
                        value_shape(&values[1]) == value_shape(&alone));
    }
    arena_free(&arena);
}

TEST(the_quick_number_readers_agree_with_the_general_one) {
    Random random = {3};
    Arena arena = {0};
    for (int round = 0; round < 100000; round++, arena_reset(&arena)) {
        char typed[64] = "";
        size_t length = 1 + random_below(&random, 36);
        for (size_t i = 0; i < length; i++)
            typed[i] = "0123456789012345678901234567890000.-e"[random_below(&random, round % 4 ? 35 : 37)];
        if (round % 3 == 0) snprintf(typed + length, 16, "e%+03d", (int)random_below(&random, 199) - 99);
        Value general, quick;
        ParseError error = read_number(padded(&arena, typed), MARK_POINT, &general);
        if (read_printed_double(padded(&arena, typed), '.', &quick))
            assert_true(!error && value_compare(&general, &quick) == 0);
        if (read_plain_number(padded(&arena, typed), '.', &quick))
            assert_true(!error && value_compare(&general, &quick) == 0);
    }
    arena_free(&arena);
}

TEST(the_calendar_agrees_with_the_c_library) {
    const int64_t epoch = date_to_days((Date){1970, 1, 1});
    PrintedMonth month = {0};
    for (int64_t day = date_to_days((Date){1, 1, 1}); day <= date_to_days((Date){9999, 12, 31});
         day += day % 7 + 1 + (day % 7 == 6)) {
        struct tm parts;
        time_t seconds = (day - epoch) * SECONDS_A_DAY;
        gmtime_r(&seconds, &parts);
        Date date = date_from_days(day);
        assert_true((int)date.year == parts.tm_year + 1900 && (int)date.month == parts.tm_mon + 1 &&
                    (int)date.day == parts.tm_mday);
        assert_true(date_exists(date) && date_to_days(date) == day);
        char printed[TIMESTAMP_ROOM], expected[TIMESTAMP_ROOM];
        snprintf(expected, sizeof expected, "%04u-%02u-%02u", date.year, date.month, date.day);
        assert_text(text_between(printed, print_date(printed, (uint64_t)day, PARTS_DAY, &month)), expected);
    }
}

TEST(whole_numbers_stand_for_instants) {
    static const struct Instant {
        int64_t number;
        const char *time;
    } instants[] = {{20210131, "2021-01-31T00:00:00"},
                    {2021013123, "2021-01-31T23:00:00"},
                    {20210131235958, "2021-01-31T23:59:58"},
                    {999999999, "2001-09-09T01:46:39"},
                    {1363157985, "2013-03-13T06:59:45"},
                    {1363157985066, "2013-03-13T06:59:45"},
                    {20210231, NULL},
                    {2021013124, "2034-01-16T08:32:04"},
                    {1363157985066000, "2013-03-13T06:59:45"},
                    {1363157985066000000, "2013-03-13T06:59:45"},
                    {7, NULL},
                    {12345678901, NULL},
                    {-20210131, NULL}};
    FOR_EACH(struct Instant, instant, instants) {
        Timestamp timestamp;
        char printed[TIMESTAMP_ROOM];
        assert_int_equal(timestamp_from_number((Decimal){instant->number, 0}, UNIT_ANY, &timestamp),
                         instant->time != NULL);
        timestamp.spelling = spelling_of(PARTS_SECOND, true, 0, ZONE_NONE);
        if (instant->time)
            assert_text(text_between(printed, timestamp_print(printed, &timestamp)), instant->time);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_are_read_as_people_type_them),
                                       cmocka_unit_test(times_are_read_as_people_type_them),
                                       cmocka_unit_test(a_time_is_read_the_same_after_one_like_it),
                                       cmocka_unit_test(the_quick_number_readers_agree_with_the_general_one),
                                       cmocka_unit_test(the_calendar_agrees_with_the_c_library),
                                       cmocka_unit_test(whole_numbers_stand_for_instants)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
