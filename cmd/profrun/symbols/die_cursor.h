/* Iterates over all the entries (DIEs) below a root DIE, in the order of the file: each before its children.
 *
 * libdw decodes a DIE's attributes again, under a lock, at each step to a child or a sibling. Most DIEs are only
 * skipped, so the cursor works out once for each abbreviation how to skip its DIEs. libdw still reads the attributes
 * that a caller wants. Damaged data ends the walk, as it does in libdw. */
#pragma once

#include <elfutils/libdw.h>

#include "base/arena.h"
#include "symbols/byte_reader.h"

typedef struct DieLayout DieLayout;

typedef struct {
    Dwarf_Die die;
    unsigned tag;
    size_t depth;  /* 1 for a child of the root */
    bool has_code; /* it has an address or ranges */
    bool has_children;

    /* Private: */
    Arena *arena;
    VECTOR(DieLayout) layouts; /* by abbreviation code */
    ByteReader bytes;          /* `has_failed` also marks the end of the walk */
    uint8_t address_size, offset_size, reference_size;
} DieCursor;

/* The cursor starts at the root, at depth 0. */
DieCursor die_cursor_at(Arena *arena, Dwarf_Die *root);
bool die_cursor_next(DieCursor *cursor);
