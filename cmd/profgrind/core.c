#include "profgrind/core.h"

struct TableSlot {
    UWord hash;
    UWord *row;
};

void give_up(const char *format, ...)
{
    char message[VKI_PATH_MAX + 256];
    va_list arguments;
    va_start(arguments, format);
    VG_(vsnprintf)(message, sizeof message, format, arguments);
    va_end(arguments);
    VG_(umsg)(PROFGRIND_GIVES_UP "%s\n", message);
    VG_(exit)(1);
}

void *allocate(SizeT size)
{
    enum { CHUNK_SIZE = 1 << 16 };
    static char *next;
    static SizeT left;
    size = padded_length(size);
    if (size > CHUNK_SIZE / 8)
        return VG_(calloc)("profgrind.large", 1, size);
    if (size > left || !next) {
        next = VG_(calloc)("profgrind.chunk", 1, CHUNK_SIZE);
        left = CHUNK_SIZE;
    }
    next += size;
    left -= size;
    return next - size;
}

void *reserve(void *items, UInt *capacity, UInt count, SizeT item_size)
{
    if (count <= *capacity && items)
        return items;
    UInt larger = VG_MAX(VG_MAX(count, 4), 2 * *capacity);
    char *moved = VG_(calloc)("profgrind.array", larger, item_size);
    if (items) {
        VG_(memcpy)(moved, items, *capacity * item_size);
        VG_(free)(items);
    }
    *capacity = larger;
    return moved;
}

bool read_program(Addr address, void *into, SizeT size)
{
    if (!VG_(am_is_valid_for_client)(address, size, VKI_PROT_READ))
        return false;
    VG_(memcpy)(into, (const void *)address, size); /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

bool write_program(Addr address, UWord word)
{
    if (!VG_(am_is_valid_for_client)(address, sizeof word, VKI_PROT_WRITE))
        return false;
    *(UWord *)address = word; /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

void read_program_text(Addr address, char *into, SizeT size)
{
    const char *text = (const char *)address; /* NOLINT(performance-no-int-to-ptr) */
    SizeT length = 0;
    for (; length + 1 < size; length++) {
        bool enters_page = length == 0 || (address + length) % VKI_PAGE_SIZE == 0;
        if ((enters_page && !VG_(am_is_valid_for_client)(address + length, 1, VKI_PROT_READ)) || !text[length])
            break;
        into[length] = text[length];
    }
    into[length] = '\0';
}

static void grow(Table *table)
{
    UInt capacity = table->capacity ? 2 * table->capacity : 256;
    struct TableSlot *slots = VG_(calloc)("profgrind.table", capacity, sizeof *slots);
    for (UInt i = 0; i < table->capacity; i++) {
        UWord at = table->slots[i].hash;
        while (table->slots[i].row && slots[at % capacity].row)
            at++;
        if (table->slots[i].row)
            slots[at % capacity] = table->slots[i];
    }
    VG_(free)(table->slots);
    table->slots = slots;
    table->capacity = capacity;
}

static bool are_equal(const UWord *a, const UWord *b, SizeT words)
{
    for (SizeT i = 0; i < words; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

void *table_put(Table *table, const void *key, bool *is_new)
{
    const UWord *words = key;
    SizeT word_count = table->key_size / sizeof *words;
    UWord hash = 0;
    for (SizeT i = 0; i < word_count; i++) {
        hash = (hash ^ words[i]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    if (table->count >= table->capacity / 4 * 3)
        grow(table);
    struct TableSlot *slot;
    for (UWord at = hash;; at++) {
        slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->row || (slot->hash == hash && are_equal(slot->row, words, word_count)))
            break;
    }
    if (is_new)
        *is_new = !slot->row;
    if (slot->row)
        return slot->row;
    if (++table->count > MAX_TABLE_ROWS)
        give_up("a process has more than %d %s; lower `stacks`, or measure fewer regions at once", MAX_TABLE_ROWS,
                table->what);
    *slot = (struct TableSlot){hash, VG_(memcpy)(allocate(table->row_size), key, table->key_size)};
    return slot->row;
}
