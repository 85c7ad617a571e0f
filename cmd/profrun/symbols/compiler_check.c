#include "symbols/compiler_check.h"

#include <signal.h>

#include "symbols/debug_info.h"
#include "symbols/folding.h"

/* A file may have debug information for some units only, such as those of Rust's standard library. */
static void note_undescribed(CompilerCheck *check, const Object *object)
{
    bool is_unreadable = false;
    EACH (unreadable, check->targets->unreadable)
        is_unreadable |= *unreadable == object;
    DebugInfo info = debug_info_open(object->path);
    EACH (target, check->targets->regions) {
        Entries entries = target->kind == REGION_WINDOW ? target->from : target->functions;
        bool *is_unknown = &check->is_inlining_unknown[target - check->targets->regions.items];
        EACH (entry, entries)
            if (!*is_unknown && entry->object == object && !target->whole_object)
                *is_unknown = is_unreadable || !debug_info_unit(&info, entry->address);
    }
    debug_info_close(&info);
}

static void note_folded(CompilerCheck *check, const Object *object)
{
    Arena *arena = &check->arena;
    Entries entries = {0};
    Strings regions = {0};
    EACH (target, check->targets->regions) {
        const Entries groups[] = {target->whole_object ? (Entries){0} : target->functions, target->within,
                                  target->exclude, target->from, target->to};
        for (size_t i = 0; i < COUNT_OF(groups); i++)
            EACH (entry, groups[i])
                if (entry->object == object) {
                    PUSH(arena, entries, *entry);
                    PUSH(arena, regions, target->region->name.text);
                }
    }
    const Strings *folded = entries.count ? find_folded(arena, object, entries) : NULL;
    for (size_t i = 0; i < entries.count; i++)
        if (folded[i].count)
            strings_add_once(arena, &check->warnings,
                             format(arena, "region '%s': %s", regions.items[i],
                                    explain_folding(arena, entries.items[i].name, folded[i])));
}

static bool has_named_function(const Targets *targets, const Object *object)
{
    EACH (target, targets->regions) {
        const Entries groups[] = {target->whole_object ? (Entries){0} : target->functions, target->within,
                                  target->exclude, target->from, target->to};
        for (size_t i = 0; i < COUNT_OF(groups); i++)
            EACH (entry, groups[i])
                if (entry->object == object)
                    return true;
    }
    return false;
}

static void *run_check(void *argument)
{
    CompilerCheck *check = argument;
    check->is_inlining_unknown = NEW(&check->arena, bool, check->targets->regions.count);
    EACH (object, check->program->objects)
        if (!object_is_system(*object) && has_named_function(check->targets, *object)) {
            note_undescribed(check, *object);
            note_folded(check, *object);
        }
    return NULL;
}

void compiler_check_start(CompilerCheck *check, const Program *program, const Targets *targets)
{
    *check = (CompilerCheck){.program = program, .targets = targets};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    check->running = pthread_create(&check->thread, NULL, run_check, check) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!check->running)
        run_check(check);
}

void compiler_check_wait(CompilerCheck *check)
{
    if (check->running)
        pthread_join(check->thread, NULL);
    check->running = false;
}
