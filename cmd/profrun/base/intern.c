#include "base/intern.h"

#include "base/table.h"
#include "base/text.h"

typedef struct {
    Name name;
    uint32_t hash, length;
} Slot;

static struct {
    Arena arena;
    Slot *slots;
    size_t count, capacity;
} pool;

static Slot *slot_of(const char *bytes, size_t length, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        Slot *slot = &pool.slots[i & (pool.capacity - 1)];
        if (!slot->name || (slot->hash == hash && slot->length == length && memcmp(slot->name, bytes, length) == 0))
            return slot;
    }
}

static void grow(void)
{
    Slot *old = pool.slots;
    size_t old_capacity = pool.capacity;
    pool.capacity = MAX(2 * old_capacity, 1024);
    size_t size = pool.capacity * sizeof(Slot);
    pool.slots = memset(arena_resize(&pool.arena, NULL, size), 0, size);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].name)
            *slot_of(old[i].name, old[i].length, old[i].hash) = old[i];
    arena_resize(&pool.arena, old, 0);
}

Name intern_bytes(const char *bytes, size_t length)
{
    if (2 * pool.count >= pool.capacity)
        grow();
    uint32_t hash = (uint32_t)hash_bytes(bytes, length);
    Slot *slot = slot_of(bytes, length, hash);
    if (!slot->name) {
        *slot = (Slot){copy_bytes(&pool.arena, bytes, length), hash, (uint32_t)length};
        pool.count++;
    }
    return slot->name;
}

Name intern(const char *string)
{
    return intern_bytes(string, strlen(string));
}

Name intern_find(const char *bytes, size_t length)
{
    return pool.count ? slot_of(bytes, length, (uint32_t)hash_bytes(bytes, length))->name : NULL;
}
