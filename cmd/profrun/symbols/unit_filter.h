/* Tells which units of debug information cannot hold a word, without parsing them. Most functions and files are in
 * few of a large program's units, and looking at a unit's bytes is quicker than going through its entries.
 *
 * A unit has a string in its own bytes, or as an offset into a section of strings. So the strings that hold the word
 * are found first, and then their offsets are looked for at every byte. A chance match only costs time. A unit that
 * refers to others, as after LTO, always passes. */
#pragma once

#include "symbols/dwarf_tree.h"

typedef struct {
    const char *text; /* "" lets every unit pass */
    bool is_whole;    /* it is no part of a longer identifier */
} SoughtWord;
typedef VECTOR(SoughtWord) SoughtWords;

typedef struct {
    const DwarfTree *tree;
    SoughtWords words;
    bool passes_all;
    Bytes strings;
    const unsigned char *holders; /* a bit for each byte of that, which is set where a wanted string may begin */
    const bool *endings; /* for the low 16 bits of an offset: a first test, which the processor predicts well */
} UnitFilter;

/* For the names of functions, and for those of files. Each takes only the matching question. */
UnitFilter unit_filter_for_names(Arena *arena, const DwarfTree *tree, SoughtWords words);
UnitFilter unit_filter_for_files(Arena *arena, const DwarfTree *tree, SoughtWords words);
bool unit_may_have_name(const UnitFilter *filter, DwarfUnit *unit);
bool unit_may_have_file(const UnitFilter *filter, DwarfUnit *unit);
/* Whether any function is inlined in it. */
bool unit_has_copies(DwarfUnit *unit);

/* Whether it describes types or namespaces, which one of line tables only does not. */
bool unit_has_scopes(Dwarf_Die *unit);
