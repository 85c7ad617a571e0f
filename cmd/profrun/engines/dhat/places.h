/* From an address in a process to a place in the program: its file, its function, and its line in the source. There is
 * one CodePlace for each, so they compare as pointers. */
#pragma once

#include "costs/costs.h"
#include "engines/dhat/output.h"
#include "engines/dhat/processes.h"
#include "symbols/branches.h"

typedef struct {
    const Object *object;         /* NULL for code in no file */
    const RealFunction *function; /* NULL if it is not known */
    uint64_t address;             /* as linked */
    bool is_whole_function;       /* the place is somewhere in `function`, but its address is not known */
    FunctionKey key;
    Site site;     /* with `site.function` not set */
    size_t number; /* from 0, in the order that they were made */
} CodePlace;
typedef VECTOR(const CodePlace *) CodePlaces;

typedef struct {
    Arena arena;
    LoadedObjects *loaded;
    BranchFinder branches;
    Table places, function_files;
} Places;

Places places_open(LoadedObjects *loaded);
void places_close(Places *places);

const CodePlace *places_find(Places *places, const Image *image, const HeapFrame *frame);
/* For a call that DHAT did not see. */
const CodePlace *places_of_jump(Places *places, Location jump);
const CodePlace *places_of_function(Places *places, const RealFunction *function);
