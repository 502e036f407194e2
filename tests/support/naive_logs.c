#include "naive_logs.h"

#include "mrtool/input/access_log/scanner.h"
#include "mrtool/input/jsonl/strings.h"

#include <ctype.h>
#include <regex.h>

/* RFC 8259's grammar, a rule to a function. */
typedef struct {
    const char *at;
    Text top, dotted, nested; /* the values of v, of "a.v", and of v inside a */
    Arena arena;
} Json;

static bool take(Json *json, const char *word) {
    bool is_there = strncmp(json->at, word, strlen(word)) == 0;
    if (is_there) json->at += strlen(word);
    return is_there;
}

static bool take_mark(Json *json, const char *mark) {
    json->at += strspn(json->at, " \t");
    bool is_there = take(json, mark);
    json->at += strspn(json->at, " \t");
    return is_there;
}

static bool take_digits(Json *json) {
    size_t count = strspn(json->at, "0123456789");
    json->at += count;
    return count > 0;
}

static bool take_number(Json *json) {
    take(json, "-");
    if (!take(json, "0") && !take_digits(json)) return false;
    if (take(json, ".") && !take_digits(json)) return false;
    if (!take(json, "e") && !take(json, "E")) return true;
    if (!take(json, "+")) take(json, "-");
    return take_digits(json);
}

static bool take_string(Json *json) {
    if (!take(json, "\"")) return false;
    for (; !take(json, "\""); json->at++) {
        if ((unsigned char)*json->at < 0x20) return false;
        if (take(json, "\\u")) {
            if (strspn(json->at, "0123456789abcdefABCDEF") < 4) return false;
        } else if (take(json, "\\") && (!*json->at || !strchr("\"\\/bfnrt", *json->at))) {
            return false;
        }
    }
    return true;
}

typedef enum { IN_TOP, IN_A, IN_OTHER } Within;

/* NOLINTBEGIN(misc-no-recursion): the grammar is recursive, and the lines are short. */
static bool take_value(Json *json, Within within);

static bool take_member(Json *json, Within within) {
    const char *start = json->at;
    if (!take_string(json)) return false;
    Text name = json_decoded(text_between(start + 1, json->at - 1), &json->arena);
    bool is_a = within == IN_TOP && text_equal(name, TEXT("a"));
    if (is_a) json->nested = (Text){0};
    if (!take_mark(json, ":")) return false;
    start = json->at;
    if (!take_value(json, is_a ? IN_A : IN_OTHER)) return false;
    Text value = text_trimmed(text_between(start, json->at));
    if (within != IN_OTHER && text_equal(name, TEXT("v")))
        *(within == IN_A ? &json->nested : &json->top) = value;
    if (within == IN_TOP && text_equal(name, TEXT("a.v"))) json->dotted = value;
    return true;
}

static bool take_value(Json *json, Within within) {
    bool is_object = take_mark(json, "{");
    if (!is_object && !take_mark(json, "[")) {
        if (*json->at == '"') return take_string(json);
        return take(json, "true") || take(json, "false") || take(json, "null") || take_number(json);
    }
    if (take_mark(json, is_object ? "}" : "]")) return true;
    do {
        if (!(is_object ? take_member(json, within) : take_value(json, IN_OTHER))) return false;
    } while (take_mark(json, ","));
    return take_mark(json, is_object ? "}" : "]");
}
/* NOLINTEND(misc-no-recursion) */

static bool has_value(const JsonScanner *scanner, uint32_t path, Text value) {
    if (!json_has(scanner, path)) return !value.bytes;
    return scanner->paths.items[path].value.bytes == value.bytes &&
           scanner->paths.items[path].value.length == value.length;
}

bool json_scanner_agrees(JsonScanner *scanner, Text line) {
    uint32_t top = json_want(scanner, TEXT("v")), nested = json_want(scanner, TEXT("a.v"));
    Json json = {.at = line.bytes};
    take(&json, BYTE_ORDER_MARK);
    bool is_whole =
        json.at[strspn(json.at, " \t")] == '{' && take_value(&json, IN_TOP) && is_line_end(*json.at);
    arena_free(&json.arena);
    LineScan scan = json_scan_line(scanner, line.bytes);
    if (!is_whole) return scan.fault != JSON_WHOLE && scan.at < text_end(line);
    return scan.fault == JSON_WHOLE && scan.at == json.at && has_value(scanner, top, json.top) &&
           has_value(scanner, nested, json.dotted.bytes ? json.dotted : json.nested);
}

#define WORD "([^ \"[:cntrl:]]+)"
#define QUOTED "\"(([^\"\\]|\\\\.)*)\""

static bool matches(const char *pattern, const char *text, regmatch_t *groups, size_t count) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0) abort();
    bool is_match = regexec(&compiled, text, count, groups, 0) == 0;
    regfree(&compiled);
    return is_match;
}

static bool is_group(Text field, const char *text, regmatch_t group) {
    return text_equal(field, text_between(text + group.rm_so, text + group.rm_eo));
}

bool log_scanner_agrees(Text line) {
    static const char pattern[] =
        "^" WORD " " WORD " ([a-z-]+) \\[([^][\"\\]*)\\] " QUOTED " ([0-9]+|-) ([0-9]+|-)"
        "([ \t]+(" QUOTED "|" WORD "(" QUOTED WORD "?)*))*[ \t]*$";
    LogLine found;
    LineScan scan = log_scan_text(line, &found);
    if (!scan.fault) log_split_request(&found);
    if (scan.at >= text_end(line)) return false;
    if (text_holds(line, '\0') || text_holds(line, 0x7F) || text_starts_with(line, TEXT(BYTE_ORDER_MARK)))
        return true;
    char *text = strndup(line.bytes, line.length - 1);
    regmatch_t groups[9];
    bool agrees;
    if (matches(pattern, text, groups, COUNT_OF(groups))) {
        agrees = !scan.fault && is_group(found.request, text, groups[5]) &&
                 is_group(found.fields[LOG_STATUS], text, groups[7]) &&
                 (text[groups[8].rm_so] == '-' || is_group(found.fields[LOG_BYTES], text, groups[8]));
        for (size_t i = LOG_CLIENT; i <= LOG_TIME; i++)
            agrees = agrees && is_group(found.fields[i], text, groups[i + 1]);
    } else {
        agrees = scan.fault || !matches("^" WORD " " WORD " [a-z-]+ \\[[^][\"\\]*\\] \"", text, NULL, 0);
    }
    free(text);
    return agrees;
}
