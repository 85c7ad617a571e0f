#include "run/runners/words.h"

#include <sched.h>
#include <unistd.h>

#include "base/files.h"
#include "launch/environment.h"
#include "launch/signals.h"

size_t end_of_options(Strings command)
{
    size_t end = 1;
    while (end < command.count && !equal(command.items[end], "--"))
        end++;
    return MIN(end, command.count);
}

size_t find_word(Strings command, const char *words)
{
    SCRATCH(arena);
    Strings wanted = split(&arena, words, ' ');
    for (size_t i = 1; i < end_of_options(command); i++)
        if (strings_contain(wanted, command.items[i]))
            return i;
    return 0;
}

/* What follows the option within the same word; NULL if the word is none of the options. */
static const char *rest_of_option(const char *word, const char *options)
{
    SCRATCH(arena);
    Strings wanted = split(&arena, options, ' ');
    EACH (option, wanted) {
        const char *rest = after(word, *option);
        if (rest && (!*rest || *rest == '=' || strlen(*option) == 2))
            return rest;
    }
    return NULL;
}

const char *option_value(Strings command, const char *options)
{
    const char *value = NULL;
    for (size_t i = 1; i < end_of_options(command); i++) {
        const char *rest = rest_of_option(command.items[i], options);
        if (rest)
            value = *rest ? rest + (*rest == '=') : i + 1 < command.count ? command.items[i + 1] : "";
    }
    return value;
}

bool has_option(Strings command, const char *options)
{
    return option_value(command, options) != NULL;
}

Strings without_options(Arena *arena, Strings command, const char *options, bool have_values)
{
    Strings kept = {0};
    for (size_t i = 0, end = end_of_options(command); i < command.count; i++) {
        const char *rest = i && i < end ? rest_of_option(command.items[i], options) : NULL;
        if (!rest)
            PUSH(arena, kept, command.items[i]);
        i += rest && !*rest && have_values;
    }
    return kept;
}

Strings with_words(Arena *arena, Strings command, size_t place, Strings words)
{
    Strings joined = {0};
    for (size_t i = 0; i < command.count + words.count; i++)
        PUSH(arena, joined,
             i < place                 ? command.items[i]
             : i < place + words.count ? words.items[i - place]
                                       : command.items[i - words.count]);
    return joined;
}

int64_t jobs_or(const char *text, int64_t otherwise)
{
    int64_t jobs;
    return text && parse_integer(text, &jobs) && jobs > 0 ? jobs : otherwise;
}

int64_t processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

bool run_tool(Arena *arena, Strings command, const char *cwd, Strings settings, Captured *captured, Error *error)
{
    Spawn spawn = {.argv = as_argv(arena, command), .cwd = cwd, .before_exec = signals_restore};
    for (char **variable = environ; *variable; variable++)
        PUSH(arena, spawn.environment, *variable);
    EACH (setting, settings)
        environment_apply(arena, &spawn.environment, *setting);
    spawn.path = find_command(arena, *AT(command, 0), getenv("PATH"), cwd, error);
    spawn.path = spawn.path ? path_absolute(arena, spawn.path) : NULL;
    return spawn.path && process_capture(arena, spawn, false, captured, error);
}

bool fail_on_tool(Arena *arena, Strings command, const Captured *captured, Error *error)
{
    return FAIL(error, "`%s` did not list its tests: it ended with %s\n%s", shell_words(arena, command),
                process_ending(arena, captured->status),
                last_lines(arena, format(arena, "%s%s", captured->output, captured->errors)));
}
