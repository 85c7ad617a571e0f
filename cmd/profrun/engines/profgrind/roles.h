/* Works out the roles that one object's functions and fragments have in the tool's regions. A role is being a member, a
 * `within`, an `exclude`, a `from` or a `to`. A fragment is all of one function's code that has the same roles, such as
 * an inlined copy. */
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
    PlacedRolesList entries;   /* each includes the roles in `of_all_code` */
    PlacedRolesList fragments; /* sorted; each lasts until the next, and the first is at 0 */
} ObjectRoles;

/* `targets` are the job's, or what was found for them in this object. */
ObjectRoles roles_in(Arena *arena, const Job *job, const ProfgrindPlan *plan, const Targets *targets,
                     const Object *object);
