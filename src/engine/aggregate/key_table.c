#include "mrtool/engine/aggregate/key_table.h"

#include "mrtool/base/vector.h"

enum {
    SHORT_KEY_LIMIT = sizeof(KeyImage) - 1,
    CHUNK_SIZE = 16 * 1024,
    FIRST_SLOT_BITS = 9,

    LOOKAHEAD = 32,
    GUESSED_SLOTS = 4,
    PREFETCHED_SIZE = 512, /* of an entry; the processor foresees the rest of a longer one */
    SPARSE_SLOT_BITS = 17, /* a table up to this size is kept sparse */
    CACHED_KEYS = 1 << 13, /* so many need no prefetching */
};

void key_table_start(KeyTable *table, size_t state_size, uint64_t seed) {
    *table = (KeyTable){.entry_size = rounded_up(sizeof(KeyImage) + state_size, CACHE_LINE / 2),
                        .slot_bits = FIRST_SLOT_BITS};
    table->chunk_bits = bit_width(CHUNK_SIZE / table->entry_size | 1) - 1;
    for (size_t i = 0; i < COUNT_OF(table->seeds); i++)
        table->seeds[i] = mix_words(seed + i, 0x9e3779b97f4a7c15U) | (uint64_t)1 << 63 | 1;
}

void key_table_drop_slots(KeyTable *table) {
    free(table->slots);
    table->slots = NULL;
    table->slot_bits = FIRST_SLOT_BITS;
}

void key_table_clear(KeyTable *table) {
    if (table->slots) memset(table->slots, 0, sizeof(KeySlot) << table->slot_bits);
    table->count = table->chunks.count = 0;
    arena_reset(&table->arena);
}

void key_table_free(KeyTable *table) {
    key_table_drop_slots(table);
    table->count = 0;
    ARRAY_FREE(table->chunks);
    arena_free(&table->arena);
}

HOT_INLINE KeyImage image_of(const uint64_t seeds[3], Text key) {
    if (UNLIKELY(key.length > SHORT_KEY_LIMIT))
        return (KeyImage){{(uintptr_t)key.bytes, key.length,
                           (uint64_t)LONG_KEY_MARK << 56 | (uint32_t)text_hash(key, seeds[0])}};
    const char *flags = leading_flags(key.length);
    return (KeyImage){{load_word(key.bytes) & load_word(flags),
                       load_word(key.bytes + 8) & load_word(flags + 8),
                       (load_word(key.bytes + 16) & load_word(flags + 16)) | key.length << 56}};
}

HOT_INLINE uint32_t hash_of(const uint64_t seeds[3], const KeyImage *image) {
    if (UNLIKELY(image_is_long(image))) return (uint32_t)image->words[2];
    uint64_t mixed = mix_words(image->words[0] ^ seeds[0], image->words[1] ^ seeds[1]) ^ image->words[2];
    return (uint32_t)(mixed * seeds[2] >> 32);
}

HOT_INLINE bool is_same_key(const KeyImage *held, const KeyImage *wanted) {
    uint64_t differences = (held->words[1] ^ wanted->words[1]) | (held->words[2] ^ wanted->words[2]);
    if (LIKELY((differences | (held->words[0] ^ wanted->words[0])) == 0)) return true;
    return differences == 0 && image_is_long(wanted) &&
           padded_texts_equal(image_long_key(held), image_long_key(wanted));
}

static KeySlot *new_slots(unsigned bits) {
    return allocate_zeroed(((size_t)1 << bits) + GUESSED_SLOTS, sizeof(KeySlot));
}

static void grow_slots(KeyTable *table, unsigned bits) {
    const KeySlot *old = table->slots, *old_end = old ? old + ((size_t)1 << table->slot_bits) : old;
    size_t mask = ((size_t)1 << bits) - 1;
    KeySlot *slots = new_slots(bits);
    for (; old < old_end; old++) {
        if (!old->number) continue;
        size_t at = old->hash >> (32 - bits);
        while (slots[at].number) at = (at + 1) & mask;
        slots[at] = *old;
    }
    free(table->slots);
    table->slots = slots;
    table->slot_bits = bits;
}

static bool is_crowded(const KeyTable *table, size_t coming, unsigned bits) {
    return (table->count + coming) * 8 > (size_t)5 << bits;
}

size_t key_table_size(const KeyTable *table, size_t coming) {
    size_t slots = table->slots ? sizeof(KeySlot) << table->slot_bits : 0;
    return arena_used(&table->arena) + (is_crowded(table, coming, table->slot_bits) ? 3 * slots : slots);
}

/* A collision costs a mispredicted branch, which in a table that stays cached is most of a lookup's time. */
static void make_room(KeyTable *table, size_t coming, bool stays_cached) {
    unsigned bits = table->slot_bits;
    while (is_crowded(table, coming, bits) ||
           (stays_cached && bits < SPARSE_SLOT_BITS && table->count * 32 > (size_t)1 << bits))
        bits++;
    if (!table->slots || bits > table->slot_bits) grow_slots(table, bits);
}

bool key_table_has_room(const KeyTable *table, size_t coming) {
    return !is_crowded(table, coming, table->slot_bits);
}

void key_table_make_room(KeyTable *table, size_t coming) { make_room(table, coming, false); }

static void add_chunk(KeyTable *table) {
    char *chunk =
        arena_allocate_zeroed(&table->arena, 1, (table->entry_size << table->chunk_bits) + CACHE_LINE);
    ARRAY_PUSH(table->chunks, chunk + (0 - (uintptr_t)chunk) % CACHE_LINE);
}

HOT_INLINE char *add_entry(KeyTable *table, const KeyImage *image) {
    if (UNLIKELY(table->count >> table->chunk_bits == table->chunks.count)) add_chunk(table);
    char *state = key_table_state(table, table->count++);
    KeyImage *entry = (KeyImage *)(void *)state - 1;
    *entry = *image;
    if (LIKELY(!image_is_long(image))) return state;
    Text key = image_long_key(image);
    char *copy = arena_allocate(&table->arena, key.length);
    copy_padded(copy, key);
    entry->words[0] = (uintptr_t)copy;
    return state;
}

HOT_INLINE char *find_state(KeyTable *table, const KeyImage *image, uint32_t hash) {
    for (size_t at = hash >> (32 - table->slot_bits);;
         at = (at + 1) & (((size_t)1 << table->slot_bits) - 1)) {
        KeySlot slot = table->slots[at];
        if (LIKELY(slot.hash == hash && slot.number)) {
            char *state = key_table_state(table, slot.number - 1);
            if (LIKELY(is_same_key(image_of_state(state), image))) return state;
        } else if (!slot.number) {
            table->slots[at] = (KeySlot){hash, (uint32_t)table->count + 1};
            return add_entry(table, image);
        }
    }
}

/* The slots have arrived by now. Nearly every key is in one of its first few, and choosing among them takes
 * no branch. The guess is some other entry if the key is new or lies further on. */
HOT_INLINE char *guess_state(const KeyTable *table, uint32_t hash) {
    const KeySlot *slots = &table->slots[hash >> (32 - table->slot_bits)];
    uint32_t number = 1;
    for (size_t i = 0; i < GUESSED_SLOTS; i++)
        number = (uint32_t)larger(number, slots[i].number & (0 - (uint32_t)(slots[i].hash == hash)));
    char *state = key_table_state(table, number - 1);
    const char *entry = (const char *)image_of_state(state);
    prefetch(entry);
    for (size_t at = CACHE_LINE;
         at < smaller(table->entry_size + table->entry_size % CACHE_LINE, PREFETCHED_SIZE); at += CACHE_LINE)
        prefetch(entry + at);
    return state;
}

/* Each step runs some keys ahead of the next, so that the slot, its entry and a long key arrive meanwhile. */
HOT_INLINE void find_ahead(KeyTable *table, const KeyImage *images, const uint32_t *hashes, size_t count,
                           char **states) {
    for (size_t ahead = 0; ahead < count + 3 * (size_t)LOOKAHEAD; ahead++) {
        size_t second = ahead - LOOKAHEAD, third = second - LOOKAHEAD, behind = third - LOOKAHEAD;
        if (ahead < count) {
            const KeySlot *slots = &table->slots[hashes[ahead] >> (32 - table->slot_bits)];
            prefetch(slots);
            prefetch(slots + GUESSED_SLOTS - 1);
        }
        if (second < count) states[second] = guess_state(table, hashes[second]);
        if (third < count && image_is_long(&images[third])) prefetch_key(states[third]);
        if (behind < count && !is_same_key(image_of_state(states[behind]), &images[behind]))
            states[behind] = find_state(table, &images[behind], hashes[behind]);
    }
}

/* A sparse table has nearly every key in its first slot. Short loops let the processor overlap more keys. */
HOT_INLINE void find_cached(KeyTable *table, const KeyImage *images, const uint32_t *hashes, size_t count,
                            char **states) {
    const KeyTable unaliased = *table;
    for (size_t i = 0; i < count; i++) {
        size_t number = unaliased.slots[hashes[i] >> (32 - unaliased.slot_bits)].number;
        states[i] = key_table_state(&unaliased, number - (number > 0));
    }
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY(!is_same_key(image_of_state(states[i]), &images[i])))
            states[i] = find_state(table, &images[i], hashes[i]);
    }
}

HOT_INLINE void find_images(KeyTable *table, const KeyImage *images, const uint32_t *hashes, size_t count,
                            char **states) {
    if (table->count == 0 && count) find_state(table, images, hashes[0]); /* so that there is one to guess */
    if (table->count <= CACHED_KEYS)
        find_cached(table, images, hashes, count, states);
    else
        find_ahead(table, images, hashes, count, states);
}

/* In a file that is sorted by key, or holds one series, most batches have one key. */
HOT_INLINE bool are_all_equal(const Text *keys, size_t count) {
    size_t left = count;
    while (left > 1 && padded_texts_equal(keys[left - 1], keys[0])) left--;
    return left == 1;
}

HOT_FUNCTION void key_table_find(KeyTable *table, const Text *keys, size_t count, char **states) {
    make_room(table, count, true);
    const uint64_t seeds[3] = {table->seeds[0], table->seeds[1], table->seeds[2]};
    size_t different = are_all_equal(keys, count) ? 1 : count;
    KeyImage images[KEYS_AT_ONCE];
    uint32_t hashes[KEYS_AT_ONCE];
    for (size_t i = 0; i < different; i++) {
        images[i] = image_of(seeds, keys[i]);
        hashes[i] = hash_of(seeds, &images[i]);
    }
    find_images(table, images, hashes, different, states);
    for (size_t i = different; i < count; i++) states[i] = states[0];
}

HOT_FUNCTION void key_table_append(KeyTable *table, const Text *keys, size_t count, char **states) {
    for (size_t i = 0; i < count; i++) {
        KeyImage image = image_of(table->seeds, keys[i]);
        states[i] = add_entry(table, &image);
    }
}

HOT_FUNCTION void key_table_list(const KeyTable *table, size_t first, size_t count, char **states,
                                 uint32_t *hashes) {
    const uint64_t seeds[3] = {table->seeds[0], table->seeds[1], table->seeds[2]};
    for (size_t i = 0; i < count; i++) {
        states[i] = key_table_state(table, first + i);
        hashes[i] = hash_of(seeds, image_of_state(states[i]));
    }
}

HOT_FUNCTION void key_table_find_listed(KeyTable *table, char *const *listed, const uint32_t *hashes,
                                        size_t count, char **states) {
    KeyImage images[KEYS_AT_ONCE];
    make_room(table, count, false);
    for (size_t i = 0; i < count; i++) images[i] = *image_of_state(listed[i]);
    find_images(table, images, hashes, count, states);
}
