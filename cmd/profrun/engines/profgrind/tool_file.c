#include "engines/profgrind/tool_file.h"

#include "base/files.h"
#include "engines/valgrind/extra_options.h"

#define PLATFORM "-amd64-linux"

const char *profgrind_lack(Arena *arena, const Profile *profile, const Program *program)
{
    const Object *executable = program->executable;
    if (profile->events & ~(unsigned)EVENT_SYSCALLS)
        return format(arena, "the event '%s'",
                      profile->events & EVENT_CACHE      ? "cache"
                      : profile->events & EVENT_BRANCHES ? "branches"
                                                         : "bus");
    if (profile->detail & DETAIL_JUMPS)
        return "the detail 'jumps'";
    EACH (option, profile->valgrind_args)
        if (is_option_of_callgrind(option->text))
            return format(arena, "the option '%s'", option->text);
    if (executable && (executable->machine != EM_X86_64 || gelf_getclass(executable->elf) != ELFCLASS64))
        return "a program that is not for x86-64";
    return NULL;
}

/* valgrind looks for a tool in its own folder, so the path goes up from there to the root. Pointing VALGRIND_LIB
 * elsewhere would change the program's environment, and with that its counts. */
const char *profgrind_file(Arena *arena, const Valgrind *valgrind)
{
    enum { DEEPEST_FOLDER = 32 };
    const char *name = format(arena, "profgrind-%s" PLATFORM, valgrind->version);
    const char *path = own_file(arena, name, format(arena, "lib/profrun/%s", name));
    if (!path || !ends_with(path, PLATFORM))
        return NULL;
    Text tool = {.arena = arena};
    for (int i = 0; i < DEEPEST_FOLDER; i++)
        text_add(&tool, "../");
    text_add_bytes(&tool, path + 1, strlen(path) - 1 - strlen(PLATFORM));
    return text_string(&tool);
}

const char *profgrind_absence(Arena *arena, const Valgrind *valgrind)
{
    return format(arena,
                  "profgrind was not built for valgrind %s; build and install profrun again with `make VALGRIND=%s`, "
                  "which needs that valgrind's static libraries, or set `engine: callgrind`",
                  valgrind->version, shell_word(arena, valgrind->path));
}
