#include "run/provenance.h"

#include <sys/wait.h>

#include "analysis/clock_reader.h"
#include "run/fingerprints.h"
#include "run/methods.h"
#include "run/sources.h"
#include "symbols/demangle.h"
#include "symbols/other_names.h"

Record record_for_run(Arena *arena, const Profile *profile, const RunOptions *options)
{
    Record record = record_new(arena, profile->name);
    record.rank = options->rank;
    record.shard = options->shard;
    record.is_selection = options->is_selection;
    record.base_commit = options->commit;
    return record;
}

Ending ending_of(const Measurement *measurement)
{
    int status = measurement->outcome.status;
    return (Ending){.code = WIFSIGNALED(status) ? 0 : WEXITSTATUS(status),
                    .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                    .timed_out = measurement->outcome.timed_out,
                    .stopped = measurement->stopped,
                    .interrupted = measurement->outcome.interrupted && !measurement->outcome.had_finished,
                    .lost_counts = measurement->lost_counts};
}

static bool is_folded(const Result *result, Caveats caveats)
{
    EACH (caveat, caveats)
        if (caveat->kind == NOTE_FOLDED && equal_or_null(caveat->region, result_own_name(result)))
            return true;
    return false;
}

static void describe_result(const Setup *setup, const CompilerCheck *check, Result *result)
{
    const Job *job = &setup->job;
    const Target *target = target_of_result(job, result_own_name(result));
    result->program = program_identity(job->program->path);
    result->size = setup->size;
    result->harness = job->tests ? intern(job->targets->regions.items[0].region->name.text) : NULL;
    result->method = method_of(job, setup->engine, &result->events, result_own_name(result));
    bool is_meant_to = leading_traits(&result->events).is_noisy || (job->tests && job->tests->timing != TIMED_WHOLE);
    result->tally.clock_reader = is_meant_to ? NULL : find_clock_reader(&result->tally);
    if (!target)
        return;
    result->group = target->region->group ? intern(target->region->group) : NULL;
    result->inlined = target->inlined;
    result->method.aspects[METHOD_CODE] =
        is_folded(result, job->targets->doubts.caveats) || is_folded(result, check->caveats) ? "folded" : "own";
    result->is_inlining_unknown = check->is_inlining_unknown[target - job->targets->regions.items];
}

/* A function of an `each` need not run, if another function of the same `each` did. */
static void excuse_unused(Results results)
{
    SCRATCH(arena);
    Table used = TABLE(Name, Name);
    EACH (result, results)
        if (result->group && !result->why_empty)
            table_add(&arena, &used, &result->group);
    EACH (result, results)
        result->optional |= result->why_empty && table_get(&used, &result->group);
}

/* Gives each caveat to the result that it names. One that names no result goes to the run, or to every result if it is
 * a loss. */
static void assign_caveats(Arena *arena, Caveats caveats, Record *record)
{
    SCRATCH(scratch);
    Table names = TABLE(Name, Name);
    EACH (result, record->regions)
        table_add(&scratch, &names, &(Name){intern(result->name)});
    EACH (caveat, caveats) {
        uint32_t row = caveat->region ? table_find(&names, &(Name){intern(caveat->region)}) : NO_ROW;
        Caveats one = {caveat, 1, 0};
        if (row != NO_ROW)
            caveats_join(arena, &AT(record->regions, row)->caveats, one);
        else if (!caveat_is_loss(caveat))
            caveats_join(arena, &record->caveats, one);
        else
            EACH (result, record->regions)
                caveats_join(arena, &result->caveats, one);
    }
}

typedef struct {
    Name object, function;
} Shown;

/* Each object that ran also gets a row whose function is NULL. */
static Table functions_that_ran(Arena *arena, Results results)
{
    Table ran = TABLE(Shown, Shown);
    EACH (result, results)
        EACH_ROW (const Function, function, result->tally.costs.functions) {
            table_add(arena, &ran, &(Shown){function->key.object, function->key.name});
            table_add(arena, &ran, &(Shown){function->key.object, NULL});
        }
    return ran;
}

/* glibc's internal aliases are left out, since no user asks for them. */
static void add_other_names(Arena *arena, const Entry *entry, Name function, Aliases *aliases)
{
    Name shown = outline_name(function, entry->object->path);
    EACH (symbol, entry->symbols) {
        Name other = outline_name(demangled_name(intern(*symbol)), entry->object->path);
        if (other != shown && !starts_with(other, "__GI_") && !starts_with(other, "__EI_"))
            aliases_add(arena, aliases, other, shown);
    }
}

/* A limit may be given later, to `diff` or `merge`, so the aliases of every function that ran are recorded. */
static Aliases aliases_of(const Job *job, Results results)
{
    SCRATCH(scratch);
    Aliases aliases = {0};
    Table ran = functions_that_ran(&scratch, results);
    EACH (object, job->program->objects) {
        Name path = intern((*object)->path);
        if ((*object)->is_loader || !table_get(&ran, &(Shown){path, NULL}))
            continue;
        Entries entries = functions_of_many_names(&scratch, *object);
        EACH (entry, entries)
            EACH (symbol, entry->symbols) {
                Name function = demangled_name(intern(*symbol));
                if (table_get(&ran, &(Shown){path, function}))
                    add_other_names(job->arena, entry, function, &aliases);
            }
    }
    EACH (limited, job->targets->limited)
        EACH (name, limited->aliases)
            aliases_add(job->arena, &aliases, limited->name, *name);
    return aliases;
}

Record record_of_measurement(const Setup *setup, const RunOptions *options, const CompilerCheck *check,
                             Measurement *measurement)
{
    const Job *job = &setup->job;
    Record record = record_for_run(job->arena, job->profile, options);
    record.command = job->command;
    record.ending = ending_of(measurement);
    record.seconds = (double)(int64_t)(measurement->outcome.seconds * 1000) / 1000;
    record.engine = (EngineRecord){setup->engine->name, setup->plan.version, measurement->command};
    record.instrumentation =
        (Instrumentation){measurement->began_at, measurement->began_because, measurement->switches};
    record.own_code = own_code_of(job->arena, job->profile);
    record.regions = measurement->regions;
    record.aliases = aliases_of(job, record.regions);
    record.inputs = measurement->inputs;
    sources_take(setup, &record);
    EACH (folder, record.own_code.folders)
        *folder = path_in_original(job->arena, job->profile->copy, *folder);
    EACH (path, record.own_code.paths)
        *path = path_in_original(job->arena, job->profile->copy, *path);
    fingerprints_take(setup, measurement);
    EACH (result, record.regions)
        describe_result(setup, check, result);
    excuse_unused(record.regions);
    assign_caveats(job->arena, measurement->caveats, &record);
    assign_caveats(job->arena, check->caveats, &record);
    return record;
}
