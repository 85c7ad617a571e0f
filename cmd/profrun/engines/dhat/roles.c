#include "engines/dhat/roles.h"

/* Besides the roles: the function holds some of a region's spans. */
enum { HOLDS_MEMBERS = 16, HOLDS_EXCLUDED = 32 };

typedef struct {
    const RealFunction *function;
    RegionRoles roles;
} FunctionRoles;

static void add_role(RoleFinder *finder, BranchFinder *branches, uint32_t region, Entries entries, unsigned role)
{
    EACH (entry, entries) {
        const RealFunction *function = branches_function_at(branches, (Location){entry->object, entry->address});
        if (!function)
            continue;
        RegionRoles *known = &((FunctionRoles *)table_put(&finder->arena, &finder->by_function, &function))->roles;
        if (!known->count)
            PUSH(&finder->arena, finder->functions, function);
        if (!known->count || known->items[known->count - 1].region != region)
            PUSH(&finder->arena, *known, (RegionRole){region, 0});
        AT(*known, known->count - 1)->roles |= role;
    }
}

void roles_open(RoleFinder *finder, const Targets *targets, BranchFinder *branches)
{
    *finder = (RoleFinder){.targets = targets, .by_function = TABLE(void *, FunctionRoles)};
    for (uint32_t i = 0; i < targets->regions.count; i++) {
        const Target *target = &targets->regions.items[i];
        add_role(finder, branches, i, target->functions, IS_MEMBER);
        add_role(finder, branches, i, target->within, IS_WITHIN);
        add_role(finder, branches, i, target->exclude, IS_EXCLUDED);
        add_role(finder, branches, i, target->member_spans.hosts, HOLDS_MEMBERS);
        add_role(finder, branches, i, target->excluded_spans.hosts, HOLDS_EXCLUDED);
    }
}

void roles_close(RoleFinder *finder)
{
    arena_release(&finder->arena);
}

static unsigned roles_in_function(const Target *target, unsigned of_function, const CodePlace *place)
{
    unsigned roles = of_function & (IS_MEMBER | IS_WITHIN | IS_EXCLUDED);
    if (place->is_whole_function)
        return roles;
    if ((of_function & HOLDS_MEMBERS) && spans_hold(&target->member_spans, place->object, place->address))
        roles |= IS_IN_SPAN;
    if ((of_function & HOLDS_EXCLUDED) && spans_hold(&target->excluded_spans, place->object, place->address))
        roles |= IS_EXCLUDED;
    return roles;
}

static RegionRoles find_roles(RoleFinder *finder, const CodePlace *place)
{
    RegionRoles found = {0};
    const FunctionRoles *known = table_get(&finder->by_function, &place->function);
    for (size_t i = 0; known && i < known->roles.count; i++) {
        RegionRole role = known->roles.items[i];
        role.roles = roles_in_function(AT(finder->targets->regions, role.region), role.roles, place);
        if (role.roles)
            PUSH(&finder->arena, found, role);
    }
    /* A stripped library has functions that no entry names. */
    EACH (target, finder->targets->regions)
        if (target->whole_object && target->object == place->object)
            PUSH(&finder->arena, found, (RegionRole){(uint32_t)(target - finder->targets->regions.items), IS_MEMBER});
    return found;
}

RegionRoles roles_of(RoleFinder *finder, const CodePlace *place)
{
    while (finder->by_place.count <= place->number)
        PUSH(&finder->arena, finder->by_place, NULL);
    RegionRoles **known = AT(finder->by_place, place->number);
    if (!*known) {
        *known = NEW(&finder->arena, RegionRoles, 1);
        **known = find_roles(finder, place);
    }
    return **known;
}
