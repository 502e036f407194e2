/* A table in any dress reads back as itself or asks, and never as something else; and no line of
 * it vanishes. */

#include "dress.h"

#include "mrtool/input/read/reader.h"
#include "mrtool/plan/bind/bind.h"

#include <stdio.h>

static void print_rows(void *context, const Batch *batch) {
    for (size_t row = 0; row < batch->count; row++) {
        char time[NUMBER_ROOM], value[NUMBER_ROOM];
        Text key = batch->keys ? batch->keys[row] : TEXT("");
        *value_print(time, &batch->times->values[row]) = '\0';
        *value_print(value, &batch->values->values[row]) = '\0';
        buffer_print(context, "%.*s %s %s ", (int)key.length, key.bytes, time, value);
    }
}

typedef struct {
    bool asks;
    Buffer rows;
    RowCounts counts;
} Outcome;

static Outcome read_back(Text text, const char *words) {
    Arena arena = {0};
    Command command;
    Layout layout;
    Outcome outcome = {0};
    Error question = {0};
    read_command(&command, words, &arena);
    outcome.asks =
        !bind_request(&command.plan.request, &(Head){text, true, "file", NULL, 0}, &layout, &question);
    if (!outcome.asks) {
        Reader *reader = allocate_zeroed(1, sizeof *reader);
        Report report = {0};
        reader_read(reader, &layout, text_after(text, layout.syntax.preamble_length), true, &report,
                    print_rows, &outcome.rows);
        outcome.asks = report.is_fatal || report.total_line;
        outcome.counts = report.counts;
        row_counts_add(&outcome.counts, &layout.syntax.preamble);
        report_free(&report);
        reader_free(reader);
        free(reader);
    }
    arena_free(&layout.arena);
    command_free(&command);
    arena_free(&arena);
    return outcome;
}

static void check_counts(const DressedTable *table, const RowCounts *counts) {
    uint64_t accounted = counts->records + counts->bad;
    for (size_t reason = 0; reason < SKIP_REASONS; reason++) accounted += counts->skipped[reason];
    assert_int_equal(counts->lines, table->counts.lines);
    assert_int_equal(accounted, table->counts.lines);
    assert_int_equal(counts->records, table->counts.records);
    assert_int_equal(counts->skipped[SKIP_COMMENT], table->counts.skipped[SKIP_COMMENT]);
}

static bool asks_or_reads_back(const DressedTable *table, const char *words) {
    Outcome outcome = read_back(buffer_text(&table->text), words);
    if (!outcome.asks && !text_equal(buffer_text(&outcome.rows), buffer_text(&table->rows)))
        fail_test("%s reads\n%.*s\nas %s", words, (int)table->text.length, table->text.bytes,
                  outcome.rows.bytes);
    if (!outcome.asks) check_counts(table, &outcome.counts);
    buffer_free(&outcome.rows);
    return outcome.asks;
}

enum { TABLES = 3000 };

TEST(with_its_columns_given_a_table_seldom_asks) {
    size_t questions = 0;
    for (uint64_t seed = 0; seed < TABLES; seed++) {
        DressedTable table;
        char words[64];
        dress_table(&table, &(Random){seed});
        snprintf(words, sizeof words, "sma -k %d -t %d -v %d", table.positions[0], table.positions[1],
                 table.positions[2]);
        questions += asks_or_reads_back(&table, words);
        dressed_table_free(&table);
    }
    assert_in_range(questions, 1, TABLES * 3 / 100 - 1);
}

TEST(with_only_its_key_given_a_table_is_never_misread) {
    size_t questions = 0;
    for (uint64_t seed = TABLES; seed < 2 * TABLES; seed++) {
        DressedTable table;
        char words[64];
        dress_table(&table, &(Random){seed});
        snprintf(words, sizeof words, "sma -k %d", table.positions[0]);
        questions += asks_or_reads_back(&table, words);
        dressed_table_free(&table);
    }
    assert_in_range(questions, 1, TABLES / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(with_its_columns_given_a_table_seldom_asks),
                                       cmocka_unit_test(with_only_its_key_given_a_table_is_never_misread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
