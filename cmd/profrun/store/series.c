#include "store/series.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "store/ownership.h"
#include "store/record_json.h"

enum { ABANDONED_AFTER_SECONDS = 60 };

const char *series_path(Arena *arena, const Profile *profile)
{
    return path_join(arena, profile->output_dir.text, safe_file_name(arena, profile->name));
}

/* Milliseconds keep the names in order. If two runs pick the same name, mkdir fails for one, which tries again. */
const char *series_new_folder(Arena *arena, const char *series, Error *error)
{
    if (!make_folders(series, error))
        return NULL;
    for (;;) {
        struct timespec now;
        struct tm calendar;
        char stamp[32];
        clock_gettime(CLOCK_REALTIME, &now);
        strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime_r(&now.tv_sec, &calendar));
        const char *path = format(arena, "%s/%s.%03ld", series, stamp, now.tv_nsec / 1000000);
        if (mkdir(path, 0777) == 0)
            return path;
        if (errno != EEXIST) {
            error_set(error, STATUS_FAILED, "cannot make the folder %s: %s", path, strerror(errno));
            return NULL;
        }
    }
}

static void point_latest(const char *series, const char *finished)
{
    SCRATCH(arena);
    const char *link = path_join(&arena, series, "latest");
    const char *draft = format(&arena, "%s/.latest-%s", series, path_base(finished));
    struct stat status;
    if ((lstat(link, &status) != 0 || S_ISLNK(status.st_mode)) && symlink(path_base(finished), draft) == 0 &&
        rename(draft, link) != 0)
        unlink(draft);
}

/* A folder with no run.json does not count towards `keep`, and is removed only once it is clearly abandoned. */
static void prune(const char *series, const char *finished, int64_t keep, bool is_cut_short)
{
    SCRATCH(arena);
    Strings names = list_folder(&arena, series);
    const char *latest = path_real(&arena, path_join(&arena, series, "latest"));
    int64_t kept = 1;
    for (size_t i = names.count; i-- > 0;) {
        const char *path = path_join(&arena, series, names.items[i]);
        struct stat status;
        if (!glob_match("????????"
                        "-??????.???",
                        names.items[i]) ||
            equal(path, finished) || lstat(path, &status) != 0)
            continue;
        bool is_finished = is_file(path_join(&arena, path, RUN_RECORD));
        bool is_surplus =
            is_finished ? ++kept > keep : kept >= keep && time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS;
        if (is_surplus && !(is_cut_short && holds_run(path, false)) &&
            !(latest && equal(path_base(latest), names.items[i])))
            run_folder_remove(path);
    }
}

void series_update(const char *series, const char *finished, int64_t keep, bool is_cut_short)
{
    point_latest(series, finished);
    if (keep)
        prune(series, finished, keep, is_cut_short);
}

const char *series_find_latest(Arena *arena, const char *root, bool is_series, Error *error)
{
    Strings names = is_series ? split(arena, ".", ' ') : list_folder(arena, root);
    const char *newest = NULL;
    struct timespec newest_time = {0};
    EACH (name, names) {
        const char *path = is_series ? path_join(arena, root, "latest") : format(arena, "%s/%s/latest", root, *name);
        struct stat status;
        if (stat(path_join(arena, path, RUN_RECORD), &status) != 0)
            continue;
        if (status.st_mtim.tv_sec != newest_time.tv_sec ? status.st_mtim.tv_sec > newest_time.tv_sec
                                                        : status.st_mtim.tv_nsec >= newest_time.tv_nsec) {
            newest = path;
            newest_time = status.st_mtim;
        }
    }
    if (!newest)
        error_set(error, STATUS_FAILED, "there is no finished run in %s; name a run folder or a callgrind file", root);
    return newest;
}
