/* The separator gives most lines one width. Between equals, one is out if it buries in text a column of
 * numbers or times that the other lays bare. Blanks are in all kinds of text, so they need such evidence to
 * compete. */

#include "mrtool/input/describe/phases.h"
#include "mrtool/input/lines.h"

static SampleRows without_marked_lines(SampleRows rows, Arena *arena) {
    SampleRows unmarked = {arena_allocate(arena, rows.count * sizeof(SampleRow)), 0};
    for (size_t i = 0; i < rows.count; i++) {
        if (!comment_mark_of(rows.items[i].text)) unmarked.items[unmarked.count++] = rows.items[i];
    }
    return unmarked.count ? unmarked : rows;
}

/* Its score is 0 unless it splits at least half of the lines. */
static Separator try_separator(Description *description, Text text, char byte, const char *flag) {
    Separator tried = {.dialect = {byte, !description->options->ignores_quotes}, .flag = flag};
    tried.rows = sample_split(text, tried.dialect, &description->arena);
    bool has_marks = text_holds(text, '#') || text_holds(text, '%');
    SampleRows rows = has_marks ? without_marked_lines(tried.rows, &description->arena) : tried.rows;
    size_t split = 0, ignored;
    for (size_t i = 0; i < rows.count; i++) split += rows.items[i].width > 1;
    tried.width = commonest_width(rows, 1, &ignored);
    if (2 * split >= rows.count) commonest_width(rows, 2, &tried.score);
    return tried;
}

typedef enum { IN_PART, WHOLLY } Extent;

/* Text between quotes was meant as text. */
static bool lies_in_text(Text value, const SampleRow *row, Extent extent, const ReadOptions *options) {
    for (const Text *field = row->fields; field < row->fields + row->stored; field++) {
        if (field->bytes < row->text.bytes || field->bytes > text_end(row->text)) continue;
        bool covers = extent == WHOLLY ? field->bytes <= value.bytes && text_end(value) <= text_end(*field)
                                       : field->bytes < text_end(value) && value.bytes < text_end(*field);
        if (covers && field->bytes[-1] != '"' && !is_value_kind(kind_of_field(*field, options))) return true;
    }
    return false;
}

static bool buries(const Separator *one, const Separator *other, Extent extent, const ReadOptions *options) {
    enum { COLUMNS = 64, ROWS = 32 }; /* the first so many show it */
    size_t buried[COLUMNS] = {0}, shared = 0, most = 0;
    const SampleRow *mine = one->rows.items, *end = mine + one->rows.count;
    for (size_t i = 0; i < other->rows.count && shared < ROWS; i++) {
        const SampleRow *theirs = &other->rows.items[i];
        while (mine < end && mine->text.bytes < theirs->text.bytes) mine++;
        if (mine == end || mine->text.bytes != theirs->text.bytes || theirs->width != other->width) continue;
        bool has_values = false;
        for (size_t column = 0; column < smaller(theirs->stored, COLUMNS); column++) {
            if (!is_value_kind(kind_of_field(theirs->fields[column], options))) continue;
            has_values = true;
            most =
                larger(most, buried[column] += lies_in_text(theirs->fields[column], mine, extent, options));
        }
        shared += has_values;
    }
    return 2 * most > shared;
}

static bool has_loose_quote(const SampleRow *row) {
    for (const Text *field = row->fields; field < row->fields + row->stored; field++) {
        bool was_enclosed =
            field->bytes < row->text.bytes || field->bytes > text_end(row->text) || field->bytes[-1] == '"';
        if (!was_enclosed && text_holds(*field, '"')) return true;
    }
    return false;
}

/* Whether it leaves quotes lying about in most rows. */
static bool breaks_quotes(const Separator *separator) {
    size_t count = 0;
    for (size_t i = 0; i < separator->rows.count; i++) count += has_loose_quote(&separator->rows.items[i]);
    return 2 * count >= separator->rows.count && count > 0;
}

static bool is_worse(const Separator *one, const Separator *other, const ReadOptions *options) {
    if (breaks_quotes(one) != breaks_quotes(other)) return breaks_quotes(one);
    return buries(one, other, IN_PART, options) && !buries(other, one, IN_PART, options);
}

/* Those that are out stay as a last resort. */
static void rank_equals(Separator *found, size_t count, const ReadOptions *options) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++)
            found[i].is_fallback |= i != j && is_worse(&found[i], &found[j], options);
    }
}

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

static size_t find_best_marks(Description *description, Text text, Separator *found) {
    static const struct {
        char byte;
        const char *flag;
    } marks[] = {{'\t', "-d tab"}, {';', "-d ';'"}, {'|', "-d '|'"}, {',', "-d ,"}};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (!text_holds(text, marks[i].byte)) continue;
        if (marks[i].byte == description->options->decimal_mark && commas_are_all_decimal(text)) continue;
        Separator tried = try_separator(description, text, marks[i].byte, marks[i].flag);
        if (count && tried.score > found[0].score) count = 0;
        if (tried.score && (count == 0 || tried.score == found[0].score)) found[count++] = tried;
    }
    rank_equals(found, count, description->options);
    return count;
}

/* A time holds a blank, so a file of them is one column unless the flags ask for more. */
static size_t settle_on_blanks(Description *description, Text text, Separator *found) {
    found[0] = try_separator(description, text, SEPARATOR_BLANKS, "-d blank");
    if (found[0].width < 2) return 1;
    Separator whole = try_separator(description, text, '\t', "-d tab");
    ColumnType type = column_type(whole.rows, 0, description->options);
    if (whole.width > 1 || (prevailing_kind(&type) != KIND_DATE && prevailing_kind(&type) != KIND_CLOCK))
        return 1;
    found[1] = found[0];
    found[1].is_fallback = true;
    found[0] = whole;
    return 2;
}

static bool stands_beside_blank(Text text, char mark) {
    return text_find(text, (Text){(const char[]){mark, ' '}, 2}) ||
           text_find(text, (Text){(const char[]){' ', mark}, 2});
}

/* Blanks against the one mark that fits. */
static size_t weigh_blanks(Description *description, Text text, Separator *found) {
    const ReadOptions *options = description->options;
    char mark = found[0].dialect.separator;
    bool may_be_decimal = mark == ',' && !options->decimal_mark && commas_are_all_decimal(text);
    if (mark == '\t' || (!may_be_decimal && !text_holds(text, ' '))) return 1;
    found[1] =
        try_separator(description, text, SEPARATOR_BLANKS, may_be_decimal ? "--decimal ," : "-d blank");
    if (may_be_decimal && found[1].width == 1) return found[0].rows.items[0].width == 1 ? 2 : 1;
    if (found[1].score < found[0].score) return 1;
    bool pairs_quotes = breaks_quotes(&found[0]) && !breaks_quotes(&found[1]);
    if (!pairs_quotes && found[1].score == found[0].score && stands_beside_blank(text, mark)) return 1;
    bool is_better = pairs_quotes || buries(&found[0], &found[1],
                                            found[1].score > found[0].score ? IN_PART : WHOLLY, options);
    if (!pairs_quotes && buries(&found[1], &found[0], IN_PART, options))
        return is_better && found[1].score == found[0].score ? 2 : 1;
    if (is_better) found[0] = found[1];
    return may_be_decimal && !is_better ? 2 : 1;
}

size_t find_separators(Description *description, Text text, Separator found[SEPARATOR_LIMIT]) {
    if (description->options->separator) {
        found[0] = try_separator(description, text, description->options->separator, NULL);
        return 1;
    }
    size_t count = find_best_marks(description, text, found);
    if (count == 0) return settle_on_blanks(description, text, found);
    return count == 1 ? weigh_blanks(description, text, found) : count;
}
