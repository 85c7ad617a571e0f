#include "engines/valgrind/command.h"

#include "engines/valgrind/log.h"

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
    command_add_if(arena, command, true, valgrind->vgdb ? "--vgdb=yes --vgdb-stop-at=startup" : "--vgdb=no");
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

void command_end(const Job *job, Strings *command)
{
    EACH (option, job->profile->valgrind_args)
        PUSH(job->arena, *command, option->text);
    command_add_if(job->arena, command, *job->command.items[0] == '-', "--");
    EACH (word, job->command)
        PUSH(job->arena, *command, *word);
}
