#include "mrtool/input/jsonl/scanner.h"

#include "mrtool/input/jsonl/strings.h"

void json_scanner_reset(JsonScanner *scanner) {
    scanner->paths.count = 0;
    ARRAY_PUSH(scanner->paths, (JsonPath){0});
    ARRAY_PUSH(scanner->paths, (JsonPath){.has_children = true});
    arena_reset(&scanner->names);
    hints_clear(&scanner->hints);
}

void json_scanner_free(JsonScanner *scanner) {
    ARRAY_FREE(scanner->paths);
    arena_free(&scanner->names);
    arena_free(&scanner->scratch);
}

static uint32_t find_path(const JsonScanner *scanner, Text text) {
    for (uint32_t i = PATH_ROOT + 1; i < scanner->paths.count; i++) {
        if (text_equal(scanner->paths.items[i].text, text)) return i;
    }
    return PATH_UNWANTED;
}

static uint32_t add_path(JsonScanner *scanner, Text text, bool has_children) {
    uint32_t path = find_path(scanner, text);
    if (!path) ARRAY_PUSH(scanner->paths, (JsonPath){.text = arena_copy(&scanner->names, text)});
    if (!path) path = (uint32_t)scanner->paths.count - 1;
    scanner->paths.items[path].has_children |= has_children;
    return path;
}

uint32_t json_want(JsonScanner *scanner, Text path) {
    for (size_t i = 0; i < path.length; i++) {
        if (path.bytes[i] == '.') add_path(scanner, (Text){path.bytes, i}, true);
    }
    return add_path(scanner, path, false);
}

static uint32_t find_child(JsonScanner *scanner, uint32_t parent, Text name, bool has_escapes) {
    enum { LONGEST_LEARNED = 1024 };
    arena_reset(&scanner->scratch);
    if (has_escapes) name = json_decoded(name, &scanner->scratch);
    if (parent != PATH_ROOT) {
        Text start = scanner->paths.items[parent].text;
        char *joined = arena_allocate(&scanner->scratch, start.length + 1 + name.length);
        *copy_bytes(joined, start.bytes, start.length) = '.';
        name = text_between(joined, copy_bytes(joined + start.length + 1, name.bytes, name.length));
    }
    bool learns = scanner->paths.count < scanner->learning_limit && name.length <= LONGEST_LEARNED;
    return learns ? add_path(scanner, name, true) : find_path(scanner, name);
}

HOT_INLINE const char *skip_blanks(const char *at) {
    while (UNLIKELY((unsigned char)*at <= ' ') && is_blank(*at)) at++;
    return at;
}

typedef struct {
    NameHint *hint;
    const char *end; /* after the colon; NULL if it is no name */
} Name;

static Name scan_name(JsonScanner *scanner, const char *at, uint32_t parent, size_t set) {
    bool has_escapes = false;
    const char *close = *at == '"' ? json_find_string_end(at + 1, &has_escapes) : at;
    const char *colon = *close == '"' ? skip_blanks(close + 1) : NULL;
    if (!colon || *colon != ':') return (Name){0};
    NameHint *hint = hints_add(&scanner->hints, set, text_between(at, colon + 1), parent, true);
    if (scanner->paths.items[parent].has_children)
        hint->meaning[0] = find_child(scanner, parent, text_between(at + 1, close), has_escapes);
    return (Name){hint, colon + 1};
}

/* These return the value's end, or NULL. */

HOT_INLINE const char *scan_number(const char *at) {
    at += *at == '-';
    /* One look mostly shows both the point and the end. */
    unsigned others = 0xFFFF ^ vector_mask(vector_is_digit(vector_load(at))), later = others & (others - 1);
    const char *end = LIKELY(others) ? at + lowest_bit(others) : skip_digits(at);
    if (UNLIKELY(end == at || (*at == '0') & (end > at + 1))) return NULL;
    if (*end == '.') {
        if (UNLIKELY(!is_digit(end[1]))) return NULL;
        end = LIKELY(later) ? at + lowest_bit(later) : skip_digits(end + 1);
    }
    if (LIKELY((*end | 0x20) != 'e')) return end;
    at = end + 1 + (end[1] == '+' || end[1] == '-');
    end = skip_digits(at);
    return end > at ? end : NULL;
}

HOT_INLINE const char *scan_scalar(const char *at, bool *has_escapes) {
    if (*at == '"') {
        at = json_find_string_end(at + 1, has_escapes);
        return LIKELY(*at == '"') ? at + 1 : NULL;
    }
    if (*at < 'a') return scan_number(at);
    if (memcmp(at, "true", 4) == 0 || memcmp(at, "null", 4) == 0) return at + 4;
    return memcmp(at, "false", 5) == 0 ? at + 5 : NULL;
}

/* A member replaces an earlier one of its name, with all that lay inside that. */
static void forget_inside(JsonScanner *scanner, const JsonPath *outer) {
    for (JsonPath *path = scanner->paths.items; path < ARRAY_END(scanner->paths); path++) {
        if (path->line == scanner->line && path->value.bytes > outer->value.bytes &&
            path->value.bytes < text_end(outer->value))
            path->line = 0;
    }
}

/* A member whose own name has the dots comes before one that is nested. */
HOT_INLINE void note_value(JsonScanner *scanner, uint32_t number, Text value, uint32_t depth,
                           bool has_escapes) {
    JsonPath *path = &scanner->paths.items[number];
    if (UNLIKELY(path->line == scanner->line)) {
        if (path->depth < depth) return;
        if (path->depth == depth) forget_inside(scanner, path);
    }
    path->line = scanner->line;
    path->value = value;
    path->depth = depth;
    path->has_escapes = has_escapes;
}

/* The scanner's place in a line. */
typedef struct {
    const char *at;
    JsonLevel *level; /* the innermost object or array that is open */
    uint32_t path;    /* of the value that comes next */
    NameHint *hint;   /* of the latest name */
    size_t next_set;
} Place;

HOT_INLINE uint32_t depth_of(const JsonScanner *scanner, const Place *place) {
    return (uint32_t)(place->level - scanner->levels) + 1;
}

/* Moves over a member's name, if the level has names. */
HOT_INLINE bool reach_value(JsonScanner *scanner, Place *place) {
    place->path = PATH_UNWANTED;
    if (place->level->closer == ']') return true;
    NameHint *hint = hints_find(&scanner->hints, place->next_set, place->at, place->level->path);
    Name name = LIKELY(hint) ? (Name){hint, place->at + hint->length}
                             : scan_name(scanner, place->at, place->level->path, place->next_set);
    if (UNLIKELY(!name.end)) return false;
    place->at = skip_blanks(name.end);
    place->hint = name.hint;
    place->path = name.hint->meaning[0];
    place->next_set = name.hint->next_set;
    return true;
}

/* Moves over what closes after a value, and the comma. False at the object's end, or at a fault. */
HOT_INLINE bool reach_next(JsonScanner *scanner, Place *place, JsonFault *fault) {
    for (; *(place->at = skip_blanks(place->at)) != ','; place->level--) {
        const JsonLevel *level = place->level;
        if (UNLIKELY(*place->at != level->closer)) return false;
        place->at++;
        if (level == scanner->levels) {
            place->at = skip_blanks(place->at);
            *fault = is_line_end(*place->at) ? JSON_WHOLE : JSON_TRAILING_TEXT;
            return false;
        }
        if (level->path)
            note_value(scanner, level->path, text_between(level->start, place->at),
                       depth_of(scanner, place) - 1, false);
    }
    place->at = skip_blanks(place->at + 1);
    return true;
}

/* Returns whether there is anything inside. */
HOT_INLINE bool open_level(Place *place, JsonLevel *level) {
    *level = (JsonLevel){place->at, place->path, *place->at == '{' ? '}' : ']'};
    place->level = level;
    place->at = skip_blanks(place->at + 1);
    return *place->at != level->closer;
}

HOT_FUNCTION LineScan json_scan_line(JsonScanner *scanner, const char *at) {
    Place place = {.at = skip_blanks(after_byte_order_mark(at)), .path = PATH_ROOT};
    JsonFault fault = JSON_BROKEN;
    scanner->line++;
    if (UNLIKELY(*place.at != '{')) return (LineScan){at, JSON_NO_OBJECT};
    bool is_open = open_level(&place, scanner->levels);
    while ((is_open || reach_next(scanner, &place, &fault)) && reach_value(scanner, &place)) {
        if ((*place.at | 0x20) == '{') {
            if (depth_of(scanner, &place) == JSON_DEPTH_LIMIT) return (LineScan){at, JSON_TOO_DEEP};
            is_open = open_level(&place, place.level + 1);
            continue;
        }
        bool has_escapes = is_open = false;
        const char *end = scan_scalar(place.at, &has_escapes);
        if (UNLIKELY(!end)) break;
        end = hint_value_end(place.hint, place.at, end);
        if (place.path)
            note_value(scanner, place.path, text_between(place.at, end), depth_of(scanner, &place),
                       has_escapes);
        place.at = end;
    }
    return (LineScan){place.at, fault};
}
