/* Two bytes choose a job and its flags. Reading by the layout that results must account for each line. */

#include "fuzz.h"

#include "mrtool/cli/command.h"
#include "mrtool/input/read/reader.h"
#include "mrtool/plan/bind/bind.h"

#include <stdio.h>

static void touch_rows(void *context, const Batch *batch) {
    *(uint64_t *)context += batch->count;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->keys) text_hash(batch->keys[i], 1);
        if (batch->rows) text_hash(batch->rows[i], 1);
        require(batch->schema->counts[ROLE_TIME] == 0 || value_is_present(&batch->times->values[i]));
    }
}

static void read_by(const Layout *layout, Text text) {
    Reader *reader = allocate_zeroed(1, sizeof *reader);
    Report report = {0};
    uint64_t kept = 0;
    reader_read(reader, layout, text_after(text, layout->syntax.preamble_length), true, &report, touch_rows,
                &kept);
    RowCounts *counts = &report.counts;
    row_counts_add(counts, &layout->syntax.preamble);
    uint64_t lines = counts->records + counts->bad;
    for (size_t reason = 0; reason < SKIP_REASONS; reason++) lines += counts->skipped[reason];
    bool has_lines = !layout->syntax.format || !layout->syntax.format->has_markup;
    require(report.is_fatal ? report.error.status != STATUS_DONE
                            : counts->rows == kept + rows_skipped(counts) + counts->left_out &&
                                  (!has_lines || lines == count_lines(text)));
    report_free(&report);
    reader_free(reader);
    free(reader);
}

static void choose_command(Command *command, const uint8_t *choices, char words[256], char *arguments[32]) {
    static const char *const jobs[] = {"sma",
                                       "sma -w 2d",
                                       "sma -k 1,k -t none",
                                       "minmax-count",
                                       "mean",
                                       "mean -k 1 -v all",
                                       "mean -k k -v -1",
                                       "range-sort",
                                       "range-sort -v 2",
                                       "traffic-sum",
                                       "version-diff",
                                       "version-diff -k 1 -t none -v 2",
                                       "mean -k 1:month -v 2>3",
                                       "sma -t 1:5m -v v"};
    static const char *const flags[] = {"--ragged",    "--rejects r", "--no-quotes", "--header",
                                        "--no-header", "--missing 0", "--comment ;", "--explain"};
    int length = snprintf(words, 256, "mrtool %s", jobs[choices[0] % COUNT_OF(jobs)]), count = 0;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (choices[1] >> i & 1) length += snprintf(words + length, 32, " %s", flags[i]);
    }
    for (char *place, *word = strtok_r(words, " ", &place); word; word = strtok_r(NULL, " ", &place))
        arguments[count++] = word;
    command_read(command, count, arguments);
    command->plan.request.wants_flags = true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) return 0;
    char words[256], *arguments[32] = {0};
    Command command;
    choose_command(&command, data, words, arguments);
    Buffer text = exact_copy(data + 2, size - 2, true);
    Layout layout;
    Error error = {0};
    bool is_bound = bind_request(&command.plan.request, &(Head){buffer_text(&text), true, "file", NULL, 0},
                                 &layout, &error);
    require(is_bound == (error.status == STATUS_DONE));
    if (is_bound) read_by(&layout, buffer_text(&text));
    arena_free(&layout.arena);
    buffer_free(&text);
    command_free(&command);
    return 0;
}
