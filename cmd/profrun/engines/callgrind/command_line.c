#include "engines/callgrind/command_line.h"

#include "engines/callgrind/function_options.h"
#include "engines/valgrind/command.h"

static void add_supervision(Arena *arena, Strings *command, const CallgrindPlan *plan, const char *workspace)
{
    command_add_output(arena, command, "callgrind", workspace);
    command_add_if(arena, command, true, "--num-callers=500");
    command_add_if(arena, command, plan->beginning != BEGIN_AT_ONCE, "--instr-atstart=no");
    command_add_vgdb(arena, command, &plan->valgrind, plan->counting.follows_exec, workspace);
    command_add_if(arena, command, plan->valgrind.vgdb, "--vgdb-stop-at=startup");
}

Strings callgrind_command(const Job *job, const CallgrindPlan *plan, const char *workspace)
{
    Arena *arena = job->arena;
    const Profile *profile = job->profile;
    bool reproducible = profile->reproducible == YES;
    Strings command = command_begin(arena, &plan->valgrind, "callgrind");
    command_add_if(arena, &command, true, "--demangle=no");
    if (workspace)
        add_supervision(arena, &command, plan, workspace);
    else
        command_add_if(arena, &command, plan->beginning == BEGIN_ON_REQUEST || plan->beginning == BEGIN_AT_MARKER,
                       "--instr-atstart=no");
    if (plan->counting.follows_exec)
        command_add_children(job, &command);
    command_add_if(arena, &command, profile->collect_atstart == NO || (workspace && plan->counting.uses_markers),
                   "--collect-atstart=no");
    command_add_if(arena, &command, plan->separates_threads, "--separate-threads=yes");
    if (plan->splitter.depth)
        PUSH(arena, command, format(arena, "--separate-callers=%lld", (long long)plan->splitter.depth));
    command_add_if(arena, &command, profile->events & EVENT_CACHE, "--cache-sim=yes");
    command_add_if(arena, &command, (profile->events & EVENT_CACHE) && reproducible,
                   "--I1=32768,8,64 --D1=32768,8,64 --LL=8388608,16,64");
    command_add_if(arena, &command, profile->events & EVENT_BRANCHES, "--branch-sim=yes");
    command_add_if(arena, &command, profile->events & EVENT_BUS, "--collect-bus=yes");
    command_add_if(arena, &command, profile->events & EVENT_SYSCALLS, "--collect-systime=usec");
    command_add_if(arena, &command, workspace ? plan->needs_addresses : profile->detail & DETAIL_INSTRUCTIONS,
                   "--dump-instr=yes");
    command_add_if(arena, &command, profile->detail & DETAIL_JUMPS, "--collect-jumps=yes");
    command_add_if(arena, &command, plan->counting.schedules_fairly, "--fair-sched=yes");
    add_function_options(arena, &command, function_options(job, plan), plan->splitter.chain_depth);
    command_end(job, &command);
    return command;
}
