#include "launch/environment.h"

#include <unistd.h>

#include "base/files.h"
#include "profile/sizes.h"
#include "symbols/object.h"

static bool is_named(const char *variable, const char *name, size_t length)
{
    return strncmp(variable, name, length) == 0 && variable[length] == '=';
}

const char *environment_get(Strings environment, const char *name)
{
    EACH (variable, environment)
        if (is_named(*variable, name, strlen(name)))
            return *variable + strlen(name) + 1;
    return NULL;
}

void environment_apply(Arena *arena, Strings *environment, const char *setting)
{
    size_t length = strcspn(setting, "=");
    Strings changed = {arena_resize(arena, NULL, (environment->count + 1) * sizeof(char *)), 0, environment->count + 1};
    EACH (variable, *environment)
        if (!is_named(*variable, setting, length))
            changed.items[changed.count++] = *variable;
    if (setting[length])
        changed.items[changed.count++] = setting;
    *environment = changed;
}

void environment_preload(Arena *arena, Strings *environment, const char *library)
{
    const char *others = environment_get(*environment, "LD_PRELOAD");
    environment_apply(arena, environment,
                      format(arena, "LD_PRELOAD=%s%s%s", library, others ? ":" : "", others ? others : ""));
}

static bool passes(Arena *arena, const Profile *profile, const char *variable)
{
    static const char *const of_jobs[] = {"OMPI_*", "OPAL_*",  "ORTE_*",  "PRTE_*",  "PMI_*",  "PMIX_*",
                                          "MPI_*",  "MPICH_*", "HYDRA_*", "I_MPI_*", "SLURM_*"};
    const char *name = copy_bytes(arena, variable, strcspn(variable, "="));
    for (size_t i = 0; i < COUNT_OF(of_jobs); i++)
        if (glob_match(of_jobs[i], name))
            return true;
    EACH (pattern, profile->passed_env)
        if (glob_match(pattern->text, name))
            return true;
    return false;
}

bool is_of_virtual_environment(const char *folder)
{
    SCRATCH(arena);
    return is_file(path_join(&arena, folder, "../pyvenv.cfg"));
}

/* Python finds its virtual environment from the path of its executable, so such folders stay on PATH. */
static const char *fixed_path(Arena *arena)
{
    Text path = {.arena = arena};
    Strings folders = split(arena, getenv("PATH") ? getenv("PATH") : "", ':');
    EACH (folder, folders)
        if (**folder == '/' && is_of_virtual_environment(*folder))
            text_printf(&path, "%s:", *folder);
    return format(arena, "PATH=%s/usr/local/bin:/usr/bin:/bin", text_string(&path));
}

static Strings fixed_environment(Arena *arena, const Profile *profile)
{
    Strings environment = split(arena, "LC_ALL=C TZ=UTC OMP_WAIT_POLICY=passive PYTHONHASHSEED=0", ' ');
    PUSH(arena, environment, fixed_path(arena));
    Error ignored;
    Object *self = object_open(arena, "/proc/self/exe", &ignored);
    if (self && self->processor)
        PUSH(arena, environment, format(arena, "GLIBC_TUNABLES=%s", self->processor->baseline_tunables));
    if (self)
        object_close(self);
    /* With lazy binding, the first caller of a library function would pay for the symbol lookup. With several malloc
     * arenas, a thread's cost would depend on which arena it got. */
    PUSH(arena, environment, "LD_BIND_NOW=1");
    if (!profile->keeps_arenas)
        PUSH(arena, environment, "MALLOC_ARENA_MAX=1");
    for (char **variable = environ; *variable; variable++)
        if (passes(arena, profile, *variable))
            environment_apply(arena, &environment, *variable);
    SORT(environment, compare_strings);
    return environment;
}

const char *environment_pins(const Profile *profile)
{
    if (profile->reproducible != YES)
        return NULL;
    return profile->keeps_arenas ? "environment binding" : "environment binding arenas";
}

Strings environment_for(Arena *arena, const Profile *profile, const Case *chosen)
{
    Strings environment = {0};
    if (profile->reproducible == YES)
        environment = fixed_environment(arena, profile);
    else
        for (char **variable = environ; *variable; variable++)
            PUSH(arena, environment, *variable);
    const char *folder = folder_of_case(profile, chosen).text, *cwd = folder ? path_real(arena, folder) : NULL;
    if (cwd && environment_get(environment, "PWD"))
        environment_apply(arena, &environment, format(arena, "PWD=%s", cwd));
    /* A thread that spins while it waits would be counted. */
    EACH (region, profile->regions)
        if ((region->threads == THREADS_ALL || region->from.count) && !environment_get(environment, "OMP_WAIT_POLICY"))
            environment_apply(arena, &environment, "OMP_WAIT_POLICY=passive");
    EACH (setting, profile->env)
        environment_apply(arena, &environment, with_size(arena, *setting, chosen));
    if (chosen)
        EACH (setting, chosen->env)
            environment_apply(arena, &environment, with_size(arena, *setting, chosen));
    return environment;
}
