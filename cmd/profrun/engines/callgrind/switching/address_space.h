/* Where a process has its files and their functions. A library can be loaded or unloaded whenever the process runs,
 * so these answers hold only for one stop. */
#pragma once

#include "engines/callgrind/switching/tracee.h"
#include "launch/procfs.h"

/* What to add to the object's addresses. False if it is not mapped. */
bool find_bias(Mappings mappings, const Object *object, uint64_t *bias);
/* Those of the entries whose files are mapped. */
MappedEntries map_entries(Arena *arena, Mappings mappings, Entries entries);
/* The function that begins at an address, and the one that holds it; or NULL. */
const Entry *entry_at(MappedEntries entries, uint64_t address);
const Entry *entry_around(MappedEntries entries, uint64_t address);
const Mapping *mapping_around(Mappings mappings, uint64_t address);

/* Sets `loader_hook`, which the loader calls whenever it has mapped or unmapped a library. A static program needs
 * none. False if the program has a loader, but that has no hook. */
bool tracee_find_loader_hook(Tracees *tracees, Tracee *tracee);
