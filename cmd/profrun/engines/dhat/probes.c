#include "engines/dhat/probes.h"

/* A stop takes a few tenths of a millisecond, and setting a breakpoint far less. */
enum { MAX_NEEDLESS_STOPS = 300, MAX_INNER_PROBES = 2048 };

typedef VECTOR(Location) Locations;

/* An open call of a guard, which is one of a region's `within` functions. */
typedef struct {
    uint64_t thread, sp, return_address;
} OpenCall;
typedef VECTOR(OpenCall) OpenCalls;

typedef struct RegionProbes {
    Locations members, guards; /* where the probes go */
    Sighting sighting;
    int64_t needless_stops;
    OpenCalls seen_calls; /* in any process */
} RegionProbes;

typedef struct {
    CodeAddresses members, guards, returns; /* the breakpoints that it holds */
    OpenCalls calls;
} Watch;

typedef struct {
    Remote remote;
    Arena mapping_arena;
    Mappings mappings;
    uint64_t loader_hook;
    Watch *watches; /* for each region */
} ProbedProcess;

static size_t region_count(const Probes *probes)
{
    return probes->job->targets->regions.count;
}

/* A jump may enter a span in the middle, so its other bytes get probes too, as long as those are few. */
static void list_members(Arena *arena, const Target *target, size_t inner_probes, Locations *members)
{
    EACH (entry, target->functions)
        if (!target->whole_object || (entry->size && !entries_hold(target->run_by_loader, entry)))
            PUSH(arena, *members, (Location){entry->object, entry->address});
    EACH (span, target->member_spans.spans) {
        PUSH(arena, *members, (Location){span->object, span->range.start});
        for (uint64_t address = span->range.start + 1; address < span->range.end && inner_probes; inner_probes--)
            PUSH(arena, *members, (Location){span->object, address++});
    }
}

void probes_open(Probes *probes)
{
    probes->regions = NEW(&probes->arena, RegionProbes, region_count(probes));
    for (size_t i = 0; i < region_count(probes); i++) {
        const Target *target = &probes->job->targets->regions.items[i];
        RegionProbes *region = &probes->regions[i];
        region->sighting = target->kind == REGION_PROGRAM ? SEEN_RUNNING : SEEN_NEVER;
        list_members(&probes->arena, target, MAX_INNER_PROBES / region_count(probes), &region->members);
        EACH (entry, target->within)
            PUSH(&probes->arena, region->guards, (Location){entry->object, entry->address});
    }
}

static CodeAddresses mapped(Arena *arena, const ProbedProcess *process, Locations locations)
{
    CodeAddresses addresses = {0};
    const Object *object = NULL;
    bool is_mapped = false;
    uint64_t bias = 0;
    EACH (location, locations) {
        is_mapped = location->object == object ? is_mapped : find_bias(process->mappings, location->object, &bias);
        object = location->object;
        if (is_mapped)
            PUSH(arena, addresses, location->address + bias);
    }
    return addresses;
}

/* Those in both lists are left as they are. */
static void replace_breakpoints(Remote *remote, CodeAddresses *held, CodeAddresses wanted)
{
    EACH (address, wanted)
        remote_hold_breakpoint(remote, *address);
    EACH (address, *held)
        remote_release_breakpoint(remote, *address);
    held->count = 0;
    EACH (address, wanted)
        PUSH(&remote->arena, *held, *address);
}

static bool is_guarded(const RegionProbes *region)
{
    return region->guards.count && region->needless_stops < MAX_NEEDLESS_STOPS;
}

static void set_probes(const RegionProbes *region, ProbedProcess *process, Watch *watch)
{
    SCRATCH(arena);
    bool is_sought = region->sighting == SEEN_NEVER, has_guards = is_sought && is_guarded(region);
    CodeAddresses none = {0}, returns = {0};
    for (size_t i = 0; has_guards && i < watch->calls.count; i++)
        PUSH(&arena, returns, watch->calls.items[i].return_address);
    replace_breakpoints(&process->remote, &watch->members,
                        is_sought && (!has_guards || returns.count) ? mapped(&arena, process, region->members) : none);
    replace_breakpoints(&process->remote, &watch->guards, has_guards ? mapped(&arena, process, region->guards) : none);
    replace_breakpoints(&process->remote, &watch->returns, returns);
}

static void follow_loader(const Probes *probes, ProbedProcess *process)
{
    arena_release(&process->mapping_arena);
    process->mappings = procfs_mappings(&process->mapping_arena, process->remote.pid);
    for (size_t i = 0; i < region_count(probes); i++)
        set_probes(&probes->regions[i], process, &process->watches[i]);
}

static bool holds(CodeAddresses addresses, uint64_t wanted)
{
    EACH (address, addresses)
        if (*address == wanted)
            return true;
    return false;
}

/* An exception ends a call without a return. That shows once the stack slot of its return address holds something
 * else. */
static bool is_still_open(Remote *remote, const OpenCall *call, const Stop *stop)
{
    uint64_t found = 0;
    return call->thread != stop->thread ||
           (stop->sp <= call->sp && remote_read_memory(remote, call->sp, &found, sizeof found) &&
            found == call->return_address);
}

static void on_guarded_stop(Arena *arena, RegionProbes *region, Remote *remote, Watch *watch, const Stop *stop)
{
    KEEP_THOSE(watch->calls, call, is_still_open(remote, call, stop));
    bool is_under_guard = false;
    EACH (call, watch->calls)
        is_under_guard |= call->thread == stop->thread;
    OpenCall entered = {stop->thread, stop->sp, 0};
    if (is_under_guard && holds(watch->members, stop->pc)) {
        region->sighting = SEEN_RUNNING;
    } else if (!is_under_guard && holds(watch->guards, stop->pc) &&
               remote_read_memory(remote, stop->sp, &entered.return_address, sizeof entered.return_address)) {
        PUSH(&remote->arena, watch->calls, entered);
        PUSH(arena, region->seen_calls, entered);
    }
    region->needless_stops++;
}

static void on_breakpoint(Probes *probes, ProbedProcess *process, const Stop *stop)
{
    if (stop->pc == process->loader_hook)
        follow_loader(probes, process);
    for (size_t i = 0; i < region_count(probes); i++) {
        RegionProbes *region = &probes->regions[i];
        Watch *watch = &process->watches[i];
        bool is_member = holds(watch->members, stop->pc);
        if (!is_member && !holds(watch->guards, stop->pc) && !holds(watch->returns, stop->pc))
            continue;
        if (region->sighting == SEEN_NEVER && is_guarded(region))
            on_guarded_stop(&probes->arena, region, &process->remote, watch, stop);
        else if (region->sighting == SEEN_NEVER && is_member)
            region->sighting = region->guards.count ? SEEN_SOMEWHERE : SEEN_RUNNING;
        set_probes(region, process, watch);
    }
}

/* A forked child goes on in the calls that were open in its parent, which may have moved on, or ended, by now. */
static void inherit_calls(const Probes *probes, ProbedProcess *child, const Stop *stop)
{
    for (size_t i = 0; i < region_count(probes); i++)
        EACH (call, probes->regions[i].seen_calls) {
            OpenCall own = {stop->thread, call->sp, call->return_address};
            if (!child->watches[i].calls.count && is_still_open(&child->remote, &own, stop))
                PUSH(&child->remote.arena, child->watches[i].calls, own);
        }
}

static bool seeks_any(const Probes *probes)
{
    for (size_t i = 0; i < region_count(probes); i++)
        if (probes->regions[i].sighting == SEEN_NEVER)
            return true;
    return false;
}

static void prepare(void *self, Remote *remote, const Stop *stop)
{
    const Probes *probes = self;
    ProbedProcess *process = (ProbedProcess *)remote;
    process->watches = NEW(&remote->arena, Watch, region_count(probes));
    if (seeks_any(probes)) {
        inherit_calls(probes, process, stop);
        if (find_loader_hook(remote, probes->loaded, &process->loader_hook) && process->loader_hook)
            remote_hold_breakpoint(remote, process->loader_hook);
        follow_loader(probes, process);
    }
    remote_pass_signals(remote, true);
    remote_resume(remote, 0);
}

static void answer(void *self, Remote *remote, const Stop *stop)
{
    if (stop->signal == GDB_SIGTRAP)
        on_breakpoint(self, (ProbedProcess *)remote, stop);
    remote_resume(remote, stop->signal == GDB_SIGTRAP ? 0 : stop->signal);
}

static void release(Remote *remote)
{
    arena_release(&((ProbedProcess *)remote)->mapping_arena);
}

const Handlers probe_handlers = {sizeof(ProbedProcess), prepare, answer, release};

Sighting probes_sighting(const Probes *probes, size_t region)
{
    return probes->regions[region].sighting;
}

void probes_close(Probes *probes)
{
    arena_release(&probes->arena);
}
