#include "run/against/build.h"

#include <unistd.h>

#include "base/process.h"
#include "launch/signals.h"

static bool run_step(LocatedTexts words, const char *side, const char *workspace_variable, bool shows_command,
                     const RunOptions *options, Error *error)
{
    SCRATCH(arena);
    Strings command = {0};
    EACH (word, words)
        PUSH(&arena, command, word->text);
    Spawn spawn = {.argv = as_argv(&arena, command), .before_exec = signals_restore};
    for (char **variable = environ; *variable; variable++)
        PUSH(&arena, spawn.environment, *variable);
    PUSH(&arena, spawn.environment, workspace_variable);
    const char *shown = shell_words(&arena, command);
    if (!command.count)
        return true;
    if (shows_command)
        options->say(format(&arena, "building %s: %s", side, shown));
    Captured built;
    if (!process_capture(&arena, spawn, true, &built, error))
        return FAIL(
            error, "%s cannot be built: %s%s", side, error->message,
            strchr(*AT(command, 0), ' ') ? "\n  no shell splits `build`: write it as a list, such as [make, -j2]" : "");
    if (built.status == 0 && options->is_verbose && *built.output)
        options->say(format(&arena, "the build printed:\n%s", trimmed(&arena, built.output)));
    return built.status == 0 || FAIL(error, "%s does not build, so nothing was compared: `%s` ended with %s%s%s", side,
                                     shown, process_ending(&arena, built.status),
                                     *built.output ? ", and printed:\n" : "", last_lines(&arena, built.output));
}

bool build_side(const Profile *profile, const char *side, const char *workspace_variable, const RunOptions *options,
                Error *error)
{
    SCRATCH(arena);
    bool shows_commands = profile->is_build_implied ? options->is_verbose : !options->is_quiet;
    if (profile->is_build_implied && !shows_commands && !options->is_quiet)
        options->say(format(&arena, "building %s", side));
    return run_step(profile->configure, side, workspace_variable, shows_commands, options, error) &&
           run_step(profile->build, side, workspace_variable, shows_commands, options, error);
}
