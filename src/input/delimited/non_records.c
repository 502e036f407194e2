#include "mrtool/input/delimited/non_records.h"

/* Unicode's box drawing characters, U+2500 to U+257F, have three bytes. */
static bool starts_with_box_character(Text text) {
    return text.length >= 3 && text.bytes[0] == "─"[0] && (text.bytes[1] | 1) == "╭"[1];
}

static bool starts_with_upright(Text text) {
    return text_starts_with(text, TEXT("│")) || text_starts_with(text, TEXT("┃")) ||
           text_starts_with(text, TEXT("║")) || text_starts_with(text, TEXT("┆"));
}

SkipReason filler_reason(Text line, char separator) {
    if (line.length && !may_start_filler(line.bytes[0]) && line.bytes[0] != separator) return SKIP_NONE;
    size_t strokes = 0, run = 0, longest = 0;
    bool has_joints = false;
    for (line = line_content(line); line.length;) {
        char byte = line.bytes[0];
        bool is_box = starts_with_box_character(line),
             is_stroke = is_box ? !starts_with_upright(line) : byte == '-' || byte == '=';
        bool is_gap = byte == separator || is_blank(byte);
        if (!is_box && !is_stroke && !is_gap && byte != '+' && byte != '|' && byte != ':') return SKIP_NONE;
        has_joints |= !is_gap && !is_box;
        strokes += is_stroke;
        longest = larger(longest, run = is_stroke || byte == ':' ? run + 1 : 0);
        line = text_after(line, is_box ? 3 : 1);
    }
    if (strokes >= 2 && longest >= 3) return SKIP_FRAME;
    if (strokes >= 4 && longest >= 2 && separator != ',' && separator != ';') return SKIP_FRAME;
    return strokes || has_joints ? SKIP_NONE : SKIP_BLANK;
}

bool starts_with_mark(Text line, char mark) {
    line = line_content(line);
    return mark == '#' ? comment_mark_of(line) == '#' : line.length && line.bytes[0] == mark;
}

bool line_is_comment(const Syntax *syntax, Text line, bool fits) {
    for (const char *mark = syntax->comment_marks; *mark; mark++) {
        if (starts_with_mark(line, *mark)) return true;
    }
    return !fits && syntax->has_comments_off_width && comment_mark_of(line);
}

Text fields_named_by(Text line) {
    line = line_content(line);
    bool names_fields = text_take(&line, TEXT("#Fields:")) || text_take(&line, TEXT("#fields\t")) ||
                        text_take(&line, TEXT("#fields "));
    return names_fields ? text_trimmed(line) : (Text){0};
}

void find_frame(Syntax *syntax, Text sample, char separator) {
    enum { SEARCHED_LINES = 20 };
    Text line;
    for (size_t i = 0; i < SEARCHED_LINES && (line = take_line(&sample)).length; i++) {
        if (filler_reason(line, '|') != SKIP_FRAME) continue;
        syntax->has_rules = true;
        syntax->has_frame |=
            (!separator || separator == '|') &&
            (text_holds(line, '+') || text_holds(line, '|') || text_find(line, TEXT("┼")) ||
             text_find(line, TEXT("┐")) || text_find(line, TEXT("╮")) || text_find(line, TEXT("┓")));
    }
}

Text remove_frame(Text text, Arena *arena) {
    char *copy = memcpy(arena_allocate(arena, text.length + 1), text.bytes, text.length + 1),
         *end = copy + text.length;
    for (char *at = copy; (at = memchr(at, "│"[0], (size_t)(end - at))); at++) {
        if (starts_with_upright(text_between(at, end))) copy_bytes(at, " | ", 3);
    }
    for (Text rest = {copy, text.length}, line; (line = take_line(&rest)).length;) {
        line = line_content(line);
        if (line.length >= 2 && line.bytes[0] == '|' && text_end(line)[-1] == '|')
            copy[line.bytes - copy] = copy[text_end(line) - 1 - copy] = ' ';
    }
    return (Text){copy, text.length};
}

bool line_counts_rows(const Syntax *syntax, Text line) {
    line = line_content(line);
    if (!syntax->has_rules || text_holds(line, syntax->has_frame ? '|' : ',')) return false;
    bool is_bracketed = text_take(&line, TEXT("("));
    uint64_t ignored;
    return (is_bracketed || syntax->has_frame) &&
           text_to_count(text_split(&line, ' '), UINT64_MAX, &ignored) &&
           (text_take(&line, TEXT("rows")) || text_take(&line, TEXT("row"))) &&
           (line.length == 0 || !is_letter(line.bytes[0]));
}
