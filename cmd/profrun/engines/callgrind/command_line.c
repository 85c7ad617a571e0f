#include "engines/callgrind/command_line.h"

#include "engines/callgrind/function_options.h"
#include "engines/valgrind/log.h"

static void add_all(Arena *arena, Strings *command, bool wanted, const char *spaced_options)
{
    Strings options = split(arena, wanted ? spaced_options : "", ' ');
    EACH (option, options)
        PUSH(arena, *command, *option);
}

static void add_supervision(Arena *arena, Strings *command, const CallgrindPlan *plan, const char *workspace)
{
    const char *escaped = replaced(arena, workspace, "%", "%%");
    PUSH(arena, *command, format(arena, "--log-fd=%d", log_descriptor()));
    PUSH(arena, *command, format(arena, "--callgrind-out-file=%s/out.%%p", escaped));
    /* The verbose log announces each dump and each new process. */
    add_all(arena, command, true, "-v --num-callers=500");
    add_all(arena, command, plan->beginning != BEGIN_AT_ONCE, "--instr-atstart=no");
    add_all(arena, command, plan->valgrind.vgdb == NULL, "--vgdb=no");
    if (!plan->valgrind.vgdb)
        return;
    add_all(arena, command, true, "--vgdb=yes --vgdb-stop-at=startup");
    /* valgrind looks for an interrupt after so many blocks. Its own 5,000 can take 100 ms to translate. */
    add_all(arena, command, plan->stops_when_idle, plan->is_eager ? "--vgdb-poll=1" : "--vgdb-poll=1000");
    PUSH(arena, *command, format(arena, "--vgdb-prefix=%s/vgdb", workspace));
    /* Only under --trace-children does a forked child get a gdbserver of its own. */
    add_all(arena, command, !plan->follows_exec, "--trace-children=yes --trace-children-skip=*");
}

static void add_children(const Job *job, Strings *command)
{
    Strings patterns = {0};
    EACH (pattern, job->profile->skipped_children)
        PUSH(job->arena, patterns,
             replaced(job->arena,
                      strchr(pattern->text, '/') ? pattern->text : format(job->arena, "*/%s", pattern->text), ",",
                      "?"));
    PUSH(job->arena, *command, "--trace-children=yes");
    if (patterns.count)
        PUSH(job->arena, *command, format(job->arena, "--trace-children-skip=%s", join(job->arena, patterns, ",")));
}

Strings callgrind_command(const Job *job, const CallgrindPlan *plan, const char *workspace)
{
    Arena *arena = job->arena;
    const Profile *profile = job->profile;
    bool reproducible = profile->reproducible == YES;
    Strings command = {0};
    PUSH(arena, command, plan->valgrind.path);
    add_all(arena, &command, true, "--command-line-only=yes --tool=callgrind --demangle=no");
    if (workspace)
        add_supervision(arena, &command, plan, workspace);
    else
        add_all(arena, &command, plan->beginning == BEGIN_ON_REQUEST || plan->beginning == BEGIN_AT_MARKER,
                "--instr-atstart=no");
    if (plan->follows_exec)
        add_children(job, &command);
    add_all(arena, &command, profile->collect_atstart == NO || (workspace && plan->uses_markers),
            "--collect-atstart=no");
    add_all(arena, &command, plan->separates_threads, "--separate-threads=yes");
    if (plan->splitter.depth)
        PUSH(arena, command, format(arena, "--separate-callers=%lld", (long long)plan->splitter.depth));
    add_all(arena, &command, profile->events & EVENT_CACHE, "--cache-sim=yes");
    add_all(arena, &command, (profile->events & EVENT_CACHE) && reproducible,
            "--I1=32768,8,64 --D1=32768,8,64 --LL=8388608,16,64");
    add_all(arena, &command, profile->events & EVENT_BRANCHES, "--branch-sim=yes");
    add_all(arena, &command, profile->events & EVENT_BUS, "--collect-bus=yes");
    add_all(arena, &command, profile->events & EVENT_SYSCALLS, "--collect-systime=usec");
    add_all(arena, &command, workspace ? plan->needs_addresses : profile->detail & DETAIL_INSTRUCTIONS,
            "--dump-instr=yes");
    add_all(arena, &command, profile->detail & DETAIL_JUMPS, "--collect-jumps=yes");
    add_all(arena, &command, reproducible || plan->spans_threads || job->tests, "--fair-sched=yes");
    add_function_options(arena, &command, function_options(job, plan), plan->splitter.chain_depth);
    EACH (option, profile->valgrind_args)
        PUSH(arena, command, option->text);
    add_all(arena, &command, *job->command.items[0] == '-', "--");
    EACH (word, job->command)
        PUSH(arena, command, *word);
    return command;
}
