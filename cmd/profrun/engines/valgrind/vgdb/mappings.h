/* Where a process has mapped its objects. A library can be loaded or unloaded whenever the process runs, so these
 * answers hold only for one stop. */
#pragma once

#include "engines/valgrind/vgdb/remote.h"
#include "launch/procfs.h"
#include "symbols/loaded.h"

/* What to add to the object's addresses. False if it is not mapped. */
bool find_bias(Mappings mappings, const Object *object, uint64_t *bias);
const Mapping *mapping_around(Mappings mappings, uint64_t address);
/* Finds the function that the loader calls whenever it has mapped or unmapped a library, unless `hook` is set already.
 * A static program needs none. Returns false if the program's loader has no such function. */
bool find_loader_hook(Remote *remote, LoadedObjects *loaded, uint64_t *hook);
