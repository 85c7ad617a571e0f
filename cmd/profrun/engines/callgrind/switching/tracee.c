#include "engines/callgrind/switching/tracee.h"

bool tracee_is_instrumenting(Tracee *tracee)
{
    return strstr(remote_monitor(&tracee->remote, "instrumentation"), "instrumentation: on") != NULL;
}

void tracee_switch(Tracees *tracees, Tracee *tracee, bool on)
{
    remote_monitor(&tracee->remote, on ? "instrumentation on" : "instrumentation off");
    tracee->is_on = on;
    tracees->measurement->switches++;
    /* Unless it is zeroed, callgrind's record of the last dump outlives the switch, and later costs wrap. */
    if (!on && !tracees->is_finished) {
        tracee_dump(tracees, tracee);
        remote_monitor(&tracee->remote, "zero");
    }
}

void tracee_dump(Tracees *tracees, Tracee *tracee)
{
    log_add(tracees->supervisor.log, remote_monitor(&tracee->remote, "dump"));
}

int64_t status_figure(const char *status, const char *name)
{
    SCRATCH(arena);
    const char *label = format(&arena, "\n%s: ", name), *line = strstr(status, label);
    return line ? strtoll(line + strlen(label), NULL, 10) : 0;
}

/* Each frame has a line "function-THREAD-DEPTH: SYMBOL". */
Strings status_functions(Arena *arena, const char *status, int64_t thread)
{
    Strings lines = split(arena, status, '\n'), symbols = {0};
    const char *prefix = format(arena, "function-%lld-", (long long)thread);
    EACH (line, lines) {
        const char *colon = starts_with(*line, prefix) ? strstr(*line, ": ") : NULL;
        if (colon)
            PUSH(arena, symbols, colon + strlen(": "));
    }
    return symbols;
}

Stack tracee_stack(Arena *arena, const Tracees *tracees, Tracee *tracee, uint64_t thread)
{
    if (tracee->remote.processor && thread != tracee->stop.thread &&
        remote_scheduler_state(&tracee->remote, thread) == THREAD_BUSY)
        return stack_of_blocked_thread(arena, &tracee->unwinder, &tracee->remote, thread);
    Objects objects = tracees->job->program->objects;
    return stack_unwind(arena, &tracee->unwinder, &tracee->remote, objects.count ? objects.items[0]->elf : NULL,
                        thread);
}

bool tracee_is_in_handler(const Tracees *tracees, Tracee *tracee)
{
    SCRATCH(arena);
    ThreadIds threads = tracee->took_signal ? remote_threads(&arena, &tracee->remote) : (ThreadIds){0};
    EACH (thread, threads)
        if (tracee_stack(&arena, tracees, tracee, *thread).is_in_handler)
            return true;
    return false;
}

const char *tracees_start_remedy(const Tracees *tracees)
{
    return tracees->job->profile->start == START_YES ? "leave instrumentation on for all of the run"
                                                     : "use `instr-atstart: yes`";
}
