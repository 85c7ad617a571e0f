/* Finds out which units of debug information cannot contain a word, without parsing them. Most functions and files
 * appear in few of a large program's units, and scanning a unit's bytes is quicker than walking its DIEs.
 *
 * A unit holds a string either in its own bytes, or as an offset into a string section. So the filter first finds the
 * strings that contain the word, and then looks for their offsets at every byte of the unit. A chance match only costs
 * time. A unit that refers to other units, as after LTO, always passes. */
#pragma once

#include "symbols/dwarf_tree.h"

typedef struct {
    const char *text; /* "" lets every unit pass */
    bool is_whole;    /* it must not match inside a longer identifier */
} SoughtWord;
typedef VECTOR(SoughtWord) SoughtWords;

typedef struct {
    const DwarfTree *tree;
    SoughtWords words;
    bool passes_all;
    Bytes strings;
    const unsigned char *holders; /* a bit for each byte of `strings`, set where a wanted string may begin */
    /* Indexed by an offset's low 16 bits. It is a quick first test, whose branch the processor predicts well. */
    const bool *endings;
} UnitFilter;

/* Use a filter for names only with unit_may_have_name, and a filter for files only with unit_may_have_file. */
UnitFilter unit_filter_for_names(Arena *arena, const DwarfTree *tree, SoughtWords words);
UnitFilter unit_filter_for_files(Arena *arena, const DwarfTree *tree, SoughtWords words);
bool unit_may_have_name(const UnitFilter *filter, DwarfUnit *unit);
bool unit_may_have_file(const UnitFilter *filter, DwarfUnit *unit);
/* Whether any function is inlined in it. */
bool unit_has_copies(DwarfUnit *unit);

/* Whether the unit describes types or namespaces. A unit that was built with line tables only does not. */
bool unit_has_scopes(Dwarf_Die *unit);
