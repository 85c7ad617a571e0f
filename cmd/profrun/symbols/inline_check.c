#include "symbols/inline_check.h"

#include <signal.h>

#include "symbols/inlines.h"

typedef struct {
    VECTOR(InlineQuery) queries;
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

static void ask_about(InlineCheck *check, Questions *questions, const Target *target, LocatedTexts names,
                      Entries entries)
{
    Arena *arena = &check->arena;
    Strings *measured = NEW(arena, Strings, 1);
    /* A system library that merely has a namesake of the user's function is not worth its DWARF. */
    bool is_own = entries_have_own(entries);
    EACH (entry, entries) {
        if (!is_own || names.count > 1 || !object_is_system(entry->object))
            want_object(arena, questions, entry->object);
        EACH (symbol, entry->symbols)
            PUSH(arena, *measured, *symbol);
    }
    SORT(*measured, compare_strings);
    EACH (name, names) {
        Pattern *pattern = NEW(arena, Pattern, 1);
        *pattern = pattern_compile(arena, name->text);
        InlineQuery query = {pattern, MATCH_TAIL, measured, NEW(arena, Strings, 1)};
        EACH (symbol, *measured)
            if (query.weakest != MATCH_WHOLE && pattern_match_symbol(pattern, *symbol) == MATCH_WHOLE)
                query.weakest = MATCH_WHOLE;
        PUSH(arena, questions->queries, query);
        PUSH(arena, check->found, (Inlined){.target = target, .name = name->text});
    }
    /* A name may match in a library alone because the program's own function is inlined everywhere. */
    if (names.count && !target->object)
        want_object(arena, questions, check->program->executable);
}

static void *run_check(void *argument)
{
    InlineCheck *check = argument;
    Questions questions = {0};
    EACH (target, check->targets->regions) {
        const Region *region = target->region;
        if (!target->whole_object)
            ask_about(check, &questions, target, region->functions, target->functions);
        ask_about(check, &questions, target, region->within, target->within);
        ask_about(check, &questions, target, region->exclude, target->exclude);
        ask_about(check, &questions, target, region->from, target->from);
        ask_about(check, &questions, target, region->to, target->to);
    }
    EACH (object, questions.objects)
        find_inliners(&check->arena, *object, questions.queries.items, questions.queries.count);
    size_t kept = 0;
    for (size_t i = 0; i < questions.queries.count; i++) {
        check->found.items[i].callers = *questions.queries.items[i].callers;
        if (check->found.items[i].callers.count)
            check->found.items[kept++] = check->found.items[i];
    }
    check->found.count = kept;
    return NULL;
}

void inline_check_start(InlineCheck *check, const Program *program, const Targets *targets)
{
    *check = (InlineCheck){.program = program, .targets = targets};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    check->running = pthread_create(&check->thread, NULL, run_check, check) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!check->running)
        run_check(check);
}

void inline_check_wait(InlineCheck *check)
{
    if (check->running)
        pthread_join(check->thread, NULL);
    check->running = false;
}

const char *inlined_warning(Arena *arena, const Inlined *inlined)
{
    return format(arena,
                  "region '%s': '%s' is inlined into %s, and those calls are not counted as calls of it; "
                  "mark it noinline, or measure those callers",
                  inlined->target->region->name.text, inlined->name, join_some(arena, inlined->callers, 6));
}
