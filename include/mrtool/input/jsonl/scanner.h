/* JsonScanner: checks that a line is one JSON object, and finds the members at some dotted paths in it. */
#ifndef MRTOOL_INPUT_JSONL_SCANNER_H
#define MRTOOL_INPUT_JSONL_SCANNER_H

#include "mrtool/input/hint.h"
#include "mrtool/input/line_records.h"

enum { JSON_DEPTH_LIMIT = 1000 };

typedef enum {
    JSON_WHOLE,
    JSON_NO_OBJECT,
    JSON_BROKEN,
    JSON_TRAILING_TEXT,
    JSON_TOO_DEEP,
    JSON_HOLDS_NUL
} JsonFault;

/* A path that is wanted, or leads to one that is. */
typedef struct {
    Text text;
    bool has_children;

    /* What the latest line had there. */
    uint64_t line;
    Text value; /* as typed */
    uint32_t depth;
    bool has_escapes;
} JsonPath;

/* The numbers of two paths that every scanner has. */
enum { PATH_UNWANTED, PATH_ROOT };

typedef struct {
    const char *start;
    uint32_t path;
    char closer;
} JsonLevel;

/* All zeros at first. */
typedef struct {
    ARRAY(JsonPath) paths;
    size_t learning_limit; /* up to so many paths, each new one that a line has is added */
    uint64_t line;
    Arena names, scratch;
    Hints hints; /* a name's context is its object's path, and its meaning its own */
    JsonLevel levels[JSON_DEPTH_LIMIT];
} JsonScanner;

/* Forgets all paths. This comes before any other call. */
void json_scanner_reset(JsonScanner *scanner);
void json_scanner_free(JsonScanner *scanner);

/* Returns the path's number. */
uint32_t json_want(JsonScanner *scanner, Text path);

/* The line must be padded, and have its end. The fault is a JsonFault. */
LineScan json_scan_line(JsonScanner *scanner, const char *at);

static inline bool json_has(const JsonScanner *scanner, uint32_t path) {
    return scanner->paths.items[path].line == scanner->line;
}

#endif
