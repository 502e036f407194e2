/* Every job against the naive model, with sizes so small that every boundary of the engine is crossed. */

#include "model.h"

#include "mrtool/output/part_folder.h"
#include "mrtool/plan/plan.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static size_t tiny_or_ample(Random *random, size_t limit) {
    return random_below(random, 2) ? 1 + random_below(random, limit) : MEBIBYTE;
}

static Budget random_budget(Random *random) {
    Budget budget = {.threads = 1 + random_below(random, 8)};
    budget.least_block = budget.greatest_block =
        1 + random_below(random, (size_t)16 << random_below(random, 10));
    budget.sorter_memory = tiny_or_ample(random, 30000);
    budget.local_table_size = tiny_or_ample(random, 5000);
    budget.table_memory = tiny_or_ample(random, 30000);
    budget.run_size = tiny_or_ample(random, 2000);
    budget.resident_memory = tiny_or_ample(random, 3000);
    budget.merge_memory = tiny_or_ample(random, 5000);
    budget.page_size = 1 + random_below(random, 1000);
    budget.slice_size = 1 + random_below(random, 3000);
    budget.output_size = tiny_or_ample(random, 2000);
    return budget;
}

static void run(Random *random, const char *job, const char *more) {
    Arena arena = {0};
    Buffer words = {0};
    Command command;
    buffer_print(&words, "%s --temp-dir . %s", job, more);
    read_command(&command, words.bytes, &arena);
    if (random) command.plan.query.budget = random_budget(random);
    plan_run(&command.plan);
    command_free(&command);
    buffer_free(&words);
    arena_free(&arena);
}

/* Appends to a file through a descriptor, which spares the test a wait for the disk. */
static void run_into(Random *random, const char *job, const char *more, const char *path) {
    char words[256];
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
    snprintf(words, sizeof words, "%s -o /dev/fd/%d", more, descriptor);
    run(random, job, words);
    assert_int_equal(close(descriptor), 0);
}

typedef struct {
    Random random;
    Buffer job, expected, found;
} Trial;

/* Saves the rows as the files 0, 1 and 2, each in a style of its own. */
static void prepare(Trial *trial, uint64_t seed) {
    Model model;
    *trial = (Trial){.random = {seed}};
    model_make(&model, &trial->random, random_below(&trial->random, (size_t)4 << seed % 9));
    for (size_t i = 0; i < 3; i++, trial->found.length = 0) {
        model_save(&model, model.count * i / 3, model.count * (i + 1) / 3, random_word(&trial->random),
                   &trial->found);
        write_file((char[]){(char)('0' + i), '\0'}, buffer_text(&trial->found));
    }
    model_run(&model, seed / 9 % MODEL_JOB_COUNT, &trial->random, &trial->job, &trial->expected);
    free(model.rows);
}

static void check_file(Trial *trial, const char *path) {
    if (!text_equal(read_file(path, &trial->found), buffer_text(&trial->expected)))
        print_error("%s\n", trial->job.bytes);
    assert_same_text(buffer_text(&trial->found), buffer_text(&trial->expected));
}

static void try_seeds(uint64_t first, uint64_t count, void (*check)(Trial *trial)) {
    for (uint64_t seed = first; seed < first + count; seed++) {
        Scratch scratch;
        Trial trial;
        scratch_enter(&scratch);
        prepare(&trial, seed);
        check(&trial);
        buffer_free(&trial.job);
        buffer_free(&trial.expected);
        buffer_free(&trial.found);
        scratch_leave(&scratch);
    }
}

static void check_one_run(Trial *trial) {
    run_into(&trial->random, trial->job.bytes, "0 1 2", "out");
    check_file(trial, "out");
}

static void shuffle_lines(Trial *trial, const char *path) {
    ARRAY(Text) lines = {0};
    Buffer shuffled = {0};
    for (Text rest = read_file(path, &trial->found); rest.length;) ARRAY_PUSH(lines, text_split(&rest, '\n'));
    while (lines.count) {
        Text *line = &lines.items[random_below(&trial->random, lines.count)];
        buffer_print(&shuffled, "%.*s\n", (int)line->length, line->bytes);
        *line = lines.items[--lines.count];
    }
    write_file(path, buffer_text(&shuffled));
    buffer_free(&shuffled);
    ARRAY_FREE(lines);
}

static void check_stages(Trial *trial) {
    run_into(&trial->random, trial->job.bytes, "--stage map --shard 2 2", "mapped");
    run_into(&trial->random, trial->job.bytes, "--stage map --shard 0 0", "mapped");
    shuffle_lines(trial, "mapped");
    run_into(&trial->random, trial->job.bytes, "--stage combine mapped", "lines");
    run_into(&trial->random, trial->job.bytes, "--stage map --shard 1 1", "lines");
    shuffle_lines(trial, "lines");
    run_into(&trial->random, trial->job.bytes, "--stage reduce lines", "out");
    check_file(trial, "out");
}

static void check_parts(Trial *trial) {
    size_t size = 0, expected_size = trial->expected.length;
    run(NULL, trial->job.bytes, "--parts 3 --out-dir usual 0 1 2");
    run(&trial->random, trial->job.bytes, "--parts 3 --out-dir tiny 0 1 2");
    for (size_t part = 0; part < 3; part++) {
        char path[64];
        snprintf(path, sizeof path, "usual/%s", part_name(part).string);
        size += read_file(path, &trial->expected).length;
        snprintf(path, sizeof path, "tiny/%s", part_name(part).string);
        check_file(trial, path);
    }
    assert_int_equal(size, expected_size);
}

/* NIST's Statistical Reference Datasets NumAcc2, 3 and 4: a value, and 500 pairs a tenth to each side
 * of it. */
TEST(the_certified_deviations_come_out_whole) {
    static const char *const wholes[] = {"1", "1000000", "10000000"};
    Scratch scratch;
    Buffer text = {0};
    scratch_enter(&scratch);
    for (size_t set = 0; set < COUNT_OF(wholes); set++, text.length = 0) {
        for (int row = 0; row < 1001; row++)
            buffer_print(&text, "%s.%d\n", wholes[set], row ? 3 - row % 2 * 2 : 2);
        write_file("in", buffer_text(&text));
        run_into(NULL, "summary -v 1 -a mean,stdev", "in", "out");
        run_into(NULL, "sma -w 1001 --full -a mean,stdev", "in", "out");
    }
    assert_text(read_file("out", &text),
                "1.2\t0.1\n1.2\t0.1\n1000000.2\t0.1\n1000000.2\t0.1\n10000000.2\t0.1\n10000000.2\t0.1\n");
    buffer_free(&text);
    scratch_leave(&scratch);
}

TEST(any_threads_and_budget_give_the_models_rows) { try_seeds(0, 900, check_one_run); }
TEST(stages_give_the_models_rows) { try_seeds(1000, 180, check_stages); }
TEST(any_threads_and_budget_give_the_same_parts) { try_seeds(2000, 90, check_parts); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_certified_deviations_come_out_whole),
                                       cmocka_unit_test(any_threads_and_budget_give_the_models_rows),
                                       cmocka_unit_test(stages_give_the_models_rows),
                                       cmocka_unit_test(any_threads_and_budget_give_the_same_parts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
