#include "symbols/hooks.h"

#include <regex.h>

#include "symbols/demangle.h"

typedef struct {
    Name symbol;
    const Hook *hook;
} HookRow;

/* Constructors are left out: a test macro names its classes like its functions, so a constructor would match too. */
static bool has_shape(const regex_t *shape, const Entry *entry)
{
    SCRATCH(arena);
    EACH (symbol, entry->symbols) {
        Signature signature = signature_parse(&arena, source_name(&arena, *symbol));
        size_t count = signature.scopes.count;
        bool is_constructor =
            count > 1 && equal(signature.scopes.items[count - 1].name, signature.scopes.items[count - 2].name);
        if (!is_constructor && regexec(shape, signature_path(&arena, &signature, 0), 0, NULL, 0) == 0)
            return true;
    }
    return false;
}

Entries hook_entries(Arena *arena, Objects objects, const Hook *hook)
{
    Entries entries = entries_of_symbols(arena, objects, hook->name);
    regex_t shape;
    if (hook->shape && regcomp(&shape, hook->shape, REG_EXTENDED | REG_NOSUB) == 0) {
        KEEP_THOSE(entries, entry, has_shape(&shape, entry));
        regfree(&shape);
    }
    return entries;
}

/* One hook that is inlined into another does no harm. */
static void warn_of_copies(Arena *arena, const Program *program, const Hook *list, Entries entries, Caveats *caveats)
{
    CopyFinder finder = {arena, .program = program};
    for (const Hook *hook = list; hook->name; hook++)
        if (hook->if_inlined)
            PUSH(arena, finder.names, hook->name);
    for (const Hook *hook = list; hook->name; hook++) {
        InlinedFunctions copies = hook->if_inlined ? copies_find(&finder, NULL, hook->name) : (InlinedFunctions){0};
        Entries harmless = entries;
        if (hook->at_exit == STEP_RESTART)
            /* The test's function calls this hook and is a hook itself, so a copy in another hook is not harmless here.
             */
            harmless.count = 0;
        copies = copies_outside(arena, copies, harmless);
        if (copies.count)
            WARN(arena, *caveats, LOST_CALLS, "the suite's '%s' is inlined into %s, so %s; build the suite without LTO",
                 hook->name, join_some(arena, inlined_hosts(arena, copies), 3), hook->if_inlined);
    }
}

Hooks hooks_resolve(Arena *arena, const Program *program, const Hook *list, Caveats *caveats)
{
    Hooks hooks = {.by_symbol = TABLE(Name, HookRow)};
    for (const Hook *hook = list; hook->name; hook++) {
        Entries entries = hook_entries(arena, program->objects, hook);
        entries_join(arena, &hooks.entries, entries);
        EACH (entry, entries)
            EACH (symbol, entry->symbols) {
                HookRow *row = table_put(arena, &hooks.by_symbol, &(Name){intern(*symbol)});
                row->hook = row->hook ? row->hook : hook;
            }
    }
    warn_of_copies(arena, program, list, hooks.entries, caveats);
    return hooks;
}

const Hook *hooks_find(const Hooks *hooks, const char *symbol)
{
    const HookRow *row = symbol ? table_get(&hooks->by_symbol, &(Name){intern(symbol)}) : NULL;
    return row ? row->hook : NULL;
}

Name name_in_test(Name symbol)
{
    static const char *const generated[] = {"DOCTEST_ANON_FUNC_",
                                            "DOCTEST_ANON_CLASS_",
                                            "DOCTEST_ANON_TMP_",
                                            "DOCTEST_ANON_PROXY_",
                                            "CATCH2_INTERNAL_TEST_",
                                            "CATCH2_INTERNAL_TEMPLATE_TEST_",
                                            "C_A_T_C_H_T_E_S_T_",
                                            "C_A_T_C_H_T_E_M_P_L_A_T_E_T_E_S_T_F_U_N_C_",
                                            "C_A_T_C_H_T_E_M_P_L_A_T_E_T_E_S_T_"};
    SCRATCH(arena);
    Name name = demangled_name(symbol);
    for (size_t i = 0; i < COUNT_OF(generated); i++)
        for (const char *start; (start = strstr(name, generated[i]));) {
            const char *number = start + strlen(generated[i]);
            name = intern(
                format(&arena, "%.*sTEST_CASE%s", (int)(start - name), name, number + strspn(number, "0123456789")));
        }
    return name;
}
