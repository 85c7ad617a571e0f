#include "engines/profgrind/tool_file.h"

#include "base/files.h"
#include "engines/valgrind/extra_options.h"

/* A script's interpreter is for the processor that profrun runs on. */
static unsigned machine_of(const Program *program)
{
#ifdef __aarch64__
    return program->executable ? program->executable->machine : EM_AARCH64;
#else
    return program->executable ? program->executable->machine : EM_X86_64;
#endif
}

bool profgrind_is_for_aarch64(const Program *program)
{
    return machine_of(program) == EM_AARCH64;
}

const char *profgrind_lack(Arena *arena, const Profile *profile, const Program *program)
{
    const Object *executable = program->executable;
    if (profile->events & ~(unsigned)(EVENT_SYSCALLS | EVENT_HEAP))
        return format(arena, "the event '%s'",
                      profile->events & EVENT_CACHE      ? "cache"
                      : profile->events & EVENT_BRANCHES ? "branches"
                                                         : "bus");
    if (profile->detail & DETAIL_JUMPS)
        return "the detail 'jumps'";
    EACH (option, profile->valgrind_args)
        if (is_option_of_callgrind(option->text))
            return format(arena, "the option '%s'", option->text);
    if (executable && ((executable->machine != EM_X86_64 && executable->machine != EM_AARCH64) ||
                       gelf_getclass(executable->elf) != ELFCLASS64))
        return "a program that is not for x86-64 or AArch64";
    return NULL;
}

/* valgrind looks for a tool in its own folder, so the path goes up from there to the root. Pointing VALGRIND_LIB
 * elsewhere would change the program's environment, and with that its counts. */
const char *profgrind_file(Arena *arena, const Valgrind *valgrind, const Program *program)
{
    enum { DEEPEST_FOLDER = 32 };
    const char *platform = profgrind_is_for_aarch64(program) ? "-arm64-linux" : "-amd64-linux";
    const char *name = format(arena, "profgrind-%s%s", valgrind->version, platform);
    const char *path = own_file(arena, name, format(arena, "lib/profrun/%s", name));
    if (!path || !ends_with(path, platform))
        return NULL;
    Text tool = {.arena = arena};
    for (int i = 0; i < DEEPEST_FOLDER; i++)
        text_add(&tool, "../");
    text_add_bytes(&tool, path + 1, strlen(path) - 1 - strlen(platform));
    return text_string(&tool);
}

/* Another valgrind tool cannot run, since all tools are loaded at the same address. Nor can a program with
 * AddressSanitizer or ThreadSanitizer, which needs address ranges that valgrind uses. */
bool profgrind_can_run(const Object *object, const Program *first)
{
    enum { TOOLS_ADDRESS = 0x58000000 };
    return object->machine == machine_of(first) && gelf_getclass(object->elf) == ELFCLASS64 &&
           object->first_address != TOOLS_ADDRESS && !object_mentions(object, "__asan_init") &&
           !object_mentions(object, "__tsan_init");
}

const char *profgrind_absence(Arena *arena, const Valgrind *valgrind)
{
    return format(arena,
                  "profgrind was not built for valgrind %s; build and install profrun again with `make VALGRIND=%s`, "
                  "which needs that valgrind's static libraries, or set `engine: callgrind`",
                  valgrind->version, shell_word(arena, valgrind->path));
}
