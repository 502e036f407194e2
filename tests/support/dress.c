#include "dress.h"

#include <stdio.h>

typedef struct {
    Random *random;
    DressedTable *table;
    char separator, mark, comment;
    const char *line_end;
    bool is_quoted, is_padded, has_frame, has_labels, has_thousands;
    size_t date_style, sign_style, key_style;
} Dress;

static bool chance(const Dress *dress, size_t one_in) { return random_below(dress->random, one_in) == 0; }

static void add_line(Dress *dress, const char *text) {
    buffer_print(&dress->table->text, "%s%s", text, dress->line_end);
    dress->table->counts.lines++;
}

static void add_comment(Dress *dress) {
    static const char *const comments[] = {"", " Source: the survey of 2019, page 3", " units; see below",
                                           "2024-01-01,5,x,y,z"};
    buffer_append_byte(&dress->table->text, dress->comment);
    add_line(dress, RANDOM_ITEM(dress->random, comments));
    dress->table->counts.skipped[SKIP_COMMENT]++;
}

/* The fields are the key, the date and the value, and go to their positions. */
static void add_fields(Dress *dress, const char *label, const char *const fields[3]) {
    Buffer *out = &dress->table->text;
    if (dress->has_frame) buffer_print(out, "| ");
    if (label) buffer_print(out, "\"%s\"%c", label, dress->separator);
    for (int position = 1; position <= 3; position++) {
        size_t role = 0;
        while (role < 2 && dress->table->positions[role] - dress->has_labels != position) role++;
        const char *quote = dress->is_quoted || strchr(fields[role], dress->separator) ? "\"" : "";
        buffer_print(out, "%s%s%s%s", quote, fields[role], quote, dress->is_padded ? " " : "");
        if (position < 3) buffer_print(out, "%c%s", dress->separator, dress->is_padded ? " " : "");
    }
    add_line(dress, dress->has_frame ? "|" : "");
}

static void type_date(const Dress *dress, char out[32], unsigned month, unsigned day) {
    static const char *const months[] = {"Jan", "Feb", "Mar"};
    switch (dress->date_style) {
    case 0: snprintf(out, 32, "%u.%u.2024", day, month); break;
    case 1: snprintf(out, 32, "%02u/%02u/2024", month, day); break;
    case 2: snprintf(out, 32, "%02u/%02u/24", day, month); break;
    case 3: snprintf(out, 32, "%s %u, 2024", months[month - 1], day); break;
    case 4: snprintf(out, 32, "2024/%u/%u", month, day); break;
    default: snprintf(out, 32, "2024-%02u-%02u", month, day);
    }
}

static void type_number(const Dress *dress, char out[48], bool is_negative, unsigned cents) {
    static const char *const signs[][2] = {{"-", ""}, {"(", ")"}, {"", "-"},
                                           {"−", ""}, {"-$", ""}, {"-", ""}};
    const char *const *sign = signs[dress->sign_style];
    char whole[24];
    if (dress->has_thousands && cents >= 100000)
        snprintf(whole, sizeof whole, "%u%c%03u", cents / 100000,
                 dress->sign_style ? ',' + '.' - dress->mark : '\'', cents / 100 % 1000);
    else
        snprintf(whole, sizeof whole, "%u", cents / 100);
    snprintf(out, 48, "%s%s%c%02u%s", is_negative ? sign[0] : "", whole, dress->mark, cents % 100,
             is_negative ? sign[1] : "");
}

static void add_record(Dress *dress, size_t number) {
    static const char *const keys[][3] = {{"AAPL", "IBM", "KO"}, {"New York", "Oslo", "San José"},
                                          {"a|b", "c|d", "e;f"}, {"101", "102", "007"},
                                          {"u1", "u2", "u3"},    {"Smith, J", "Lee, K", "Wu, L"}};
    const char *key = keys[dress->key_style][random_below(dress->random, 3)];
    unsigned month = 1 + (unsigned)random_below(dress->random, 3),
             day = 1 + (unsigned)random_below(dress->random, 28);
    unsigned cents = 1 + 10 * (unsigned)random_below(dress->random, 50000);
    bool is_negative = chance(dress, 3);
    char date[32], value[48], label[24];
    type_date(dress, date, month, day);
    type_number(dress, value, is_negative, cents);
    snprintf(label, sizeof label, "%zu", number + 1);
    add_fields(dress, dress->has_labels ? label : NULL, (const char *[]){key, date, value});
    buffer_print(&dress->table->rows, "%s 2024-%02u-%02u %s%u.%02u ", key, month, day, is_negative ? "-" : "",
                 cents / 100, cents % 100);
    dress->table->counts.records++;
}

static Dress choose_dress(DressedTable *table, Random *random) {
    static const int orders[][3] = {{1, 2, 3}, {1, 2, 3}, {2, 1, 3}, {3, 1, 2}, {2, 3, 1}};
    static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r"};
    Dress dress = {.random = random, .table = table, .separator = ",,;\t| "[random_below(random, 6)]};
    dress.mark = chance(&dress, 3) ? ',' : '.';
    dress.comment = (char)(chance(&dress, 3) ? "#%"[random_below(random, 2)] : '\0');
    dress.line_end = RANDOM_ITEM(random, line_ends);
    dress.is_quoted = chance(&dress, 4);
    dress.has_frame = dress.separator == '|' && chance(&dress, 2);
    dress.is_padded = dress.has_frame || chance(&dress, 5);
    dress.has_thousands = chance(&dress, 3);
    dress.date_style = random_below(random, 9);
    dress.sign_style = random_below(random, 6);
    dress.key_style = random_below(random, 6);
    const int *order = RANDOM_ITEM(random, orders);
    memcpy(table->positions, order, sizeof table->positions);
    return dress;
}

static void add_header(Dress *dress) {
    static const char *const names[][3] = {
        {"symbol", "date", "close"}, {"Ort", "Tag", "Wert"}, {"who", "as of", "52 Week High"}};
    dress->has_labels = !dress->has_frame && chance(dress, 8);
    for (size_t role = 0; role < 3; role++) dress->table->positions[role] += dress->has_labels;
    if (!dress->comment && chance(dress, 4)) add_line(dress, "Prices");
    add_fields(dress, NULL, RANDOM_ITEM(dress->random, names));
    if (!dress->has_labels && chance(dress, 8)) add_fields(dress, NULL, (const char *[]){"id", "UTC", "EUR"});
}

void dress_table(DressedTable *table, Random *random) {
    *table = (DressedTable){0};
    Dress dress = choose_dress(table, random);
    if (chance(&dress, 6)) buffer_append(&table->text, TEXT(BYTE_ORDER_MARK));
    for (size_t i = dress.comment ? 1 + random_below(random, 3) : 0; i > 0; i--) add_comment(&dress);
    if (dress.has_frame || !chance(&dress, 3)) add_header(&dress);
    if (dress.has_frame) add_line(&dress, "|---|:--|--:|");
    for (size_t i = 0, count = 1 + random_below(random, 40); i < count; i++) {
        add_record(&dress, i);
        if (chance(&dress, 20)) add_line(&dress, "");
        if (dress.comment && chance(&dress, 10)) add_comment(&dress);
    }
    table->has_total = table->counts.records > 1 && table->positions[0] == 1 && chance(&dress, 100);
    if (table->has_total) add_fields(&dress, NULL, (const char *[]){"Total", "2024-03-31", "5"});
    if (text_end(buffer_text(&table->text))[-1] == '\r') buffer_append_byte(&table->text, '\n');
}

void dressed_table_free(DressedTable *table) {
    buffer_free(&table->text);
    buffer_free(&table->rows);
}
