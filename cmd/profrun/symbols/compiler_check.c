#include "symbols/compiler_check.h"

#include <signal.h>

#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/folding.h"
#include "symbols/foreign.h"
#include "symbols/inlines.h"

typedef struct {
    VECTOR(InlineQuery) queries;
    VECTOR(const Target *) askers; /* for each query */
    VECTOR(const Object *) objects;
} Questions;

static void want_object(Arena *arena, Questions *questions, const Object *object)
{
    EACH (known, questions->objects)
        if (*known == object)
            return;
    if (object)
        PUSH(arena, questions->objects, object);
}

static void ask_about(CompilerCheck *check, Questions *questions, const Target *target, LocatedTexts names,
                      Entries entries)
{
    Arena *arena = &check->arena;
    Strings *measured = NEW(arena, Strings, 1);
    /* A system library that merely has a namesake of the user's function is not worth its DWARF. */
    bool is_own = entries_have_own(entries), has_async_body = false;
    EACH (entry, entries) {
        if (!is_own || names.count > 1 || !object_is_system(entry->object))
            want_object(arena, questions, entry->object);
        EACH (symbol, entry->symbols)
            PUSH(arena, *measured, *symbol);
        has_async_body |= entry->is_async_body;
    }
    SORT(*measured, compare_strings);
    EACH (name, names) {
        Pattern *pattern = NEW(arena, Pattern, 1);
        *pattern = pattern_compile(arena, name->text);
        InlineQuery query = {pattern, .measured = measured, .wants_only_async = has_async_body && names.count == 1,
                             .found = NEW(arena, Inliners, 1)};
        Strings matched = {0};
        EACH (symbol, *measured) {
            Match match = pattern_match_symbol(pattern, *symbol);
            query.weakest = MAX(query.weakest, match);
            if (match && !pattern->has_wildcard && !is_in_standard_namespace(arena, source_name(arena, *symbol)))
                PUSH(arena, matched, *symbol);
        }
        query.wants_only_own = matched.count > 0;
        query.own_crate = matched.count ? find_own_crate(arena, check->program->executable, matched) : NULL;
        PUSH(arena, questions->queries, query);
        PUSH(arena, questions->askers, target);
    }
    /* A name may match in a library alone because the program's own function is inlined everywhere. */
    if (names.count && !target->object)
        want_object(arena, questions, check->program->executable);
}

static void note_inliners(CompilerCheck *check, const Target *target, const InlineQuery *query)
{
    Arena *arena = &check->arena;
    Strings *inlined = &check->findings[target - check->targets->regions.items].inlined;
    EACH (caller, query->found->callers)
        PUSH(arena, *inlined, format(arena, "%s into %s", query->pattern->text, *caller));
    SORT(*inlined, compare_strings);
    if (query->found->callers.count)
        PUSH(arena, check->warnings,
             format(arena,
                    "region '%s': '%s' is inlined into %s, and those calls are not counted as calls of it; %s, or "
                    "measure those callers",
                    target->region->name.text, query->pattern->text, join_some(arena, query->found->callers, 6),
                    inlining_remedy(query->found)));
}

/* A file may have debug information for some units only, such as those of Rust's standard library. */
static void note_undescribed(CompilerCheck *check, const Object *object, bool is_unreadable)
{
    DebugInfo info = debug_info_open(object->path);
    EACH (target, check->targets->regions) {
        Entries entries = target->kind == REGION_WINDOW ? target->from : target->functions;
        bool *is_unknown = &check->findings[target - check->targets->regions.items].is_inlining_unknown;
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

static void *run_check(void *argument)
{
    CompilerCheck *check = argument;
    Arena *arena = &check->arena;
    Questions questions = {0};
    check->findings = NEW(arena, RegionFindings, check->targets->regions.count);
    EACH (target, check->targets->regions) {
        const Region *region = target->region;
        if (!target->whole_object)
            ask_about(check, &questions, target, region->functions, target->functions);
        ask_about(check, &questions, target, region->within, target->within);
        ask_about(check, &questions, target, region->exclude, target->exclude);
        ask_about(check, &questions, target, region->from, target->from);
        ask_about(check, &questions, target, region->to, target->to);
    }
    EACH (object, questions.objects) {
        const char *problem = find_inliners(arena, *object, questions.queries.items, questions.queries.count);
        if (object_is_system(*object))
            continue;
        if (problem)
            PUSH(arena, check->warnings,
                 format(arena, "inlining in %s could not be checked, so calls may be missing: %s", (*object)->path,
                        problem));
        note_undescribed(check, *object, problem != NULL);
        note_folded(check, *object);
    }
    for (size_t i = 0; i < questions.queries.count; i++)
        note_inliners(check, *AT(questions.askers, i), &questions.queries.items[i]);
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
