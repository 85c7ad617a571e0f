#include "engines/execution.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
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

void *execution_share(const Execution *execution, const char *path, size_t size, Error *error)
{
    int fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
        cause = fd < 0 ? errno : posix_fallocate(fd, 0, (off_t)size);
    void *memory = cause ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        error_set(error, STATUS_FAILED, "cannot write in %s: %s", execution->workspace,
                  strerror(cause ? cause : errno));
    if (fd >= 0)
        close(fd);
    return memory == MAP_FAILED ? NULL : memory;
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
        return FAIL(error, "%s is missing from this installation of profrun; install profrun again", library);
    /* LD_PRELOAD cannot quote, so a link stands in for a path that would need it. */
    const char *link = execution_fixed_length_path(execution, library);
    if (strpbrk(path, " :") && strpbrk(link, " :"))
        return FAIL(error, "%s cannot be preloaded: its path and TMPDIR both hold a space or a colon", path);
    if (strpbrk(path, " :") && symlink(path, link) != 0 && errno != EEXIST)
        return FAIL(error, "cannot make a link to %s: %s", path, strerror(errno));
    environment_preload(arena, &execution->launch.environment, strpbrk(path, " :") ? link : path);
    return true;
}
