#include "engines/execution.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "launch/environment.h"

const char *execution_fixed_length_path(const Execution *execution, const char *name)
{
    enum { FIXED_LENGTH = 160 };
    Text path = {.arena = execution->job->arena};
    text_printf(&path, "%s/", execution->workspace);
    while (path.length < FIXED_LENGTH)
        text_add_char(&path, '/');
    text_add(&path, name);
    return text_string(&path);
}

void execution_set_variable(Execution *execution, const char *setting)
{
    environment_apply(execution->job->arena, &execution->launch.environment, setting);
}

bool execution_preload(Execution *execution, const char *library, Error *error)
{
    Arena *arena = execution->job->arena;
    const char *path = own_file(arena, library, format(arena, "lib/profrun/%s", library));
    if (!path)
        return FAIL(error, "%s is missing from this installation of profrun", library);
    /* LD_PRELOAD cannot quote, so a link stands in for a path that would need it. */
    const char *link = execution_fixed_length_path(execution, library);
    if (strpbrk(path, " :") && strpbrk(link, " :"))
        return FAIL(error, "%s cannot be preloaded: its path and TMPDIR both hold a space or a colon", path);
    if (strpbrk(path, " :") && symlink(path, link) != 0 && errno != EEXIST)
        return FAIL(error, "cannot make a link to %s: %s", path, strerror(errno));
    environment_preload(arena, &execution->launch.environment, strpbrk(path, " :") ? link : path);
    return true;
}
