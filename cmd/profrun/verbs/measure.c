#include "verbs/measure.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "launch/signals.h"
#include "store/record.h"

static const char *keep_piece(void *folder, const Piece *piece, Error *error)
{
    return run_folder_add_costs(folder, piece->region, piece->label, piece->costs, piece->calls, piece->is_urgent,
                                error);
}

static const char *drop_piece(void *unused, const Piece *piece, Error *error)
{
    (void)unused, (void)error;
    return intern(piece->label);
}

static bool run_in(Setup *setup, const Workspace *workspace, RunFolder *folder, Measurement *measurement, Error *error)
{
    Job job = setup->job;
    job.workspace = workspace->path;
    job.launch.keeper = workspace->keeper.pid;
    job.keeper = folder;
    job.keep_piece = folder ? keep_piece : drop_piece;
    return engine_run(setup->engine, &job, &setup->plan, measurement, error);
}

bool measure_unstored(Setup *setup, Measurement *measurement, Error *error)
{
    Workspace workspace;
    *measurement = (Measurement){0};
    bool ok =
        workspace_create(setup->job.arena, &workspace, error) && run_in(setup, &workspace, NULL, measurement, error);
    workspace_remove(&workspace);
    return ok;
}

int measurement_status(const Measurement *measurement)
{
    const Outcome *outcome = &measurement->outcome;
    if (outcome->timed_out)
        return STATUS_TIMED_OUT;
    if (measurement->stopped)
        return STATUS_FAILED;
    if (outcome->status != 0)
        return WIFSIGNALED(outcome->status) ? -WTERMSIG(outcome->status) : WEXITSTATUS(outcome->status);
    EACH (region, measurement->regions)
        if (region->why_empty && !region->optional)
            return STATUS_EMPTY_REGION;
    return 0;
}

static void add_warnings(const Setup *setup, const InlineCheck *inlines, Measurement *measurement)
{
    Arena *arena = setup->job.arena;
    EACH (inlined, inlines->found)
        PUSH(arena, measurement->warnings, inlined_warning(arena, inlined));
    if (measurement->outcome.timed_out)
        WARN(arena, measurement->warnings,
             "the time-out of %g s passed, so the program was stopped; what was measured is kept",
             setup->job.launch.timeout);
    else if (measurement->outcome.left_waiting && !measurement->stopped)
        WARN(arena, measurement->warnings,
             "background processes were stopped before they ended; what was measured is kept");
    else if (WIFSIGNALED(measurement->outcome.status) && !measurement->stopped)
        WARN(arena, measurement->warnings, "the program died of %s; what was measured is kept",
             signal_name(WTERMSIG(measurement->outcome.status)));
    if (measurement->stopped)
        PUSH(arena, measurement->warnings, measurement->stopped);
}

static bool store_files(RunFolder *folder, const Measurement *measurement, Error *error)
{
    EACH (path, measurement->own_files)
        if (!run_folder_add_copy(folder, *path, path_base(*path), error))
            return false;
    EACH (region, measurement->regions)
        if (!region->why_empty &&
            !run_folder_add_costs(folder, region->name, NULL, &region->tally.costs, region->tally.calls, false, error))
            return false;
    return true;
}

/* The engine's log often says more. It is kept unless that would disturb an earlier run. */
static void keep_log_of_failure(RunFolder *folder, const Measurement *measurement, Error *error)
{
    enum { TAIL = 1200 };
    Error ignored;
    Text log;
    const char *path = measurement->own_files.count ? measurement->own_files.items[0] : "";
    if (!is_file(path) || !read_file(folder->arena, path, SIZE_MAX - 1, &log, &ignored) || log.length == 0)
        return;
    folder->files.count = 0;
    const char *kept = folder->owned.count ? NULL : run_folder_add_copy(folder, path, path_base(path), &ignored);
    if (kept && run_folder_commit(folder, NULL, &ignored))
        error_set(error, error->status, "%s\n  the engine's log is %s", error->message, kept);
    else
        error_set(error, error->status, "%s\n  the engine's log ends:\n%s", error->message,
                  trimmed(folder->arena, log.data + log.length - MIN(log.length, TAIL)));
}

static bool prepare_folder(const Setup *setup, RunFolder *folder, const char *workspace, Error *error)
{
    folder->command = shell_words(setup->job.arena, setup->job.command);
    EACH (target, setup->targets.regions)
        if (!run_folder_check_name(folder, target->region->name.text, error))
            return false;
    return run_folder_announce(folder, workspace, error);
}

static bool run_and_store(Setup *setup, Order order, RunFolder *folder, const Workspace *workspace,
                          Measurement *measurement, Error *error)
{
    long input_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
    InlineCheck inlines;
    inline_check_start(&inlines, &setup->program, &setup->targets);
    bool ok = run_in(setup, workspace, folder, measurement, error);
    inline_check_wait(&inlines);
    if (ok)
        add_warnings(setup, &inlines, measurement);
    else
        keep_log_of_failure(folder, measurement, error);
    ok = ok && store_files(folder, measurement, error);
    json_t *record = ok ? record_of_run(&setup->job, setup->engine, &setup->plan, measurement, &inlines, folder) : NULL;
    arena_release(&inlines.arena);
    json_object_update(record, order.extra);
    if (ok && order.repeat > 1 && measurement_status(measurement) == 0)
        ok = repeat_runs(setup, measurement, order.repeat, input_offset, record, error);
    ok = ok && run_folder_commit(folder, record, error);
    json_decref(record);
    return ok;
}

int measure(const Arguments *arguments, Setup *setup, Order order, const char **stored)
{
    Arena *arena = setup->job.arena;
    Error error;
    RunFolder folder = {.lock = -1};
    Workspace workspace;
    Measurement measurement = {0};
    setup->job.launch.shows_clock = order.is_alone && !option_given(arguments, OPTION_QUIET);
    bool ok = workspace_create(arena, &workspace, &error) &&
              run_folder_open(arena, &folder, setup->job.profile, order.path, &error) &&
              prepare_folder(setup, &folder, workspace.path, &error) &&
              run_and_store(setup, order, &folder, &workspace, &measurement, &error);
    workspace_remove(&workspace);
    run_folder_close(&folder);
    int status = ok ? measurement_status(&measurement) : complain(arguments, &error);
    if (ok && option_given(arguments, OPTION_VERBOSE)) {
        say(format(arena, "ran: %s", shell_words(arena, measurement.command)));
        if (measurement.began_at) {
            say(format(arena, "instrumentation began at: %s (%s)", measurement.began_at, measurement.began_because));
            say(format(arena, "switches of instrumentation: %s", with_commas(arena, measurement.switches)));
        }
    }
    measurement_release(&measurement);
    *stored = ok ? folder.path : NULL;
    return status;
}
