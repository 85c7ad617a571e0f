/* Reads the attributes of one entry (DIE) of DWARF's tree.
 *
 * Use these, and none of libdw's functions that follow a reference, such as dwarf_diename. elfutils 0.188 looks up
 * DWARF 5's references to a supplementary file in the main file. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

/* Replaces the DIE with the one that it refers to, if it does. */
bool die_follow(Dwarf_Die *die, unsigned attribute);
/* The function's declaration: the DIE that is nested in its namespaces and classes. After LTO, it is in another
 * unit. */
Dwarf_Die die_declaration(Dwarf_Die function);

/* These look at the function's declaration too. Each gives NULL or 0 if it is not known. */
Dwarf_Attribute *die_attribute(Dwarf_Die *die, unsigned attribute, Dwarf_Attribute *found);
const char *die_text(Dwarf_Die *die, unsigned attribute);
const char *die_name(Dwarf_Die *die);
const char *die_linkage_name(Dwarf_Die *die);
uint32_t die_number(Dwarf_Die *die, unsigned attribute);
