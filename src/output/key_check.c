#include "mrtool/output/key_check.h"

#include "mrtool/base/memory.h"
#include "mrtool/base/message.h"
#include "mrtool/output/escape.h"

#include <search.h>

bool key_needs_check(Text key) {
    for (size_t at = 0; at < key.length; at += 16) {
        Vector bytes = vector_load(key.bytes + at);
        unsigned found = vector_mask(vector_at_most(bytes - '\t', '\r' - '\t') | vector_equal(bytes, '\\'));
        if (found) return at + lowest_bit(found) < key.length;
    }
    return false;
}

static void forget_all(KeyCheck *check) {
    while (check->tree) {
        char *printed = *(char **)check->tree;
        tdelete(printed, &check->tree, compare_strings);
        free(printed);
    }
}

static const char *print_key(Buffer *out, Text key) {
    for (out->length = 0; key.bytes;) {
        escape_for_tsv(out, text_split(&key, '\0'));
        buffer_print(out, "%s", key.bytes ? "\t" : "");
    }
    return out->bytes;
}

static size_t length_before_control(Text key) {
    size_t length = 0;
    while (length < key.length && key.bytes[length] != '\t' && !is_line_end(key.bytes[length])) length++;
    return length;
}

void key_check_add(KeyCheck *check, Text key, bool is_sorted) {
    if (is_sorted && !text_starts_with(key, buffer_text(&check->prefix))) forget_all(check);
    size_t plain = length_before_control(key);
    /* In any other order the key with the backslash may come first. */
    bool is_kept = plain < key.length || !is_sorted;
    if (!is_kept && !check->tree) return;
    const char *printed = print_key(&check->printed, key);
    if (tfind(printed, &check->tree, compare_strings)) {
        fail(STATUS_FAILED,
             "two different keys would both be written \"%s\", since one holds a tab or a line end where the "
             "other has a backslash (--to csv and --to jsonl keep them apart)",
             shown(text_of(printed)).string);
    }
    if (!is_kept) return;
    if (!check->tree || plain < check->prefix.length) {
        check->prefix.length = 0;
        if (key.bytes) buffer_append(&check->prefix, (Text){key.bytes, plain});
    }
    size_t size = check->printed.length + 1;
    if (!tsearch(memcpy(allocate(size), printed, size), &check->tree, compare_strings)) fail_for_memory();
}

void key_check_free(KeyCheck *check) {
    forget_all(check);
    buffer_free(&check->prefix);
    buffer_free(&check->printed);
}
