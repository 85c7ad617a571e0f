#include "engines/profgrind/roles.h"

#include "base/files.h"
#include "engines/markers.h"
#include "engines/profgrind/known_routines.h"
#include "engines/profgrind/traits.h"
#include "symbols/allocators.h"

typedef struct {
    Arena *arena;
    const Object *object;
    const TestBatch *tests; /* or NULL */
    Table entries;          /* PlacedRoles */
} RoleFinder;

/* Regions are added in order, so if this region already has an item, it is the last. */
static void add_role(Arena *arena, RoleSet *set, size_t region, unsigned role)
{
    if (set->items.count == 0 || AT(set->items, set->items.count - 1)->region != region)
        PUSH(arena, set->items, (PlanRole){.region = (uint32_t)region});
    AT(set->items, set->items.count - 1)->roles |= role;
}

static RoleSet *roles_at(RoleFinder *finder, uint64_t address, const char *name)
{
    RoleSet *set = &((PlacedRoles *)table_put(finder->arena, &finder->entries, &address))->roles;
    set->name = set->name ? set->name : name;
    return set;
}

static void add_entries(RoleFinder *finder, Entries entries, size_t region, unsigned role)
{
    EACH (entry, entries)
        if (entry->object == finder->object)
            add_role(finder->arena, roles_at(finder, entry->address, entry->name), region, role);
}

static void add_duty(RoleFinder *finder, const char *function, unsigned duties)
{
    const Symbol *symbol = object_function(finder->object, function);
    if (symbol)
        roles_at(finder, symbol->address, function)->plan.duties |= duties;
}

static void exclude_marker_library(RoleFinder *finder, size_t region, CodeAddresses library)
{
    EACH (address, library)
        add_role(finder->arena, roles_at(finder, *address, NULL), region, IS_EXCLUDED);
}

static CodeAddresses watch_marker_library(RoleFinder *finder)
{
    CodeAddresses library = {0};
    if (!object_section(finder->object, ".note.profrun", NULL))
        return library;
    add_duty(finder, "profrun_begin", BEGINS_MARKER);
    add_duty(finder, "profrun_end", ENDS_MARKER);
    add_duty(finder, "callgrind_start", BEGINS_MARKER | MARKS_WITHOUT_NAME);
    add_duty(finder, "callgrind_stop", ENDS_MARKER | MARKS_WITHOUT_NAME);
    for (const char *const *function = marker_library_functions; *function; function++) {
        const Symbol *symbol = object_function(finder->object, *function);
        if (symbol)
            PUSH(finder->arena, library, symbol->address);
    }
    return library;
}

/* A habit (see membership/steps.h) makes each call of its function slow, so those about the clock are left out unless
 * the benchmark times itself. */
static void add_hooks(RoleFinder *finder, const Hooks *hooks)
{
    const TestBatch *batch = finder->tests;
    unsigned idle_habits = batch && batch->timing == TIMED_WHOLE ? READS_CLOCK | HIDES_CLOCK | TAKES_TIME : 0;
    EACH (entry, hooks->entries) {
        const Hook *hook = entry->object == finder->object ? hooks_find(hooks, *AT(entry->symbols, 0)) : NULL;
        if (!hook)
            continue;
        PlanRoles *plan = &roles_at(finder, entry->address, entry->name)->plan;
        plan->at_entry = hook->at_entry;
        plan->at_exit = hook->at_exit;
        plan->habits = hook->habits & ~idle_habits;
        plan->enrolment = hook->enrolment;
    }
}

static void add_target(RoleFinder *finder, const Target *target, size_t region)
{
    if (!target->whole_object)
        add_entries(finder, target->functions, region, IS_MEMBER);
    add_entries(finder, target->within, region, IS_WITHIN);
    add_entries(finder, target->exclude, region, IS_EXCLUDED);
    add_entries(finder, target->run_by_loader, region, IS_EXCLUDED);
    add_entries(finder, target->from, region, IS_FROM);
    add_entries(finder, target->to, region, IS_TO);
    add_hooks(finder, &target->hooks);
}

static void add_known_functions(RoleFinder *finder, const PlanSettings *settings)
{
    EACH (symbol, finder->object->functions) {
        unsigned traits = traits_of_symbol(settings, symbol->name);
        if (traits && !strchr(symbol->name, '@') && !strstr(symbol->name, ".cold"))
            roles_at(finder, symbol->address, NULL)->plan.traits |= traits;
    }
    Allocators allocators = settings->counts_heap ? allocators_of(finder->arena, finder->object) : (Allocators){0};
    EACH (allocator, allocators)
        roles_at(finder, allocator->address, NULL)->plan.allocator = allocator->shape;
    KnownRoutines routines = known_routines_of(finder->arena, finder->object);
    EACH (known, routines) {
        PlanRoles *plan = &roles_at(finder, known->address, NULL)->plan;
        plan->routine = plan->routine ? plan->routine : known->routine;
    }
}

static RoleSet joined(Arena *arena, RoleSet set, const RoleSet *other)
{
    RoleSet sum = {.plan = set.plan, .name = set.name};
    sum.plan.traits |= other->plan.traits;
    for (size_t i = 0, k = 0; i < set.items.count || k < other->items.count;) {
        bool is_first = k == other->items.count ||
                        (i < set.items.count && set.items.items[i].region <= other->items.items[k].region);
        PlanRole role = is_first ? set.items.items[i++] : other->items.items[k++];
        add_role(arena, &sum, role.region, role.roles);
    }
    return sum;
}

/* Where a span of one region begins or ends. */
typedef struct {
    uint64_t address;
    PlanRole role;
} Border;
typedef VECTOR(Border) Borders;

static void add_borders(const RoleFinder *finder, Borders *borders, const Spans *spans, size_t region, unsigned role)
{
    EACH (span, spans->spans)
        for (int i = 0; span->object == finder->object && i < 2; i++)
            PUSH(finder->arena, *borders, (Border){i ? span->range.end : span->range.start, {(uint32_t)region, role}});
}

static int compare_borders(const void *a, const void *b)
{
    return ORDER(((const Border *)a)->address, ((const Border *)b)->address);
}

/* The spans of one set never touch, so each border flips its role. */
static PlacedRolesList cut_into_fragments(Arena *arena, Borders borders)
{
    PlacedRolesList fragments = {0};
    RoleSet open = {0};
    SORT(borders, compare_borders);
    if (borders.count)
        PUSH(arena, fragments, (PlacedRoles){0});
    EACH (border, borders) {
        RoleSet flipped = joined(arena, open, &(RoleSet){.items = {&(PlanRole){border->role.region, 0}, 1, 0}});
        EACH (item, flipped.items)
            item->roles ^= item->region == border->role.region ? border->role.roles : 0;
        KEEP_THOSE(flipped.items, item, item->roles);
        fragments.count -= AT(fragments, fragments.count - 1)->address == border->address;
        PUSH(arena, fragments, (PlacedRoles){border->address, open = flipped});
    }
    return fragments;
}

ObjectRoles roles_in(Arena *arena, const Job *job, const ProfgrindPlan *plan, const Targets *targets,
                     const Object *object)
{
    RoleFinder finder = {arena, object, job->tests, TABLE(uint64_t, PlacedRoles)};
    ObjectRoles roles = {.of_all_code = {.plan.traits = (uint16_t)traits_of_all_code(&plan->settings, object),
                                         .name = path_base(object->path)}};
    Borders borders = {0};
    bool has_markers = plan->counting.uses_markers || plan->counting.may_meet_markers;
    CodeAddresses library = has_markers ? watch_marker_library(&finder) : (CodeAddresses){0};
    for (size_t i = 0; i < plan->regions.count; i++) {
        const ToolRegion *region = &plan->regions.items[i];
        const Target *target = AT(targets->regions, (size_t)(region->target - job->targets->regions.items));
        add_target(&finder, target, i);
        if (region->planned.kind == KIND_MARKER)
            exclude_marker_library(&finder, i, library);
        if (target->whole_object && target->object == object)
            add_role(arena, &roles.of_all_code, i, IS_MEMBER);
        if (region->has_copies)
            add_borders(&finder, &borders, &target->member_spans, i, IS_MEMBER);
        add_borders(&finder, &borders, &target->excluded_spans, i, IS_EXCLUDED);
    }
    EACH (entry, job->targets->start)
        if (entry->object == object)
            roles_at(&finder, entry->address, entry->name)->plan.duties |= STARTS_COUNTING;
    add_duty(&finder, "makecontext", MAKES_CONTEXT);
    add_known_functions(&finder, &plan->settings);
    EACH_ROW (const PlacedRoles, entry, finder.entries)
        PUSH(arena, roles.entries, (PlacedRoles){entry->address, joined(arena, entry->roles, &roles.of_all_code)});
    roles.fragments = cut_into_fragments(arena, borders);
    return roles;
}
