/* A profile's runs, one folder for each, named by time. */
#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "store/folder.h"
#include "store/run.h"

enum { ABANDONED_AFTER_SECONDS = 60 };

const char *series_path(Arena *arena, const Profile *profile)
{
    return path_join(arena, profile->output_dir.text, safe_file_name(arena, profile->name));
}

/* Milliseconds keep the names in order, and mkdir decides between runs that begin together. */
const char *series_new_folder(Arena *arena, const char *series, Error *error)
{
    if (!make_folders(series, error))
        return NULL;
    for (;;) {
        struct timespec now;
        struct tm parts;
        char stamp[32];
        clock_gettime(CLOCK_REALTIME, &now);
        strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime_r(&now.tv_sec, &parts));
        const char *path = format(arena, "%s/%s.%03ld", series, stamp, now.tv_nsec / 1000000);
        if (mkdir(path, 0777) == 0)
            return path;
        if (errno != EEXIST) {
            error_set(error, STATUS_FAILED, "cannot make the folder %s: %s", path, strerror(errno));
            return NULL;
        }
    }
}

static void point_latest(const RunFolder *folder)
{
    SCRATCH(arena);
    const char *link = path_join(&arena, folder->series, "latest");
    const char *draft = format(&arena, "%s/.latest-%s", folder->series, path_base(folder->path));
    struct stat status;
    if ((lstat(link, &status) != 0 || S_ISLNK(status.st_mode)) && symlink(path_base(folder->path), draft) == 0 &&
        rename(draft, link) != 0)
        unlink(draft);
}

/* A folder with no run.json takes no place among those kept, and goes only once it is clearly abandoned. */
static void prune(const RunFolder *folder)
{
    SCRATCH(arena);
    Strings names = list_folder(&arena, folder->series);
    const char *latest = path_real(&arena, path_join(&arena, folder->series, "latest"));
    int64_t kept = 1;
    for (size_t i = names.count; i-- > 0;) {
        const char *path = path_join(&arena, folder->series, names.items[i]);
        struct stat status;
        if (!glob_match("????????"
                        "-??????.???",
                        names.items[i]) ||
            equal(path, folder->path) || lstat(path, &status) != 0)
            continue;
        bool is_finished = is_file(path_join(&arena, path, RUN_RECORD));
        bool is_surplus = is_finished
                              ? ++kept > folder->profile->keep
                              : kept >= folder->profile->keep && time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS;
        if (is_surplus && !(latest && equal(path_base(latest), names.items[i])))
            run_folder_remove(path);
    }
}

void series_update(const RunFolder *folder)
{
    point_latest(folder);
    if (folder->profile->keep)
        prune(folder);
}
