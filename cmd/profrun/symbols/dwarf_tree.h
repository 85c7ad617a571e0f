/* Finds functions and their inlined copies in DWARF's tree of entries (DIEs), and reads their names, files and code.
 * It interns nothing, so it may be used on any thread. */
#pragma once

#include "base/table.h"
#include "symbols/debug_info.h"
#include "symbols/die.h"
#include "symbols/object.h"

/* One search through an object's debug information, with what it has worked out so far. */
typedef struct {
    Arena arena;
    DebugInfo *info;
    Table scopes; /* for each unit that was asked for a scoped name */
} DwarfTree;

DwarfTree dwarf_tree_open(const Object *object);
void dwarf_tree_close(DwarfTree *tree);

/* A compilation unit. Pass a zeroed one to dwarf_tree_next_unit to get the first. */
typedef struct {
    Dwarf_CU *handle;
    Dwarf_Die root;    /* has the ranges and the line table */
    Dwarf_Die content; /* has the functions; with -gsplit-dwarf, it is in another file */
    bool lacks_content;
} DwarfUnit;
DwarfUnit dwarf_unit_of(Dwarf_CU *handle);
/* Finds no units if a supplementary file is missing, since their DIEs cannot be understood without it. */
bool dwarf_tree_next_unit(const DwarfTree *tree, DwarfUnit *unit);

/* Either function may be NULL. `entry` is the address of the real function, and `depth` is 1 for a copy that lies
 * directly in that. */
typedef struct {
    void *self;
    void (*function)(void *self, Dwarf_Die *function, uint64_t entry);
    void (*copy)(void *self, Dwarf_Die *copy, Dwarf_Die *function, uint64_t entry, int depth);
} CodeVisitor;
/* If `root` is a unit, visits the functions that have code and the copies in them, outer copies before inner ones. If
 * `root` is a function, visits only the copies in that function. */
void dwarf_tree_visit(const DwarfTree *tree, Dwarf_Die *root, const CodeVisitor *visitor);

/* Adds the DIE's address ranges, except empty ones. */
void die_ranges(Arena *arena, Dwarf_Die *die, CodeRanges *ranges);
bool die_is_in_c(Dwarf_Die *die);

/* `attribute` is DW_AT_decl_file or DW_AT_call_file. NULL if it is not known. */
const char *die_file(Arena *arena, Dwarf_Die *die, unsigned attribute);
/* Joins a path from a unit's line table to the unit's folder, and normalises it. */
const char *unit_path(Arena *arena, Dwarf_Die *unit, const char *path);
/* "a::b::f". gcc gives a function with internal linkage no mangled name, only a place in the tree. */
const char *dwarf_tree_scoped_name(DwarfTree *tree, Arena *arena, Dwarf_Die function);
