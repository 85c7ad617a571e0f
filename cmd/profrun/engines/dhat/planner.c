#include "engines/dhat/planner.h"

#include "engines/dhat/allocators.h"
#include "engines/dhat/output.h"
#include "engines/keys.h"
#include "engines/markers.h"
#include "engines/valgrind/command.h"
#include "engines/valgrind/tool.h"

static bool is_static(const Program *program)
{
    return program->executable && !program->executable->interpreter;
}

const char *dhat_needs(Arena *arena, const Program *program)
{
    return is_static(program) ? "a dynamically linked program, since it cannot replace malloc in a static one"
                              : tool_needs(arena, program);
}

static const char *refused_key(const Region *region)
{
    if (region->marker.text)
        return "marker";
    if (region->skip || region->count)
        return region->skip ? "skip" : "count";
    if (region->from.count)
        return "from";
    return region->threads == THREADS_ALL && region_kind(region) != REGION_PROGRAM ? "threads: all" : NULL;
}

static bool check_allocators(const Target *target, Error *error)
{
    const Entries groups[] = {target->whole_object ? (Entries){0} : target->functions, target->within, target->exclude};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        EACH (entry, groups[i])
            EACH (symbol, entry->symbols)
                if (is_replaced_allocator(*symbol))
                    return FAIL_AT(error, target->region->name.place,
                                   "region '%s' names '%s', which DHAT replaces with its own, so it never runs\n"
                                   "  name the functions that call it",
                                   target->region->name.text, entry->name);
    return true;
}

static bool check_regions(const Job *job, Error *error)
{
    static const char reason[] = "DHAT knows which calls were open at an allocation, but not when it was made";
    EACH (target, job->targets->regions) {
        const char *key = refused_key(target->region);
        if (key)
            return FAIL_AT(error, target->region->name.place,
                           "the dhat engine cannot honour '%s' in region '%s': %s\n  use `functions` or `lines`", key,
                           target->region->name.text, reason);
        if (!check_allocators(target, error))
            return false;
    }
    return !markers_are_regions(job) ||
           FAIL(error,
                "the dhat engine cannot measure the markers of %s: %s\n  name a function with -f, or use `-p whole "
                "--engine dhat`",
                job->program->name, reason);
}

static bool has_within(const Job *job)
{
    EACH (target, job->targets->regions)
        if (target->within.count)
            return true;
    return false;
}

Strings dhat_command(const Job *job, const DhatPlan *plan, const char *workspace)
{
    Arena *arena = job->arena;
    Strings command = command_begin(arena, &plan->valgrind, "dhat");
    PUSH(arena, command, format(arena, "--num-callers=%d", MAX_STACK_DEPTH));
    /* These give whole paths, and keep the names of libraries that were unloaded before the end. */
    command_add_if(arena, &command, true, "--fullpath-after= --keep-debuginfo=yes");
    if (workspace) {
        command_add_output(arena, &command, "dhat", workspace);
        /* This says where each file is loaded. So would a second -v, but with a line for each memcpy too. */
        command_add_if(arena, &command, true, "--trace-redir=yes");
        command_add_vgdb(arena, &command, &plan->valgrind, plan->follows_exec, workspace);
        command_add_if(arena, &command, plan->valgrind.vgdb, "--vgdb-stop-at=startup");
        /* A probe reads the stack pointer at a `within` function's entry. After a jump that valgrind has followed
         * within one block, that register is out of date. */
        command_add_if(arena, &command, plan->valgrind.vgdb && has_within(job), "--vex-guest-chase=no");
    }
    if (plan->follows_exec)
        command_add_children(job, &command);
    command_add_if(arena, &command, job->profile->reproducible == YES, "--fair-sched=yes");
    command_end(job, &command);
    return command;
}

static bool can_probe(const Job *job)
{
    bool has_functions = false;
    EACH (target, job->targets->regions)
        has_functions |= target->kind == REGION_FUNCTIONS;
    return has_functions && job->program->objects.count && job->program->objects.items[0]->processor;
}

bool dhat_plan(const Job *job, Plan *common, Error *error)
{
    DhatPlan *plan = common->detail = NEW(job->arena, DhatPlan, 1);
    if (is_static(job->program))
        return FAIL(error, "%s is not ready for the dhat engine; it needs %s", job->program->name,
                    dhat_needs(job->arena, job->program));
    if (!refuse_keys_of_callgrind(job->profile, "dhat", true, error) || !refuse_inner(job->profile, "dhat", error) ||
        !check_regions(job, error) || !tool_plan(job, &plan->valgrind, common, error))
        return false;
    plan->follows_exec = tool_follows_exec(job);
    if (!can_probe(job))
        plan->valgrind.vgdb = NULL;
    common->version = plan->valgrind.version;
    common->events = events_from(HEAP_EVENTS);
    common->command = dhat_command(job, plan, NULL);
    common->description = "DHAT, which keeps the call stack of each allocation";
    return true;
}
