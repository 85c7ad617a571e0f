/* A state machine that decides which regions a call is in, by reading the stack from its outermost frame inwards.
 * profgrind and the tracing engines share it. It uses no library, since it runs inside valgrind and inside the measured
 * program.
 *
 * Every field has one bit for each of 64 regions. A member is a function whose call opens a region, and a region is
 * armed when a member may open it. A call of a `within` function arms the region, and a call of an excluded function
 * takes that call and all its callees out of it. A call never clears a bit; a return simply restores the caller's
 * state. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The regions for which a function, or a fragment of one, has each role. */
typedef struct {
    uint64_t member, within, exclude;
} Roles;

typedef struct {
    uint64_t armed;    /* set from the start if the region has no `within` */
    uint64_t inside;   /* a call of the region is open */
    uint64_t excluded; /* an excluded function is open, inside the region or outside it */
    uint64_t barred;   /* no member can open the region any more */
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

/* The regions that this call opens: the callee is in them, and the caller was not inside them. */
static inline uint64_t membership_opened(Membership caller, Membership callee)
{
    return membership_regions(callee) & ~caller.inside;
}

static inline bool membership_equal(Membership a, Membership b)
{
    return a.armed == b.armed && a.inside == b.inside && a.excluded == b.excluded && a.barred == b.barred;
}
