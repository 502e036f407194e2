#include "mrtool/plan/key_partitioner.h"

#include "mrtool/input/lines.h"
#include "mrtool/input/stream.h"
#include "mrtool/output/atomic_file.h"

static int compare_rules(const void *left, const void *right) {
    return text_compare(((const PrefixRule *)left)->prefix, ((const PrefixRule *)right)->prefix);
}

static bool add_rule(KeyRules *keys, Text line) {
    size_t divide = line.length;
    while (divide && !is_blank(line.bytes[divide - 1])) divide--;
    uint64_t part;
    if (divide == 0 || !text_to_count(text_after(line, divide), PART_LIMIT - 1, &part)) return false;
    Text typed = text_trimmed((Text){line.bytes, divide});
    char *prefix = arena_allocate(&keys->arena, typed.length);
    for (size_t i = 0; i < typed.length; i++)
        prefix[i] = (char)(typed.bytes[i] == '\t' ? '\0' : typed.bytes[i]);
    ARRAY_PUSH(keys->rules, (PrefixRule){{prefix, typed.length}, part});
    keys->longest_prefix = larger(keys->longest_prefix, typed.length);
    return true;
}

static size_t sort_rules(KeyRules *keys, const char *name) {
    PrefixRule *rules = keys->rules.items;
    size_t needed = 1;
    if (rules) qsort(rules, keys->rules.count, sizeof *rules, compare_rules);
    for (size_t i = 0; rules && i < keys->rules.count; i++) {
        if (i && text_equal(rules[i].prefix, rules[i - 1].prefix) && rules[i].part != rules[i - 1].part) {
            fail(STATUS_USAGE, "%s: the prefix \"%s\" is given two parts (keep one of its lines)",
                 shown_name(name).string, shown(rules[i].prefix).string);
        }
        needed = larger(needed, rules[i].part + 1);
    }
    return needed;
}

static size_t use_rules(KeyRules *keys, Buffer *text, const char *name) {
    buffer_append_byte(text, '\n');
    Text rest = buffer_text(text);
    for (size_t number = 1, length; (length = first_line_length(rest));
         number++, rest = text_after(rest, length)) {
        Text line = line_content((Text){rest.bytes, length});
        if (line.length == 0 || add_rule(keys, line)) continue;
        fail(STATUS_USAGE,
             "%s:%zu: \"%s\" is not a prefix, a blank and a part from 0 (the limit is 10,000 parts)",
             shown_name(name).string, number, shown(line).string);
    }
    buffer_free(text);
    return sort_rules(keys, name);
}

size_t key_rules_read(KeyRules *keys, const char *path) {
    Stream stream;
    Error fault = {0};
    Buffer text = {0};
    stream_open(&stream, path, &fault);
    while (!stream.has_ended && text.length <= RECORD_LIMIT) stream_read(&stream, &text, 64 * KIBIBYTE);
    if (stream.has_ended) stream_close(&stream);
    if (fault.status) fail(fault.status, "%s: %s", shown_name(path).string, fault.message);
    if (!stream.has_ended)
        fail(STATUS_USAGE, "%s: a list of prefixes may not pass 64 MiB", shown_name(path).string);
    return use_rules(keys, &text, path);
}

size_t key_rules_use_carriers(KeyRules *keys) {
    Buffer text = {0};
    buffer_append(&text, TEXT("134 1\n135 1\n136 1\n137 1\n138 1\n139 1\n150 2\n159 2\n182 3\n183 3"));
    return use_rules(keys, &text, "--by-carrier");
}

/* Hadoop's Text.hashCode(), over Java's signed bytes, and then its HashPartitioner. */
static size_t place_by_hash(Text key, size_t part_count) {
    uint32_t hash = 1;
    for (size_t i = 0; i < key.length; i++) {
        uint32_t byte = key.bytes[i] ? (unsigned char)key.bytes[i] : '\t';
        hash = 31 * hash + byte - 2 * (byte & 0x80);
    }
    return (hash & INT32_MAX) % (uint32_t)part_count;
}

size_t key_rules_place(const void *context, Text key) {
    const KeyRules *keys = context;
    if (keys->hashed_parts) return place_by_hash(key, keys->hashed_parts);
    for (size_t length = smaller(key.length, keys->longest_prefix); length > 0; length--) {
        PrefixRule wanted = {.prefix = {key.bytes, length}};
        const PrefixRule *rule =
            bsearch(&wanted, keys->rules.items, keys->rules.count, sizeof wanted, compare_rules);
        if (rule) return rule->part;
    }
    return 0;
}

void key_rules_free(KeyRules *keys) {
    ARRAY_FREE(keys->rules);
    arena_free(&keys->arena);
}
