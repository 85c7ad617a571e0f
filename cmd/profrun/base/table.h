/* A hash table of fixed-size rows, numbered in the order in which they were added. Rows are never removed, so a row's
 * number stays valid. A pointer to a row is valid only until the next row is added. */
#pragma once

#include "base/arena.h"

/* A row begins with its key, which must have no padding bytes. Sizes are multiples of 8. */
typedef struct {
    size_t key_size, row_size;
    char *rows;
    uint32_t count, capacity;
    uint32_t *slots; /* row number + 1, or 0 */
} Table;

#define NO_ROW UINT32_MAX
#define TABLE(key_type, row_type) ((Table){.key_size = sizeof(key_type), .row_size = sizeof(row_type)})

uint32_t table_find(const Table *table, const void *key);
/* Finds the key's row or adds a zeroed one. Adding moves the rows. */
uint32_t table_add(Arena *arena, Table *table, const void *key);

static inline void *table_row(const Table *table, uint32_t row)
{
    return table->rows + (size_t)row * table->row_size;
}

/* The key's row, or NULL. */
static inline void *table_get(const Table *table, const void *key)
{
    uint32_t row = table_find(table, key);
    return row == NO_ROW ? NULL : table_row(table, row);
}

/* The key's row, added if need be. */
static inline void *table_put(Arena *arena, Table *table, const void *key)
{
    return table_row(table, table_add(arena, table, key));
}

/* `row` points at each row in turn. The table must not grow meanwhile. */
#define EACH_ROW(type, row, table) \
    for (type *row = (void *)(table).rows; /* NOLINT(bugprone-macro-parentheses) */ \
         (row) && (const char *)(row) < (table).rows + (size_t)(table).count * (table).row_size; \
         (row) = (void *)((char *)(row) + (table).row_size))

uint64_t hash_bytes(const void *bytes, size_t length);

/* Binary search: the number of items whose key is at most `key`. Each item begins with a uint64_t key, by which the
 * array is sorted. */
size_t count_up_to(const void *items, size_t count, size_t size, uint64_t key);
