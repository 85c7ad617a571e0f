#include "engines/native/native.h"

#include "base/files.h"
#include "engines/keys.h"
#include "engines/markers.h"
#include "engines/native/calltree.h"

static const char *region_key_of_callgrind(const Region *region)
{
    if (region->skip || region->count)
        return region->skip ? "skip" : "count";
    if (region->from.count)
        return "from";
    if (region->marker.text && region->exclude.count)
        return "exclude, on a marker";
    return region->threads == THREADS_ALL && region_kind(region) != REGION_PROGRAM ? "threads" : NULL;
}

static bool check_without_inner(const Job *job, Error *error)
{
    EACH (target, job->targets->regions)
        if (target->whole_object)
            return FAIL_AT(error, target->region->name.place,
                           "with `inner: no`, region '%s' needs `functions`: otherwise every function of its object "
                           "would have to be timed",
                           target->region->name.text);
    EACH (limited, job->targets->limited)
        return FAIL(error,
                    "with `inner: no`, the calls inside a region are not counted, so calls(%s) cannot be limited",
                    limited->name);
    return true;
}

bool native_plan(const Job *job, const char *engine, const char *needs, Plan *plan, Error *error)
{
    const char *key;
    if (!refuse_keys_of_callgrind(job->profile, engine, false, error) || !refuse_heap(job->profile, engine, error))
        return false;
    EACH (region, job->profile->regions)
        if ((key = region_key_of_callgrind(region)))
            return FAIL_AT(error, region->name.place,
                           "the %s engine cannot honour '%s' in region '%s'; only profgrind and callgrind can", engine,
                           key, region->name.text);
    if (!job->program->executable)
        return FAIL(error, "%s is a script, and the %s engine cannot follow it; run the real program",
                    job->program->name, engine);
    if (needs)
        return FAIL(error, "%s is not ready for the %s engine; it needs %s", job->program->name, engine, needs);
    if (job->targets->regions.count > MAX_TRACED_REGIONS)
        return FAIL(error, "the %s engine takes at most %d regions; choose some with -r", engine, MAX_TRACED_REGIONS);
    if (job->profile->inner == NO && !check_without_inner(job, error))
        return false;
    plan->events = events_from("ns");
    plan->command = job->command;
    plan->version = "built into the program";
    return markers_check(job, error);
}

void native_warn_of_libraries(const Job *job, Plan *plan, bool (*is_seen)(const Object *library), const char *why)
{
    if (job->profile->inner == NO)
        return;
    EACH (item, job->program->objects) {
        const Object *library = *item;
        if (!library->is_executable && !object_is_system(library) &&
            !starts_with(path_base(library->path), "libprofrun.") && !(is_seen && is_seen(library)))
            WARN(job->arena, plan->caveats, NOTE_ENGINE, "the engine cannot see into %s: %s", library->path, why);
    }
}

bool native_check_entries(const Job *job,
                          bool (*check)(const Job *job, const Region *region, const Entry *entry, Error *error),
                          Error *error)
{
    EACH (target, job->targets->regions) {
        /* Only `profrun check` gets here with such a region, when it tries an engine that was not chosen. */
        if (target->member_spans.hosts.count && !target->functions.count)
            return FAIL(error, "region '%s' is lines or inlined copies, which nothing calls",
                        target->region->name.text);
        const Entries groups[] = {target->whole_object ? (Entries){0} : target->functions, target->within,
                                  target->exclude};
        for (size_t i = 0; i < COUNT_OF(groups); i++) {
            /* A function of the same name in a system library is not the one that the user meant. */
            bool is_own = entries_have_own(groups[i]);
            EACH (entry, groups[i])
                if (!(is_own && object_is_system(entry->object)) && !check(job, target->region, entry, error))
                    return false;
        }
        if (target->whole_object &&
            !check(job, target->region, &(Entry){.object = target->object, .name = "every function"}, error))
            return false;
    }
    return true;
}

static ProcessRole role_of(void *self, pid_t pid)
{
    SCRATCH(arena);
    const Job *job = self;
    const char *running = path_real(&arena, format(&arena, "/proc/%d/exe", pid));
    return running && equal(running, job->program->executable->path) ? PROCESS_MEASURED : PROCESS_OTHER;
}

bool native_launch(const Execution *execution, Strings command, Measurement *measurement, Error *error)
{
    Watcher watcher = {.self = (void *)execution->job, .role_of = role_of};
    measurement->command = command;
    return launch_run(&execution->launch, command, &watcher, &measurement->outcome, error);
}
