#include "base/table.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t hash = length, word;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | *next++;
    return mix(hash, word);
}

static inline uint64_t word_at(const void *bytes, size_t offset)
{
    uint64_t word;
    memcpy(&word, (const char *)bytes + offset, sizeof word);
    return word;
}

/* Keys are a few words long, so a call to memcmp would cost more than the comparison. */
static inline bool same_key(const void *a, const void *b, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t))
        if (word_at(a, at) != word_at(b, at))
            return false;
    return true;
}

/* There are twice as many slots as the capacity in rows, so the search always reaches an empty slot. */
static inline uint32_t *slot_of(const Table *table, const void *key)
{
    size_t key_size = table->key_size;
    uint64_t hash = 0;
    for (size_t at = 0; at < key_size; at += sizeof(uint64_t))
        hash = mix(hash, word_at(key, at));
    size_t mask = 2 * (size_t)table->capacity - 1, i = hash & mask;
    while (table->slots[i] && !same_key(table_row(table, table->slots[i] - 1), key, key_size))
        i = (i + 1) & mask;
    return &table->slots[i];
}

uint32_t table_find(const Table *table, const void *key)
{
    return table->count ? *slot_of(table, key) - 1 : NO_ROW;
}

static void grow(Arena *arena, Table *table)
{
    table->capacity = table->capacity ? 2 * table->capacity : 8;
    size_t slots_size = 2 * (size_t)table->capacity * sizeof *table->slots;
    table->rows = arena_resize(arena, table->rows, table->capacity * table->row_size);
    table->slots = memset(arena_resize(arena, table->slots, slots_size), 0, slots_size);
    assert(table->key_size % sizeof(uint64_t) == 0);
    for (uint32_t row = 0; row < table->count; row++)
        *slot_of(table, table_row(table, row)) = row + 1;
}

uint32_t table_add(Arena *arena, Table *table, const void *key)
{
    if (table->count == table->capacity)
        grow(arena, table);
    uint32_t *slot = slot_of(table, key);
    if (!*slot) {
        memcpy(memset(table_row(table, table->count), 0, table->row_size), key, table->key_size);
        *slot = ++table->count;
    }
    return *slot - 1;
}

size_t count_up_to(const void *items, size_t count, size_t size, uint64_t key)
{
    size_t below = 0;
    while (below < count) {
        size_t middle = below + (count - below) / 2;
        uint64_t found;
        memcpy(&found, (const char *)items + middle * size, sizeof found);
        if (found <= key)
            below = middle + 1;
        else
            count = middle;
    }
    return below;
}
