#include "profgrind/inputs.h"

#include "profgrind/counts.h"
#include "profgrind/machine.h"

/* Makes the call's path absolute. `path` must hold 2 * VKI_PATH_MAX bytes. Returns false if no path can be found. */
static bool find_path(OpenArguments call, char *path)
{
    char given[VKI_PATH_MAX], link[32] = "/proc/self/cwd";
    read_program_text(call.path, given, sizeof given);
    if (call.folder != VKI_AT_FDCWD)
        VG_(sprintf)(link, "/proc/self/fd/%d", call.folder);
    SSizeT length = *given == '/' ? 0 : VG_(readlink)(link, path, VKI_PATH_MAX - 1);
    if (length < 0 || !*given)
        return false;
    VG_(sprintf)(path + length, "%s%s", length ? "/" : "", given);
    return true;
}

static bool is_first_time(const char *path)
{
    static Table seen = {"files that were opened", sizeof(UWord), sizeof(UWord), NULL, 0, 0};
    UWord hash = 0;
    for (; *path; path++)
        hash = (hash ^ hash >> 32 ^ (UChar)*path) * 0x9e3779b97f4a7c15;
    bool is_new;
    table_put(&seen, &hash, &is_new);
    return is_new;
}

/* A file that the program first writes is no input, even if it reads that later. */
void inputs_before_call(UInt number, const UWord *arguments)
{
    static char path[2 * VKI_PATH_MAX];
    OpenArguments call;
    bool only_looks = is_lookup_call(number, arguments, &call);
    if (!only_looks && !is_open_call(number))
        return;
    call = only_looks ? call : open_arguments(number, arguments);
    struct vg_stat status;
    if (!find_path(call, path) || (only_looks && !sr_isError(VG_(stat)(path, &status))) || !is_first_time(path) ||
        (call.flags & (VKI_O_WRONLY | VKI_O_TRUNC | VKI_O_EXCL)))
        return;
    bool exists = !only_looks && !sr_isError(VG_(stat)(path, &status));
    InputEntry *entry = counts_add(ENTRY_INPUT, sizeof *entry + VG_(strlen)(path) + 1);
    if (exists)
        *entry = (InputEntry){status.size, (Long)(status.mtime * 1000000000 + status.mtime_nsec)};
    VG_(strcpy)((char *)(entry + 1), path);
}
