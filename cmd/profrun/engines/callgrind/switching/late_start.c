#include "engines/callgrind/switching/late_start.h"

#include "base/files.h"
#include "engines/callgrind/switching/address_space.h"
#include "engines/callgrind/switching/replay.h"

static bool is_explicit(const Tracees *tracees)
{
    return tracees->job->profile->start == START_AT_FUNCTION;
}

bool late_start_has_breakpoints(const Tracee *tracee)
{
    return tracee->start_breakpoints.count > 0 && tracee->start_breakpoints.items[0].entry;
}

static void clear_breakpoints(Tracee *tracee)
{
    EACH (breakpoint, tracee->start_breakpoints)
        remote_release_breakpoint(&tracee->remote, breakpoint->address);
    tracee->start_breakpoints.count = 0;
}

static bool awaits_a_library(const CallgrindPlan *plan)
{
    EACH (entry, plan->start_functions)
        if (!entry->object->is_executable)
            return true;
    EACH (object, plan->start_objects)
        if (!(*object)->is_executable)
            return true;
    return false;
}

static void set_breakpoints(Tracees *tracees, Tracee *tracee)
{
    SCRATCH(arena);
    MappedEntries wanted =
        map_entries(&arena, procfs_mappings(&arena, tracee->remote.pid), tracees->plan->start_functions);
    if (awaits_a_library(tracees->plan) && tracee_find_loader_hook(tracees, tracee) && tracee->loader_hook)
        PUSH(&arena, wanted, (MappedEntry){tracee->loader_hook, NULL});
    EACH (breakpoint, wanted)
        remote_hold_breakpoint(&tracee->remote, breakpoint->address);
    clear_breakpoints(tracee);
    EACH (breakpoint, wanted)
        PUSH(&tracee->remote.arena, tracee->start_breakpoints, *breakpoint);
}

void late_start_disarm(Tracee *tracee)
{
    clear_breakpoints(tracee);
    tracee->is_armed = false;
}

static void begin(Tracees *tracees, Tracee *tracee, const char *where, const char *why, bool is_at_breakpoint)
{
    late_start_disarm(tracee);
    tracee_switch(tracees, tracee, true);
    measurement_note_beginning(tracees->measurement, where, why);
    tracee->chosen_start = is_explicit(tracees) ? format(tracees->job->arena, "'%s'", where) : NULL;
    replay_threads(tracees, tracee, is_at_breakpoint ? 0 : tracee->stop.pc);
}

static void refuse(Tracees *tracees, const char *why)
{
    if (!tracees->supervisor.failure)
        tracees->supervisor.failure = format(tracees->job->arena, "instrumentation cannot begin at '%s': %s",
                                             tracees->job->profile->start_functions.items[0].text, why);
}

/* Whether it is safe to switch now. If not, this call is skipped, and the next one is tried. */
static bool may_switch(Tracees *tracees, Tracee *tracee, const char *where)
{
    if (!tracee_is_in_handler(tracees, tracee))
        return true;
    if (is_explicit(tracees))
        refuse(tracees, "it was entered while a signal handler ran, where callgrind cannot start; use "
                        "`instr-atstart: yes`");
    else
        WARN(tracees->job->arena, tracees->measurement->caveats, LOST_CALLS,
             "%s was reached while a signal handler ran, where callgrind cannot start, so calls from there on may be "
             "missing; use `instr-atstart: yes`",
             where);
    return false;
}

static void follow_mappings(Tracees *tracees, Tracee *tracee, bool is_at_breakpoint)
{
    SCRATCH(arena);
    Mappings mappings = procfs_mappings(&arena, tracee->remote.pid);
    uint64_t bias;
    EACH (object, tracees->plan->start_objects) {
        if (!find_bias(mappings, *object, &bias))
            continue;
        const char *where = format(tracees->job->arena, "the loading of %s", path_base((*object)->path));
        if (may_switch(tracees, tracee, where)) {
            begin(tracees, tracee, where, "a region is every call into that file", is_at_breakpoint);
            return;
        }
    }
    set_breakpoints(tracees, tracee);
}

static const char *why_cannot_arm(Tracees *tracees, Tracee *tracee)
{
    if (!tracee->stop.pc || !tracee->stop.sp)
        return "late start does not know this processor";
    if (awaits_a_library(tracees->plan) && !tracee_find_loader_hook(tracees, tracee))
        return "the program's loader does not announce libraries";
    return NULL;
}

void late_start_arm(Tracees *tracees, Tracee *tracee)
{
    tracee->is_armed = true;
    const char *why = why_cannot_arm(tracees, tracee);
    if (!why) {
        follow_mappings(tracees, tracee, false);
    } else if (is_explicit(tracees)) {
        refuse(tracees, why);
    } else {
        late_start_disarm(tracee);
        tracee_switch(tracees, tracee, true);
        measurement_note_beginning(tracees->measurement, "the start", why);
    }
}

void late_start_on_signal(Tracees *tracees, Tracee *tracee)
{
    if (late_start_has_breakpoints(tracee) && !is_explicit(tracees) && !tracee_is_in_handler(tracees, tracee))
        begin(tracees, tracee, "a signal",
              "its handler might have entered a region, and callgrind cannot start inside one", false);
}

void late_start_on_breakpoint(Tracees *tracees, Tracee *tracee)
{
    const Entry *entry = entry_at(tracee->start_breakpoints, tracee->stop.pc);
    if (entry && may_switch(tracees, tracee, entry->name))
        begin(tracees, tracee, entry->name, tracees->plan->beginning_reason, true);
    else if (tracee->stop.pc == tracee->loader_hook)
        follow_mappings(tracees, tracee, true);
}
