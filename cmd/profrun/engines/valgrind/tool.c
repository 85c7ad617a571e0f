#include "engines/valgrind/tool.h"

#include <sys/wait.h>

#include "engines/valgrind/extra_options.h"
#include "launch/signals.h"

const char *tool_needs(Arena *arena, const Program *program)
{
    Error error;
    Valgrind valgrind;
    Profile profile = profile_default();
    (void)program;
    return valgrind_find(arena, &profile, &valgrind, &error) ? NULL : "valgrind 3.19 or later; no compiler flags";
}

bool tool_plan(const Job *job, Valgrind *valgrind, Plan *plan, Error *error)
{
    const Object *sanitized = program_holder_of(job->program, "__asan_init");
    if (sanitized)
        return FAIL(error,
                    "%s is built with AddressSanitizer, which cannot run under valgrind\n"
                    "  build it without -fsanitize=address",
                    sanitized == job->program->executable ? job->program->name : sanitized->path);
    return check_extra_options(job->arena, job->profile->valgrind_args, &plan->caveats, error) &&
           valgrind_find(job->arena, job->profile, valgrind, error);
}

bool tool_follows_exec(const Job *job)
{
    if (job->profile->children != UNSET)
        return job->profile->children == YES;
    EACH (target, job->targets->regions)
        if (target->object && !program_links(job->program, target->object))
            return true;
    return !job->program->executable;
}

/* A process in the middle of exec has no command line, and may be about to be valgrind again. */
static bool runs_in(pid_t pid, const char *workspace)
{
    SCRATCH(arena);
    Text command = procfs_read(&arena, pid, "cmdline");
    const char *option = format(&arena, "-out-file=%s/", replaced(&arena, workspace, "%", "%%"));
    return command.length == 0 || memmem(command.data, command.length, option, strlen(option));
}

bool tool_check_start(const Job *job, const Outcome *outcome, bool has_begun, bool was_attached, Error *error)
{
    int status = outcome->status;
    if (WIFEXITED(status) && !(has_begun && was_attached))
        return FAIL_WITH(error, WEXITSTATUS(status) >= STATUS_CANNOT_RUN ? WEXITSTATUS(status) : STATUS_FAILED,
                         "valgrind could not start %s", job->program->name);
    if (!has_begun && WIFSIGNALED(status) && !outcome->timed_out && !outcome->interrupted &&
        WTERMSIG(status) != SIGKILL)
        return FAIL(error, "valgrind died of %s before it started %s", signal_name(job->arena, WTERMSIG(status)),
                    job->program->name);
    return true;
}

void tool_warn_of_exec(const Job *job, Measurement *measurement)
{
    WARN(job->arena, measurement->caveats, job->profile->children == UNSET ? LOST_PROGRAM : NOTE_SETTING,
         "the program replaced itself by exec, and what ran after that was not measured; %s",
         tool_follows_exec(job)         ? "`children` skips it"
         : job->profile->children == NO ? "`children` is no"
                                        : "set `children: yes` to follow it, or `children: no` if that is meant");
}

Supervisor tool_supervisor(const Execution *execution, const Valgrind *valgrind, Log *log, const Handlers *handlers,
                           void *self)
{
    Objects objects = execution->job->program->objects;
    return (Supervisor){.arena = execution->job->arena,
                        .vgdb = valgrind->vgdb,
                        .workspace = execution->workspace,
                        .log = log,
                        .processor = objects.count ? objects.items[0]->processor : NULL,
                        .handlers = handlers,
                        .self = self};
}

ProcessRole tool_role_of(Supervisor *supervisor, pid_t pid)
{
    if (supervisor_has_relay(supervisor, pid, false))
        return PROCESS_ENGINES;
    return runs_in(pid, supervisor->workspace) ? PROCESS_MEASURED : PROCESS_OTHER;
}
