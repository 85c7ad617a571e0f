/* Which regions a call is in, as a state machine that reads a stack from the bottom. profgrind and the tracing engines
 * all decide it here. It needs no library, since it runs inside valgrind and inside the measured program.
 *
 * Every field has a bit for each of 64 regions. A `within` function arms a region, a member leads into a region that is
 * armed, and an excluded function leaves it for all that lies below. Nothing is undone on the way down: a return simply
 * goes back to the caller's state. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What a function, or a part of one, is to each region. */
typedef struct {
    uint64_t member, within, exclude;
} Roles;

typedef struct {
    uint64_t armed;    /* from the start, if the region has no `within` */
    uint64_t inside;   /* of a call of the region */
    uint64_t excluded; /* whether inside or not */
    uint64_t barred;   /* no member leads inside any more */
} Membership;

/* A function that is both a member and a `within` function arms the region only for what it calls. */
static inline Membership membership_enter(Membership caller, Roles roles)
{
    return (Membership){.armed = caller.armed | roles.within,
                        .inside = caller.inside | (roles.member & caller.armed & ~caller.barred),
                        .excluded = caller.excluded | roles.exclude,
                        .barred = caller.barred};
}

static inline Membership membership_bar(Membership membership, uint64_t regions)
{
    membership.barred |= regions & ~membership.inside;
    return membership;
}

/* The regions to which an instruction belongs. */
static inline uint64_t membership_regions(Membership membership)
{
    return membership.inside & ~membership.excluded;
}

/* The regions of which a call is an outermost one. */
static inline uint64_t membership_opened(Membership caller, Membership callee)
{
    return membership_regions(callee) & ~caller.inside;
}

static inline bool membership_equal(Membership a, Membership b)
{
    return a.armed == b.armed && a.inside == b.inside && a.excluded == b.excluded && a.barred == b.barred;
}
