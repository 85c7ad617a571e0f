#include "run/measure.h"

#include <unistd.h>

#include "base/files.h"
#include "launch/signals.h"
#include "run/execute.h"
#include "run/provenance.h"
#include "run/repeat.h"
#include "store/ownership.h"

static void warn_of_ending(const Job *job, const Outcome *outcome, Record *record)
{
    Arena *arena = job->arena;
    const Ending *ending = &record->ending;
    const char *kept = ending->lost_counts ? "" : "; what was measured is kept";
    if (ending->timed_out)
        WARN(arena, record->caveats, NOTE_ENDING, "the time-out of %g s passed, so the program was stopped%s",
             job->profile->timeout, kept);
    else if (outcome->left_waiting && !ending->stopped)
        WARN(arena, record->caveats, NOTE_ENDING, "background processes were stopped before they ended%s", kept);
    else if (ending->signal && !ending->stopped)
        WARN(arena, record->caveats, NOTE_ENDING, "the program died of %s%s", signal_name(arena, ending->signal), kept);
    else if (ending->interrupted && !ending->stopped)
        WARN(arena, record->caveats, NOTE_ENDING, "the run was interrupted%s", kept);
    if (ending->stopped)
        WARN(arena, record->caveats, NOTE_ENDING, "%s", ending->stopped);
}

static bool store_files(RunFolder *folder, const Measurement *measurement, Record *record, Error *error)
{
    EACH (path, measurement->engine_files)
        if (!run_folder_add_copy(folder, *path, path_base(*path), error))
            return false;
    EACH (region, record->regions)
        if (!region->why_empty &&
            !run_folder_add_costs(folder, region->name, NULL, &region->tally.costs, region->tally.calls, false, error))
            return false;
    record->engine_files = run_folder_files_of(folder, NULL);
    EACH (region, record->regions)
        region->files = run_folder_files_of(folder, region->name);
    return true;
}

/* The engine's log often explains a failure, so it is stored. The error quotes its last lines instead if the folder
 * holds an earlier run, or is that of one test, which is removed when the whole run ends. */
static void keep_log_of_failure(RunFolder *folder, const Measurement *measurement, Error *error)
{
    Error ignored;
    Text log;
    const char *path = measurement->engine_files.count ? measurement->engine_files.items[0] : "";
    if (!is_file(path) || !read_file(folder->arena, path, SIZE_MAX - 1, &log, &ignored) || log.length == 0)
        return;
    folder->files.count = 0;
    bool lasts = !folder->owned.count && !strstr(folder->path, "/" STAGE "/");
    const char *kept = !lasts ? NULL : run_folder_add_copy(folder, path, path_base(path), &ignored);
    if (kept && run_folder_commit(folder, NULL, &ignored))
        error_set(error, error->status, "%s\n  the engine's log is %s", error->message, kept);
    else
        error_set(error, error->status, "%s\n  the engine's log ends:\n%s", error->message,
                  last_lines(folder->arena, log.data));
}

static bool prepare_folder(const Setup *setup, RunFolder *folder, const char *workspace, Error *error)
{
    folder->command = shell_words(setup->job.arena, setup->job.command);
    EACH (target, setup->targets.regions)
        if (!run_folder_check_name(folder, target->region->name.text, error))
            return false;
    return run_folder_announce(folder, workspace, error);
}

static bool run_and_store(const Setup *setup, const RunOptions *options, RunFolder *folder, const Workspace *workspace,
                          Record *record, Error *error)
{
    off_t input_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
    Measurement measurement;
    CompilerCheck check;
    compiler_check_start(&check, &setup->program, &setup->targets);
    bool ok = execute_in(setup, options, workspace, folder, &measurement, error);
    compiler_check_wait(&check);
    if (!ok)
        keep_log_of_failure(folder, &measurement, error);
    if (ok && options->review.apply)
        options->review.apply(options->review.self, &measurement);
    if (ok) {
        *record = record_of_measurement(setup, options, &check, &measurement);
        warn_of_ending(&setup->job, &measurement.outcome, record);
        ok = repeat_runs(setup, options, input_offset, measurement.outcome.interrupted, record, error) &&
             store_files(folder, &measurement, record, error) && run_folder_commit(folder, record, error);
    }
    arena_release(&check.arena);
    measurement_release(&measurement);
    return ok;
}

static void say_how_it_ran(const RunOptions *options, const Record *record)
{
    SCRATCH(arena);
    const Instrumentation *instrumentation = &record->instrumentation;
    options->say(format(&arena, "ran: %s", shell_words(&arena, record->engine.command)));
    if (!instrumentation->began)
        return;
    options->say(format(&arena, "instrumentation began at: %s (%s)", instrumentation->began, instrumentation->reason));
    options->say(format(&arena, "switches of instrumentation: %s", with_commas(&arena, instrumentation->switches)));
}

/* The base of --against may lack every region. */
static bool store_nothing(const Setup *setup, const RunOptions *options, RunFolder *folder, Record *record,
                          Error *error)
{
    *record = record_for_run(setup->job.arena, setup->job.profile, options);
    return run_folder_commit(folder, record, error);
}

bool measure(const Setup *setup, const RunOptions *options, Record *record, const char **stored, Error *error)
{
    Arena *arena = setup->job.arena;
    RunFolder folder = {.lock = -1};
    Workspace workspace;
    bool ok = workspace_create(arena, setup->engine->sweep, &workspace, error) &&
              run_folder_open(arena, &folder, setup->job.profile, options->folder, error) &&
              prepare_folder(setup, &folder, workspace.path, error) &&
              (setup->targets.regions.count ? run_and_store(setup, options, &folder, &workspace, record, error)
                                            : store_nothing(setup, options, &folder, record, error));
    workspace_remove(&workspace);
    run_folder_close(&folder);
    if (ok && options->is_verbose)
        say_how_it_ran(options, record);
    *stored = folder.path;
    return ok;
}
