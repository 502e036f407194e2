#include "mrtool/engine/key_table.h"

#include "mrtool/base/machine.h"
#include "mrtool/base/vector.h"
#include "mrtool/input/format.h"

enum {
    SHORT_KEY_LIMIT = sizeof(KeyImage) - 1,
    CHUNK_BITS = 8,
    FIRST_SLOT_BITS = 10,
    LOOKAHEAD = 16,
    GUESSED_SLOTS = 4,
    SPARSE_SLOT_BITS = 16, /* a table up to this size is kept sparse */
    CACHED_KEYS = 1 << 11, /* so many need no prefetching */
};

void key_table_start(KeyTable *table, size_t state_size) {
    *table = (KeyTable){.entry_size = rounded_up(sizeof(KeyImage) + state_size, CACHE_LINE / 2),
                        .slot_bits = FIRST_SLOT_BITS};
    uint64_t seed = machine_seed();
    for (size_t i = 0; i < COUNT_OF(table->seeds); i++)
        table->seeds[i] = mix_words(seed + i, 0x9e3779b97f4a7c15U) | (uint64_t)1 << 63;
}

void key_table_drop_slots(KeyTable *table) {
    free(table->slots);
    table->slots = NULL;
}

void key_table_clear(KeyTable *table) {
    if (table->slots) memset(table->slots, 0, sizeof(KeySlot) << table->slot_bits);
    table->count = table->chunks.count = 0;
    arena_reset(&table->arena);
}

void key_table_free(KeyTable *table) {
    free(table->slots);
    ARRAY_FREE(table->chunks);
    arena_free(&table->arena);
}

HOT_INLINE char *entry_at(const KeyTable *table, size_t index) {
    return table->chunks.items[index >> CHUNK_BITS] + (index & ((1 << CHUNK_BITS) - 1)) * table->entry_size;
}

char *key_table_state(const KeyTable *table, size_t index) {
    return entry_at(table, index) + sizeof(KeyImage);
}

HOT_INLINE uint32_t make_image(const uint64_t seeds[3], Text key, KeyImage *image) {
    if (UNLIKELY(key.length > SHORT_KEY_LIMIT)) {
        *image = (KeyImage){{(uintptr_t)key.bytes, key.length, (uint64_t)LONG_KEY_MARK << 56}};
        return (uint32_t)text_hash(key, seeds[0]);
    }
    const char *flags = leading_flags(key.length);
    *image =
        (KeyImage){{load_word(key.bytes) & load_word(flags), load_word(key.bytes + 8) & load_word(flags + 8),
                    (load_word(key.bytes + 16) & load_word(flags + 16)) | key.length << 56}};
    return (uint32_t)(mix_words(mix_words(image->words[0] ^ seeds[0], image->words[1] ^ seeds[1]) ^
                                    image->words[2],
                                seeds[2]) >>
                      16);
}

HOT_INLINE bool is_same_key(const KeyImage *held, const KeyImage *wanted) {
    uint64_t differences = (held->words[1] ^ wanted->words[1]) | (held->words[2] ^ wanted->words[2]);
    if (UNLIKELY(image_is_long(wanted)))
        return differences == 0 && text_equal(image_long_key(held), image_long_key(wanted));
    return (differences | (held->words[0] ^ wanted->words[0])) == 0;
}

static KeySlot *new_slots(unsigned bits) {
    return allocate_zeroed(((size_t)1 << bits) + GUESSED_SLOTS, sizeof(KeySlot));
}

static void double_slots(KeyTable *table) {
    const KeySlot *old = table->slots, *old_end = old + ((size_t)1 << table->slot_bits);
    size_t mask = ((size_t)1 << ++table->slot_bits) - 1;
    KeySlot *slots = new_slots(table->slot_bits);
    for (; old < old_end; old++) {
        if (!old->number) continue;
        size_t at = old->hash >> (32 - table->slot_bits);
        while (slots[at].number) at = (at + 1) & mask;
        slots[at] = *old;
    }
    free(table->slots);
    table->slots = slots;
}

static bool is_crowded(const KeyTable *table, size_t coming) {
    return (table->count + coming) * 8 > (size_t)5 << table->slot_bits;
}

size_t key_table_size(const KeyTable *table, size_t coming) {
    size_t slots = table->slots ? sizeof(KeySlot) << table->slot_bits : 0;
    return arena_used(&table->arena) + (is_crowded(table, coming) ? 3 * slots : slots);
}

/* A collision costs a mispredicted branch, which in a cached table is most of a lookup's time. */
static void make_room(KeyTable *table, size_t coming) {
    if (!table->slots) table->slots = new_slots(table->slot_bits);
    while (table->slot_bits < SPARSE_SLOT_BITS && table->count * 32 > (size_t)1 << table->slot_bits)
        double_slots(table);
    while (is_crowded(table, coming)) double_slots(table);
}

static void add_chunk(KeyTable *table) {
    char *chunk = arena_allocate_zeroed(&table->arena, 1, (table->entry_size << CHUNK_BITS) + CACHE_LINE);
    ARRAY_PUSH(table->chunks, chunk + (0 - (uintptr_t)chunk) % CACHE_LINE);
}

HOT_INLINE char *add_entry(KeyTable *table, const KeyImage *image) {
    if (UNLIKELY(table->count >> CHUNK_BITS == table->chunks.count)) add_chunk(table);
    KeyImage *entry = (KeyImage *)(void *)entry_at(table, table->count++);
    *entry = *image;
    if (image_is_long(image))
        entry->words[0] = (uintptr_t)arena_copy(&table->arena, image_long_key(image)).bytes;
    return (char *)entry;
}

HOT_INLINE char *find_state(KeyTable *table, const KeyImage *image, uint32_t hash) {
    for (size_t at = hash >> (32 - table->slot_bits);;
         at = (at + 1) & (((size_t)1 << table->slot_bits) - 1)) {
        KeySlot slot = table->slots[at];
        if (LIKELY(slot.hash == hash && slot.number)) {
            char *entry = entry_at(table, slot.number - 1);
            if (LIKELY(is_same_key((const KeyImage *)(void *)entry, image))) return entry + sizeof *image;
        } else if (!slot.number) {
            table->slots[at] = (KeySlot){hash, (uint32_t)table->count + 1};
            return add_entry(table, image) + sizeof *image;
        }
    }
}

/* The slots have arrived by now. Nearly every key is in one of its first few, and choosing among them takes
 * no branch. The guess is some other entry if the key is new or lies further on. */
HOT_INLINE char *guess_entry(const KeyTable *table, uint32_t hash) {
    const KeySlot *slots = &table->slots[hash >> (32 - table->slot_bits)];
    uint32_t number = 1;
    for (size_t i = 0; i < GUESSED_SLOTS; i++)
        number = (uint32_t)larger(number, slots[i].number & (0 - (uint32_t)(slots[i].hash == hash)));
    char *entry = entry_at(table, number - 1);
    PREFETCH(entry);
    PREFETCH(entry + table->entry_size - 1);
    return entry;
}

/* Each step runs some keys ahead of the next, so that the slot, its entry and a long key arrive meanwhile. */
HOT_INLINE void find_ahead(KeyTable *table, const Text *keys, size_t count, char **states,
                           bool only_guesses) {
    const uint64_t seeds[3] = {table->seeds[0], table->seeds[1], table->seeds[2]};
    KeyImage images[BATCH_ROWS];
    uint32_t hashes[BATCH_ROWS] = {0};
    for (size_t ahead = 0; ahead < count + 3 * (size_t)LOOKAHEAD; ahead++) {
        size_t second = ahead - LOOKAHEAD, third = second - LOOKAHEAD, behind = third - LOOKAHEAD;
        if (ahead < count) {
            hashes[ahead] = make_image(seeds, keys[ahead], &images[ahead]);
            const KeySlot *slots = &table->slots[hashes[ahead] >> (32 - table->slot_bits)];
            PREFETCH(slots);
            PREFETCH(slots + GUESSED_SLOTS - 1);
        }
        if (second < count) states[second] = guess_entry(table, hashes[second]) + sizeof *images;
        if (third < count && image_is_long(&images[third])) prefetch_key(states[third]);
        if (behind >= count) continue;
        bool is_right = is_same_key(image_of_state(states[behind]), &images[behind]);
        char *choices[2] = {NULL, states[behind]};
        if (only_guesses)
            states[behind] = choices[is_right];
        else if (!is_right)
            states[behind] = find_state(table, &images[behind], hashes[behind]);
    }
}

HOT_FUNCTION void key_table_glance(KeyTable *table, const Text *keys, size_t count, char **states) {
    find_ahead(table, keys, count, states, true);
}

HOT_FUNCTION void key_table_find(KeyTable *table, const Text *keys, size_t count, char **states) {
    make_room(table, count);
    const uint64_t seeds[3] = {table->seeds[0], table->seeds[1], table->seeds[2]};
    if (table->count > CACHED_KEYS) {
        find_ahead(table, keys, count, states, false);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        KeyImage image;
        uint32_t hash = make_image(seeds, keys[i], &image);
        states[i] = find_state(table, &image, hash);
    }
}
