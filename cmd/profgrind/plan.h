/* Reads the plan: the settings at the start, and roles, objects and orders as profrun adds them. */
#pragma once

#include "membership/membership.h"
#include "profgrind/core.h"

/* All that a function, or a part of one, means to the run. */
typedef struct {
    UInt number;
    PlanRoles plan;
    const PlanRole *items;
    Roles *words; /* for each 64 regions */
    bool excludes;
    bool opens_with_helpers; /* it is a member of a region that takes helpers */
    bool is_event;           /* its entry does something each time, besides changing the membership */
    bool is_trigger;         /* it matters even where no region is open */
    bool is_enrolled;        /* its steps are not the plan's; see enrolment.h */
} RoleSet;

typedef struct {
    UInt number;
    const char *path;
    ULong code_offset; /* in the plan */
    const PlanCode *code;
    const PlanSegment *segments;
    const PlanRange *ranges;
    const PlanPart *parts;
} Object;

typedef struct {
    PlanSettings settings;
    const PlanRegion *regions;
    UInt words; /* of a set of regions */
    Board *board;
    const char *markers_path; /* or NULL */
    LIST(PlanOrder) orders;
    LIST(const PlanFilter *) filters;
    bool has_rust; /* among the objects that it has asked for */
    /* These two are set before the plan is opened. */
    LIST(UInt) inherited; /* the regions in which the program was started */
    bool is_guest;        /* it is followed only for those, so it opens none itself */
} Plan;

extern Plan plan;

void plan_open(const char *folder);
/* Reads what profrun has added. */
void plan_read_on(void);
/* NULL for 0. */
const RoleSet *plan_roles(ULong number);
/* Waits for profrun to describe the file, if it has not yet. One that is no ELF object has no segments. */
const Object *plan_object(const char *path);
/* Maps one of profrun's files, shared. */
void *plan_map(const char *path, SizeT size);
