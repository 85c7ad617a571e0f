/* Writes the tool's plan, and owns the board (see profgrind/exchange.h). A record is published only once it is
 * complete, so a process may read the plan at any time. */
#pragma once

#include "engines/markers.h"
#include "engines/profgrind/planner.h"
#include "symbols/loaded.h"

typedef struct {
    Name path;
    const Object *object; /* NULL if it is no ELF object */
    bool has_run;         /* some process has asked for its description */
} DescribedObject;

/* Set the first four, and zero the rest. */
typedef struct {
    const Execution *execution;
    const ProfgrindPlan *plan;
    Markers *markers;
    LoadedObjects *loaded;
    Arena arena;
    FILE *file;
    Board *board;
    Table objects;        /* DescribedObject; row N is object N + 1 */
    Table fragment_roles; /* so that fragments with the same roles share a number */
    Strings role_names;   /* item N names the role set N + 1 */
    uint64_t orders;
    VECTOR(Unfound) unfound; /* the names that no object has had so far */
    Caveats caveats;         /* from looking for names in objects */
} PlanFile;

bool plan_file_open(PlanFile *file, Error *error);
void plan_file_close(PlanFile *file);
/* The ELF file that runs when `path` is executed: the file itself, or a script's interpreter. NULL if there is none. */
const Object *plan_file_runner_of(const PlanFile *file, const char *path);
/* Adds an object, unless it is there. NULL if that fails. */
DescribedObject *plan_file_describe(PlanFile *file, const char *path, Error *error);
bool plan_file_filter(PlanFile *file, FilterAction action, const char *text, Error *error);
/* Appends an order. Afterwards, `file->orders` is its number. */
bool plan_file_order(PlanFile *file, PlanOrder order, Error *error);
