#include "engines/valgrind/command.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "engines/valgrind/log.h"
#include "launch/script.h"

Strings command_begin(Arena *arena, const Valgrind *valgrind, const char *tool)
{
    Strings command = {0};
    PUSH(arena, command, valgrind->path);
    PUSH(arena, command, "--command-line-only=yes");
    PUSH(arena, command, format(arena, "--tool=%s", tool));
    return command;
}

void command_add_if(Arena *arena, Strings *command, bool wanted, const char *spaced_options)
{
    Strings options = split(arena, wanted ? spaced_options : "", ' ');
    EACH (option, options)
        PUSH(arena, *command, *option);
}

void command_add_output(Arena *arena, Strings *command, const char *tool, const char *workspace)
{
    PUSH(arena, *command, format(arena, "--log-fd=%d", log_descriptor()));
    PUSH(arena, *command, format(arena, "--%s-out-file=%s/out.%%p", tool, replaced(arena, workspace, "%", "%%")));
    /* The verbose log announces each dump and each new process. */
    command_add_if(arena, command, true, "-v");
}

void command_add_vgdb(Arena *arena, Strings *command, const Valgrind *valgrind, bool follows_exec,
                      const char *workspace)
{
    command_add_if(arena, command, true, valgrind->vgdb ? "--vgdb=yes" : "--vgdb=no");
    if (!valgrind->vgdb)
        return;
    PUSH(arena, *command, format(arena, "--vgdb-prefix=%s/vgdb", workspace));
    /* Only under --trace-children does a forked child get a gdbserver of its own. */
    command_add_if(arena, command, !follows_exec, "--trace-children=yes --trace-children-skip=*");
}

void command_add_children(const Job *job, Strings *command)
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

/* By itself, valgrind follows `ulimit -s` only up to 16 MiB. It reserves addresses for the whole stack, and cannot
 * start if it has too few, so there must still be a bound. */
static void add_stack_size(const Job *job, Strings *command)
{
    const uint64_t mebibyte = 1 << 20, valgrinds_own = 16 * mebibyte;
    const Object *executable = job->program->executable;
    bool is_32_bit = executable && gelf_getclass(executable->elf) == ELFCLASS32;
    uint64_t largest = (is_32_bit ? 64 : 32768) * mebibyte;
    EACH (option, job->profile->valgrind_args)
        if (starts_with(option->text, "--main-stacksize="))
            return;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur > valgrinds_own)
        PUSH(job->arena, *command, format(job->arena, "--main-stacksize=%" PRIu64, MIN(limit.rlim_cur, largest)));
}

void command_end(const Job *job, Strings *command)
{
    add_stack_size(job, command);
    EACH (option, job->profile->valgrind_args)
        PUSH(job->arena, *command, option->text);
    /* Given a script, valgrind 3.19 makes /proc/self/exe name it, so the interpreter's $ORIGIN would be wrong. */
    Strings words = with_interpreter(job->arena, job->command, job->program->environment, job->program->cwd);
    command_add_if(job->arena, command, *words.items[0] == '-', "--");
    EACH (word, words)
        PUSH(job->arena, *command, *word);
}
