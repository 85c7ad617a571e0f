/* Goes through all the entries (DIEs) below one, in the order of the file: each before its children.
 *
 * libdw decodes a DIE's attributes anew at each step to a child or a sibling, and takes a lock to do so. Most DIEs
 * are only passed over, so the cursor works out once, from each abbreviation, how to do that. libdw still reads all
 * that is wanted of a DIE. Damaged data ends the walk, as it does libdw's. */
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
    ByteReader bytes;          /* it has failed when the walk is over */
    uint8_t address_size, offset_size, reference_size;
} DieCursor;

/* It stands at the root, at depth 0. */
DieCursor die_cursor_at(Arena *arena, Dwarf_Die *root);
bool die_cursor_next(DieCursor *cursor);
