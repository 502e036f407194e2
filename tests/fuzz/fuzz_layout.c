/* Two bytes choose a job and its flags. Reading by the layout that results must account for each row. */

#include "fuzz.h"

#include "mrtool/jobs/jobs.h"

static void count_rows(void *context, const Batch *batch) {
    *(uint64_t *)context += batch->count;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->keys) text_hash(batch->keys[i], 1);
        if (batch->rows) text_hash(batch->rows[i], 1);
        require(batch->schema->counts[ROLE_TIME] == 0 || value_is_present(&batch->times[i]));
    }
}

static Request choose_request(const uint8_t *choices, const Roles *const *all_roles) {
    static const Selector last = {{"-1", 2}, -1}, first_and_named[] = {{{"1", 1}, 1}, {{"k", 1}, 0}};
    Request request = {.roles = all_roles[choices[0] % 6],
                       .all_roles = all_roles,
                       .is_ragged = choices[1] & 1,
                       .skips_bad_rows = choices[1] & 2,
                       .keeps_rejects = choices[1] & 2,
                       .header = (HeaderChoice)(choices[0] / 6 % 3),
                       .ignores_quotes = choices[1] & 4};
    if (choices[1] & 8)
        request.selections[ROLE_VALUE] =
            (Selection){true, &last, choices[1] & 16 || !request.roles->takes_loose_numbers};
    if (choices[1] & 32 && request.roles->key)
        request.selections[ROLE_KEY] = (Selection){true, first_and_named, (size_t)choices[0] / 18 % 3};
    if (choices[1] & 64 && request.roles->time)
        request.selections[ROLE_TIME] = (Selection){true, first_and_named, choices[1] >> 7};
    return request;
}

static void read_by(const Layout *layout, const Request *request, Text text) {
    Reader *reader = allocate_zeroed(1, sizeof *reader);
    Report report = {0};
    Buffer flags = {0};
    uint64_t kept = 0;
    layout_explain(layout, request, 0, &flags);
    reader_read(reader, &(Piece){request, layout, text_after(text, layout->preamble_length), true}, &report,
                count_rows, &kept);
    const Tally *tally = &report.tally;
    require(report.is_fatal ? report.error.status != STATUS_DONE
                            : tally->records == kept + tally->bad + tally->incomplete + tally->lacking);
    buffer_free(&flags);
    report_free(&report);
    reader_free(reader);
    free(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) return 0;
    const Roles *all_roles[7] = {0};
    for (size_t i = 0; i < 6; i++) all_roles[i] = &all_jobs[i]->roles;
    Request request = choose_request(data, all_roles);
    Buffer text = exact_copy(data + 2, size - 2, true);
    Layout layout;
    Error error = {0};
    bool is_settled = layout_settle(&layout, &(Head){buffer_text(&text), true, "file"}, &request, &error);
    require(is_settled == (error.status == STATUS_DONE));
    if (is_settled && layout.schema.columns) read_by(&layout, &request, buffer_text(&text));
    layout_free(&layout);
    buffer_free(&text);
    return 0;
}
