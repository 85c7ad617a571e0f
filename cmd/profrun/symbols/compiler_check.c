#include "symbols/compiler_check.h"

#include <signal.h>

#include "symbols/debug_info.h"
#include "symbols/folding.h"

/* A file may have debug information for some units only, such as those of Rust's standard library. */
static void note_undescribed(CompilerCheck *check, const Object *object, DebugInfo *info)
{
    bool is_unreadable = false;
    EACH (unreadable, check->targets->unreadable)
        is_unreadable |= *unreadable == object;
    EACH (target, check->targets->regions) {
        Entries entries = target->kind == REGION_WINDOW ? target->from : target->functions;
        bool *is_unknown = &check->is_inlining_unknown[target - check->targets->regions.items];
        EACH (entry, entries)
            if (!*is_unknown && entry->object == object && !target->whole_object && !target->region->is_from_main)
                *is_unknown = is_unreadable || !debug_info_unit(info, entry->address);
    }
}

/* The functions of one object that regions name. `regions` has the region's name for each entry. */
typedef struct {
    Entries entries;
    Strings regions;
} Named;

static Named named_in(Arena *arena, const Targets *targets, const Object *object)
{
    Named named = {0};
    EACH (target, targets->regions) {
        const Entries groups[] = {target->whole_object ? (Entries){0} : target->functions, target->within,
                                  target->exclude, target->from, target->to};
        for (size_t i = 0; i < COUNT_OF(groups); i++)
            EACH (entry, groups[i])
                if (entry->object == object) {
                    PUSH(arena, named.entries, *entry);
                    PUSH(arena, named.regions, target->region->name.text);
                }
    }
    return named;
}

static void note_folded(CompilerCheck *check, const Object *object, Named named)
{
    Arena *arena = &check->arena;
    const Strings *folded = find_folded(arena, object, named.entries);
    for (size_t i = 0; i < named.entries.count; i++)
        if (folded[i].count)
            WARN_OF_REGION(arena, check->caveats, NOTE_FOLDED, named.regions.items[i], ": %s",
                           explain_folding(arena, named.entries.items[i].name, folded[i]));
}

/* The main thread goes on reading the object, and libdw is not safe for threads, so the file is opened anew. */
static void check_object(CompilerCheck *check, const Object *object, Named named)
{
    SCRATCH(arena);
    Error ignored;
    Object *own = object_open(&arena, object->path, &ignored);
    note_undescribed(check, object, own ? object_debug_info(own) : &(DebugInfo){0});
    if (own) {
        note_folded(check, own, named);
        object_close(own);
    }
}

static void *run_check(void *argument)
{
    CompilerCheck *check = argument;
    check->is_inlining_unknown = NEW(&check->arena, bool, check->targets->regions.count);
    EACH (object, check->program->objects) {
        Named named = object_is_system(*object) ? (Named){0} : named_in(&check->arena, check->targets, *object);
        if (named.entries.count)
            check_object(check, *object, named);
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
