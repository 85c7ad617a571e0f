#include "engines/callgrind/namesakes.h"

#include "base/files.h"
#include "engines/advice.h"
#include "symbols/demangle.h"

static bool is_planned(const Session *session, const char *path)
{
    EACH (object, session->job->program->objects)
        if (equal((*object)->path, path))
            return true;
    return false;
}

static const char *namesake_in(const Object *object, Entries entries)
{
    return entries.count ? entries_namesake((Objects){(Object **)&object, 1, 1}, entries) : NULL;
}

static void check_namesakes(const Session *session, const RegionPlan *plan, const Object *object)
{
    Arena *arena = session->job->arena;
    Caveats *caveats = &session->measurement->caveats;
    const Target *target = plan->target;
    const char *region = target->region->name.text, *namesake;
    if (session->plan->toggles && (namesake = namesake_in(object, target->functions)))
        WARN_OF_REGION(arena, *caveats, NOTE_NAME, region,
                       ": %s, which the program loaded, also has a '%s'; if the region calls that one, its cost is "
                       "missing. Set `children: yes`, which makes profrun tell the two apart",
                       object->path, demangle(arena, namesake));
    const Entries watched[] = {plan->counts_calls || plan->spans_threads ? target->functions : (Entries){0},
                               target->from, target->to};
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        if ((namesake = namesake_in(object, watched[i])))
            WARN_OF_REGION(arena, *caveats, NOTE_NAME, region,
                           ": %s, which the program loaded, also has a '%s', and callgrind cannot tell the two apart; "
                           "if that one ran, it opened or closed the region. Choose a function whose name is unique",
                           object->path, demangle(arena, namesake));
}

/* valgrind reads a file's symbols once, so code in a second mapping of it has no names. */
static void check_namespaces(const Session *session, const Target *target)
{
    const Object *opener = program_user_of(session->job->program, "dlmopen");
    for (size_t i = 0; opener && i < TARGET_GROUPS; i++)
        EACH (entry, target_group(target, i))
            if (!entry->object->is_executable)
                WARN_OF_REGION(session->job->arena, session->measurement->caveats, NOTE_ENGINE,
                               target->region->name.text,
                               ": %s uses dlmopen, and if that loaded a second copy of %s, callgrind does not know the "
                               "functions in it; copy the file under another name, load that, and name it in `object`",
                               path_base(opener->path), path_base(entry->object->path));
}

static bool names_functions(const CallgrindPlan *plan)
{
    EACH (region_plan, plan->regions)
        if (region_plan->target->kind == REGION_FUNCTIONS)
            return true;
    return plan->roles.count > 0;
}

void check_loaded_objects(const Session *session)
{
    const CallgrindPlan *plan = session->plan;
    EACH (region_plan, plan->regions)
        check_namespaces(session, region_plan->target);
    for (size_t i = 0; names_functions(plan) && i < session->loaded.count; i++) {
        const char *path = session->loaded.items[i];
        const Object *object = is_valgrind_object(path) ? NULL : loaded_object(plan->splitter.loaded, path);
        /* Late start never begins in another program. */
        if (!object || (object->is_executable && plan->beginning == BEGIN_LATE))
            continue;
        EACH (region_plan, plan->regions) {
            if (!is_planned(session, path))
                check_namesakes(session, region_plan, object);
            advise_on_other_copy(session->job, region_plan->target, object, session->loaded, session->measurement);
        }
    }
}
