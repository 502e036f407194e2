#include "mrtool/input/stats.h"

#include <inttypes.h>

void row_counts_add(RowCounts *total, const RowCounts *more) {
    total->lines += more->lines;
    total->records += more->records;
    total->bad += more->bad;
    for (size_t i = 0; i < SKIP_REASONS; i++) total->skipped[i] += more->skipped[i];
    total->rows += more->rows;
    total->left_out += more->left_out;
    total->incomplete += more->incomplete;
    total->lacking += more->lacking;
    total->missing_values += more->missing_values;
    total->odd_comments += more->odd_comments;
}

void row_counts_print(const RowCounts *counts, Buffer *out) {
    static const char *const nouns[SKIP_REASONS] = {
        [SKIP_HEADER] = "header",        [SKIP_TITLE] = "title",
        [SKIP_COMMENT] = "comment",      [SKIP_BLANK] = "blank line",
        [SKIP_FRAME] = "frame line",     [SKIP_FOOTER] = "footer",
        [SKIP_BY_FLAG] = "skipped line", [SKIP_CONTINUATION] = "continuation line",
        [SKIP_MARKUP] = "markup line"};
    buffer_print(out, "%" PRIu64 " line%s: %" PRIu64 " record%s", counts->lines, plural(counts->lines),
                 counts->records, plural(counts->records));
    if (counts->bad) buffer_print(out, ", %" PRIu64 " bad row%s", counts->bad, plural(counts->bad));
    for (size_t i = SKIP_NONE + 1; i < SKIP_REASONS; i++) {
        uint64_t count = counts->skipped[i];
        if (count) buffer_print(out, ", %" PRIu64 " %s%s", count, nouns[i], plural(count));
    }
}
