/* Where a process has its functions. A library can be loaded or unloaded whenever the process runs,
 * so these answers hold only for one stop. */
#pragma once

#include "engines/callgrind/switching/tracee.h"
#include "engines/valgrind/vgdb/mappings.h"

/* The entries whose objects are mapped, with their addresses in the process. */
MappedEntries map_entries(Arena *arena, Mappings mappings, Entries entries);
/* The function that begins at an address, and the one that holds it; or NULL. */
const Entry *entry_at(MappedEntries entries, uint64_t address);
const Entry *entry_around(MappedEntries entries, uint64_t address);

/* Sets `loader_hook`, as find_loader_hook does. */
bool tracee_find_loader_hook(Tracees *tracees, Tracee *tracee);
