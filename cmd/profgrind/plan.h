/* Reads the plan: the settings at the start, and roles, objects and orders as profrun adds them. */
#pragma once

#include "membership/membership.h"
#include "profgrind/core.h"

/* The roles, duties and traits of a function, or the roles of a fragment (see code.h). */
typedef struct {
    UInt number;
    PlanRoles plan;
    const PlanRole *items;
    Roles *words; /* one for every 64 regions */
    bool excludes;
    bool opens_with_helpers; /* it is a member of a region that takes helpers */
    bool is_event;           /* each entry needs more work than a change of membership */
    bool wakes_tool;         /* it matters even when no region is open; see rest.h */
    bool is_enrolled;        /* its steps were added at run time; see enrolment.h */
} RoleSet;

typedef struct {
    UInt number;
    const char *path;
    ULong code_offset; /* in the plan */
    const PlanCode *code;
    const PlanSegment *segments;
    const PlanRange *ranges;
    const PlanFragment *fragments;
} Object;

typedef struct {
    PlanSettings settings;
    const PlanRegion *regions;
    UInt words; /* the number of 64-bit words in a set of regions */
    Board *board;
    const char *markers_path; /* or NULL */
    LIST(PlanOrder) orders;
    LIST(const PlanFilter *) filters;
    bool has_rust; /* among the objects that it has asked for */
    /* These two are set before the plan is opened. */
    LIST(UInt) inherited; /* the regions in which the program was started */
    bool is_guest;        /* it runs under the tool only for the inherited regions, and opens none itself */
} Plan;

extern Plan plan;

void plan_open(const char *folder);
/* Reads what profrun has added. */
void plan_read_on(void);
/* NULL for 0. */
const RoleSet *plan_roles(ULong number);
/* Waits until profrun has described the file. A file that is not an ELF object has no segments. */
const Object *plan_object(const char *path);
/* Maps one of profrun's files, shared. */
void *plan_map(const char *path, SizeT size);
