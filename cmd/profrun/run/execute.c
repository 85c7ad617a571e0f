#include "run/execute.h"

#include "engines/registry.h"

static const char *store_part(void *folder, const RegionPart *part, Error *error)
{
    return run_folder_add_costs(folder, part->region, part->label, part->costs, part->calls, part->is_urgent, error);
}

static const char *drop_part(void *unused, const RegionPart *part, Error *error)
{
    (void)unused, (void)error;
    return intern(part->label);
}

bool execute_in(const Setup *setup, const RunOptions *options, const Workspace *workspace, RunFolder *folder,
                Measurement *measurement, Error *error)
{
    Launch launch = {.environment = setup->program.environment,
                     .cwd = setup->program.cwd,
                     .input = setup->job.input,
                     .timeout = setup->job.profile->timeout,
                     .shows_clock = !options->shares_terminal && !options->is_quiet,
                     .output = options->output,
                     .errors = options->errors,
                     .cleaner = workspace->cleaner.pid,
                     .say = options->say};
    Execution execution = {&setup->job, workspace->path, launch, {folder, folder ? store_part : drop_part}};
    return engine_run(setup->engine, &execution, &setup->plan, measurement, error);
}

bool execute_unstored(const Setup *setup, const RunOptions *options, Measurement *measurement, Error *error)
{
    Workspace workspace;
    *measurement = (Measurement){0};
    bool ok = workspace_create(setup->job.arena, setup->engine->sweep, &workspace, error) &&
              execute_in(setup, options, &workspace, NULL, measurement, error);
    workspace_remove(&workspace);
    return ok;
}
