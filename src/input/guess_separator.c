#include "mrtool/input/guess.h"
#include "mrtool/input/names.h"
#include "mrtool/input/scanner.h"

/* How many lines the separator gives one width, or 0 if fewer than half of them hold it. */
static size_t agreement(Scanner *scanner, Text text, Dialect dialect) {
    size_t widths[SAMPLE_LINES], lines = 0, split = 0, agreeing;
    scanner_start(scanner, text, dialect);
    while (scanner_advance(scanner, SAMPLE_SIZE)) {
        for (size_t record = 0; record < scanner->record_count && lines < SAMPLE_LINES; record++) {
            if (line_is_filler(scanner_record(scanner, record), dialect.separator)) continue;
            lines++;
            if (scanner_width(scanner, record) > 1) widths[split++] = scanner_width(scanner, record);
        }
    }
    if (lines == 0 && scanner->stop && dialect.has_quotes)
        return agreement(scanner, text, (Dialect){dialect.separator, false});
    commonest_width(widths, split, &agreeing);
    return 2 * split >= lines ? agreeing : 0;
}

/* With --decimal , a column of 1,5 and 2,25 is one column. */
static bool commas_are_all_decimal(Text text) {
    for (const char *at = text.bytes, *end = text_end(text); at < end; at++) {
        const char *start = at;
        while (at < end && !is_space(*at)) at++;
        Text word = text_between(start, at);
        Value ignored;
        if (text_holds(word, ',') && read_number(line_content(word), MARK_COMMA, &ignored) == PARSE_SPELLING)
            return false;
    }
    return true;
}

char guess_separator(const Sample *sample) {
    const Request *request = sample->request;
    if (request->separator) return request->separator;
    Scanner scanner = {0};
    char best = SEPARATOR_BLANKS;
    size_t most = 0;
    for (const char *candidate = "\t;|,"; *candidate; candidate++) {
        if (!text_holds(sample->text, *candidate)) continue;
        if (*candidate == request->decimal_mark && commas_are_all_decimal(sample->text)) continue;
        size_t lines = agreement(&scanner, sample->text, (Dialect){*candidate, !request->ignores_quotes});
        if (lines > most) best = *candidate;
        most = larger(most, lines);
    }
    scanner_free(&scanner);
    /* The one column of a file may have blanks in its name. */
    Text first_line = line_content((Text){sample->text.bytes, first_line_length(sample->text)});
    if (most == 0 && text_holds(first_line, ' ') && is_name_given_by_flag(first_line, request)) return '\t';
    return best;
}
