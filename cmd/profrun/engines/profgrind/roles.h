/* What the functions and parts of one object are to the tool's regions. */
#pragma once

#include "engines/profgrind/planner.h"

typedef struct {
    PlanRoles plan;
    VECTOR(PlanRole) items; /* by region */
    const char *name;       /* of the function, or of the file, that has them; or NULL */
} RoleSet;

typedef struct {
    uint64_t address;
    RoleSet roles;
} PlacedRoles;
typedef VECTOR(PlacedRoles) PlacedRolesList;

typedef struct {
    RoleSet of_all_code;
    PlacedRolesList entries; /* each with the roles of all the code too */
    PlacedRolesList parts;   /* sorted; each lasts until the next, and the first is at 0 */
} ObjectRoles;

/* `targets` are the job's, or what was found for them in this object. */
ObjectRoles roles_in(Arena *arena, const Job *job, const ProfgrindPlan *plan, const Targets *targets,
                     const Object *object);
