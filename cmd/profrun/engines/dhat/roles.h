/* The roles that a place in the code has in each region. A profile may have a thousand regions, and a place has a role
 * in few. */
#pragma once

#include "engines/dhat/places.h"
#include "symbols/targets.h"

enum {
    IS_MEMBER = 1,  /* a call of its function opens the region */
    IS_IN_SPAN = 2, /* it is in one of the region's lines or inlined copies */
    IS_WITHIN = 4,
    IS_EXCLUDED = 8,
};

typedef struct {
    uint32_t region;
    unsigned roles;
} RegionRole;
typedef VECTOR(RegionRole) RegionRoles;

typedef struct {
    Arena arena;
    const Targets *targets;
    Table by_function;
    VECTOR(const RealFunction *) functions; /* every function that has a role, or holds code with one */
    VECTOR(RegionRoles *) by_place;
} RoleFinder;

void roles_open(RoleFinder *finder, const Targets *targets, BranchFinder *branches);
void roles_close(RoleFinder *finder);
RegionRoles roles_of(RoleFinder *finder, const CodePlace *place);
