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

static RegionRecord record_of_region(const MeasuredRegion *measured)
{
    const Tally *tally = &measured->tally;
    RegionRecord region = {.name = measured->name,
                           .calls = tally->calls,
                           .events = tally->costs.events,
                           .estimated = tally->estimated,
                           .why_empty = measured->why_empty,
                           .optional = measured->optional,
                           .is_upper_bound = tally->is_upper_bound,
                           .inner_calls_are_bounds = measured->inner_calls_are_bounds,
                           .accuracy = measured->accuracy,
                           .per_call = measured->spread};
    memcpy(region.in_copies, tally->in_copies, sizeof region.in_copies);
    memcpy(region.totals, tally->costs.totals, sizeof region.totals);
    return region;
}

Record record_for_run(Arena *arena, const Profile *profile, const RunOptions *options)
{
    Record record = record_new(arena, profile->name);
    record.rank = options->rank;
    record.shard = options->shard;
    record.is_selection = options->is_selection;
    record.base_commit = options->commit;
    return record;
}

Record record_of_measurement(const Setup *setup, const RunOptions *options, const Measurement *measurement)
{
    const Job *job = &setup->job;
    Record record = record_for_run(job->arena, job->profile, options);
    record.command = job->command;
    record.ending = ending_of(measurement);
    record.seconds = (double)(int64_t)(measurement->outcome.seconds * 1000) / 1000;
    record.engine = (EngineRecord){setup->engine->name, setup->plan.version, measurement->command};
    record.instrumentation =
        (Instrumentation){measurement->began_at, measurement->began_because, measurement->switches};
    record.fingerprint = fingerprint_of(job, setup->engine, &setup->plan, measurement);
    record.own_code = own_code_of(job->arena, job->profile);
    EACH (limited, job->targets->limited)
        if (limited->aliases.count)
            PUSH(job->arena, record.aliases, (Alias){limited->name, limited->aliases});
    EACH (region, measurement->regions)
        PUSH(job->arena, record.regions, record_of_region(region));
    EACH (warning, measurement->warnings)
        PUSH(job->arena, record.warnings, *warning);
    return record;
}
