/* KeyTable: the hash map from a key to its state, with open addressing. One thread at a time may use it.
 *
 * An entry is the key's image followed by the state, and never moves. Slots hold a hash and an entry's
 * number, and are placed by the hash's top bits, so that doubling the table walks both arrays in order. */
#ifndef MRTOOL_ENGINE_AGGREGATE_KEY_TABLE_H
#define MRTOOL_ENGINE_AGGREGATE_KEY_TABLE_H

#include "mrtool/base/arena.h"
#include "mrtool/base/memory.h"

/* A short key's bytes, zeros, and its length in the last byte. A long key's address, its length, and its hash
 * under a mark. */
typedef struct {
    uint64_t words[3];
} KeyImage;

typedef struct {
    uint32_t hash, number; /* numbers start at 1 */
} KeySlot;

typedef struct {
    size_t entry_size, count;
    uint64_t seeds[3];
    KeySlot *slots;
    unsigned slot_bits, chunk_bits;
    ARRAY(char *) chunks; /* of entries */
    Arena arena;          /* chunks and long keys */
} KeyTable;

/* At most so many keys are looked for at once, and a table holds at most so many. */
enum { KEYS_AT_ONCE = 256, KEY_TABLE_LIMIT = 1 << 30 };

/* Takes no memory until a key is added. `seed` is new in each run, so that no file can be made to collide. */
void key_table_start(KeyTable *table, size_t state_size, uint64_t seed);
void key_table_clear(KeyTable *table);

/* Frees the memory that finding keys takes. Only the entries may be used afterwards. */
void key_table_drop_slots(KeyTable *table);

/* Leaves an empty table. */
void key_table_free(KeyTable *table);

/* Finds the states of padded keys. A new key's state is all zeros. */
void key_table_find(KeyTable *table, const Text *keys, size_t count, char **states);

/* Gives each key a new entry without looking for it. Until it is cleared, the table is then only a list. */
void key_table_append(KeyTable *table, const Text *keys, size_t count, char **states);

/* Lists the states of `count` entries from `first` on, and their keys' hashes. */
void key_table_list(const KeyTable *table, size_t first, size_t count, char **states, uint32_t *hashes);

/* Finds the keys that another table with the same seed listed. */
void key_table_find_listed(KeyTable *table, char *const *listed, const uint32_t *hashes, size_t count,
                           char **states);

bool key_table_has_room(const KeyTable *table, size_t coming);

/* For growing ahead of need. Finding keys makes the room that it takes. */
void key_table_make_room(KeyTable *table, size_t coming);

/* Its memory, with what it would take to grow for `coming` more keys. */
size_t key_table_size(const KeyTable *table, size_t coming);

/* In the order in which the keys came. */
static inline char *key_table_state(const KeyTable *table, size_t index) {
    return table->chunks.items[index >> table->chunk_bits] +
           (index & (((size_t)1 << table->chunk_bits) - 1)) * table->entry_size + sizeof(KeyImage);
}

enum { LONG_KEY_MARK = 0xFF };

static inline bool image_is_long(const KeyImage *image) { return image->words[2] >> 56 == LONG_KEY_MARK; }

static inline Text image_long_key(const KeyImage *image) {
    const char *bytes;
    memcpy(&bytes, &image->words[0], sizeof bytes);
    return (Text){bytes, image->words[1]};
}

static inline const KeyImage *image_of_state(const char *state) {
    return (const KeyImage *)(const void *)state - 1;
}

/* The result is padded. */
static inline Text key_of_state(const char *state) {
    const KeyImage *image = image_of_state(state);
    return image_is_long(image) ? image_long_key(image) : (Text){(const char *)image, image->words[2] >> 56};
}

static inline void prefetch_key(const char *state) {
    Text key = key_of_state(state);
    prefetch(key.bytes);
    prefetch(text_end(key));
}

#endif
