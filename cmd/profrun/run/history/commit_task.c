#include "run/history/commit_task.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/text_file.h"
#include "gate/health.h"
#include "launch/signals.h"
#include "run/against/conditions.h"
#include "run/against/isolation.h"

/* A result is reused for at most this many commits on either side, which bounds the work for each commit. */
enum { REACH = 100 };

typedef struct {
    const Timeline *timeline;
    size_t index;
    bool may_reuse;
    Repository repository;
    Profile profile;
    RunOptions options;
    Side side;
    Kept kept;
    const char *borrowed; /* see side_build_once */
    int log;              /* the file with the program's and profrun's standard error */
} CommitTask;

static Strings files_edited_nearby(Arena *arena, Commits commits, size_t index)
{
    Table seen = TABLE(Name, Name);
    Strings files = {0};
    for (size_t i = index - MIN(index, REACH); i < MIN(commits.count, index + REACH); i++)
        EACH (change, commits.items[i].changes)
            if (change->kind == FILE_EDITED && table_add(arena, &seen, &change->path) == files.count)
                PUSH(arena, files, change->path);
    return files;
}

static void add_input(CommitTask *task, const char *path)
{
    if (!starts_with(path, "/proc/") && !starts_with(path, "/sys/") && !starts_with(path, "/dev/"))
        ((UsedFile *)table_put(task->repository.arena, &task->kept.inputs, &(Name){intern(path)}))->digest =
            digest_of(path);
}

/* Records the files outside the commit that the result depends on. These include the user's untracked files, whose
 * copies are recognised by having the same time as the original. */
static void note_inputs(CommitTask *task)
{
    Arena *arena = task->repository.arena;
    const Side *side = &task->side;
    Table outer = outer_inputs(side);
    Strings sources = outside_code_of(side).sources;
    EACH_ROW (const Input, input, outer)
        add_input(task, input->path);
    EACH (source, sources)
        add_input(task, *source);
    EACH_ROW (const UsedFile, used, task->kept.footprint.used) {
        const char *original = path_join(arena, task->repository.top, used->path);
        if (is_file(original) && time_modified(original) == time_modified(path_join(arena, side->tree.top, used->path)))
            add_input(task, original);
    }
}

static const Kept *kept_if_run(const Timeline *timeline, size_t commit)
{
    const Kept *kept = timeline->known[commit].kept;
    return kept && kept->run ? kept : NULL;
}

/* Tries the nearest earlier commit that has a run. A commit that does not build is passed over like one that is still
 * being built, so it does not matter how soon it failed. */
static bool reuse_result(CommitTask *task, const TreeSurvey *survey)
{
    const Timeline *timeline = task->timeline;
    size_t earlier = task->index;
    while (earlier > 0 && task->index - earlier < REACH && !kept_if_run(timeline, earlier - 1))
        earlier--;
    const Kept *twin = task->may_reuse && earlier > 0 ? kept_if_run(timeline, earlier - 1) : NULL;
    Commits since = {timeline->commits.items + earlier, task->index + 1 - earlier, 0};
    if (!twin || !equal(twin->names, task->kept.names) || !footprint_fits_tree(&twin->footprint, since, survey))
        return false;
    Table unbuilt = task->kept.footprint.unbuilt;
    task->kept = *twin;
    task->kept.footprint.unbuilt = unbuilt;
    task->kept.footprint.names = survey->names;
    return true;
}

static const char *with_log(const CommitTask *task, const char *reason)
{
    Arena *arena = task->repository.arena;
    const char *printed = last_lines(arena, read_output(arena, format(arena, "/proc/self/fd/%d", task->log)));
    return *printed ? format(arena, "%s; it printed:\n%s", reason, printed) : reason;
}

/* Returns the signal that has interrupted it, or 0. */
static int measure_tree(CommitTask *task, TreeSurvey *survey)
{
    Side *side = &task->side;
    Kept *kept = &task->kept;
    Error error;
    survey_begin_run(survey);
    bool ok = side_measure(side, &error);
    survey_end_run(survey, &kept->footprint);
    const Record *record = &side->run.record;
    if (side->finished.interruption || record->ending.interrupted)
        return side->finished.interruption ? side->finished.interruption : SIGINT;
    if (!ok && error.status < 0)
        return -error.status;
    ok = ok && (side->finished.folder || FAIL(&error, "it has nothing to run")) &&
         check_isolation(&side->tree, &side->run.record, task->timeline->began, &error) &&
         check_relative_inputs(side, &error);
    kept->outcome = ok ? KEPT_RAN : KEPT_UNRUN;
    kept->was_cut_off = record->ending.timed_out || record->ending.lost_counts;
    kept->run = ok ? task->repository.base : NULL;
    kept->reason = !ok                            ? copy(task->repository.arena, error.message)
                   : health_of(record).is_partial ? with_log(task, describe_failure(task->repository.arena, record))
                                                  : NULL;
    note_inputs(task);
    /* A source of the user's tree was opened during the build, but the user may have done that. With debug information,
     * check_isolation has already settled it. Without, a second build decides. */
    if (ok && task->borrowed && !record->sources.count && !side_build(side, &error))
        *kept = (Kept){KEPT_UNBUILT,          copy(task->repository.arena, error.message),
                       .top = kept->top,      .sitting = kept->sitting,
                       .names = kept->names,  .footprint = NO_FOOTPRINT,
                       .inputs = kept->inputs};
    return 0;
}

static int build_and_measure(CommitTask *task)
{
    Error error;
    bool is_built = side_build_once(&task->side, &task->borrowed, &error);
    task->kept.top = task->side.tree.top ? task->side.tree.top : "";
    footprint_take_build(&task->side, &task->kept.footprint);
    if (!is_built) {
        task->kept.outcome = KEPT_UNBUILT;
        task->kept.reason = copy(task->repository.arena, error.message);
        return 0;
    }
    TreeSurvey survey = survey_tree(&task->side);
    return reuse_result(task, &survey) ? 0 : measure_tree(task, &survey);
}

/* Every commit's program gets the same kinds of stream, since libc's buffering depends on the kind. */
static bool take_streams(CommitTask *task, Error *error)
{
    char *path = format(task->repository.arena, "%s/.log-XXXXXX", task->timeline->folder);
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    task->log = mkostemp(path, O_CLOEXEC | O_APPEND);
    if (task->log < 0 || nothing < 0 || unlink(path) != 0)
        return FAIL(error, "cannot write in %s: %s", task->timeline->folder, strerror(errno));
    standard_input_rewind(task->timeline->input);
    dup2(nothing, STDOUT_FILENO);
    dup2(task->log, STDERR_FILENO);
    close(nothing);
    return true;
}

int commit_task_run(const Timeline *timeline, size_t commit, bool may_reuse)
{
    Arena *arena = timeline->arena;
    const char *id = timeline->commits.items[commit].id;
    CommitTask task = {
        timeline, commit, may_reuse, timeline->repository, timeline->profile, .options = timeline->options};
    task.options.folder = path_join(arena, timeline->folder, id);
    task.options.is_quiet = task.options.is_in_pool = task.options.shares_terminal = true;
    task.options.jobs = 0;
    task.side = (Side){&task.repository,      &task.profile,
                       &task.options,         true,
                       .is_of_history = true, .watched = files_edited_nearby(arena, timeline->commits, commit)};
    task.kept = (Kept){.sitting = timeline->sitting,
                       .names = use_names_of_commit(arena, timeline->renames, commit, &task.profile),
                       .footprint = NO_FOOTPRINT,
                       .inputs = TABLE(Name, UsedFile)};
    Error error;
    int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    /* A signal that ends the build must end this process too, or the commit would be kept as one that does not build.
     */
    signals_close(-1);
    kept_remove(timeline->folder, id);
    bool ok = take_streams(&task, &error) && repository_set_base(&task.repository, id, &error);
    int interruption = ok ? build_and_measure(&task) : 0;
    side_remove(&task.side);
    dup2(errors, STDERR_FILENO);
    if (interruption)
        return -interruption;
    return ok && kept_write(&task.kept, timeline->folder, id, &error) ? 0 : timeline->options.complain(&error);
}
