#include "engines/profgrind/known_routines.h"

#include "costs/routines.h"
#include "symbols/code.h"

/* A fortified routine has the same first arguments. */
static size_t routine_of_symbol(const char *symbol)
{
    static const char *const others[][2] = {{"__memcpy_chk", "memcpy"},   {"__memmove_chk", "memmove"},
                                            {"__mempcpy_chk", "mempcpy"}, {"__memset_chk", "memset"},
                                            {"__wmemset_chk", "wmemset"}, {"__memcmpeq", "memcmp"}};
    for (size_t i = 0; starts_with(symbol, "__") && i < COUNT_OF(others); i++)
        if (symbol_is(symbol, others[i][0]))
            return routine_named(others[i][1]);
    for (size_t i = ROUTINE_FREE; i < ROUTINE_KINDS; i++)
        if (*symbol == *routine_kinds[i].name && symbol_is(symbol, routine_kinds[i].name))
            return i;
    return NO_ROUTINE;
}

/* An IFUNC's resolver takes the address of each implementation. If the processor's code cannot be decoded, the
 * implementations are found by their names. */
static void add_implementations(Arena *arena, const Object *object, const Symbol *resolver, uint32_t routine,
                                KnownRoutines *found)
{
    for (CodeCursor cursor = code_cursor_at(object, resolver->address, resolver->size); code_cursor_next(&cursor);)
        if (cursor.instruction.kind == INSTRUCTION_TAKES_ADDRESS && object_code(object, cursor.instruction.operand, 1))
            PUSH(arena, *found, (KnownRoutine){cursor.instruction.operand, routine});
    const char *prefix = format(arena, "__%s_", routine_kinds[routine].name);
    for (size_t i = 0; !object->processor && i < object->functions.count; i++)
        if (starts_with(object->functions.items[i].name, prefix))
            PUSH(arena, *found, (KnownRoutine){object->functions.items[i].address, routine});
}

static void add_those_of_libc(Arena *arena, const Object *object, KnownRoutines *found)
{
    bool is_shared = is_libc(object->path) && object_function(object, "__libc_start_main"),
         is_linked_in = !object->interpreter && object->is_executable && object_function(object, "__libc_setup_tls"),
         has_allocator = is_shared || (is_linked_in && object_function(object, "_int_malloc"));
    for (size_t i = 0; (is_shared || is_linked_in) && i < object->functions.count; i++) {
        const Symbol *symbol = &object->functions.items[i];
        uint32_t routine = (uint32_t)routine_of_symbol(symbol->name);
        if (routine && symbol->is_ifunc)
            add_implementations(arena, object, symbol, routine, found);
        else if (routine && (routine_kinds[routine].is_allocator ? has_allocator : is_shared))
            PUSH(arena, *found, (KnownRoutine){symbol->address, routine});
    }
}

/* A stripped Python has no symbol for the collector. It is then found among the unnamed callees of PyGC_Collect, since
 * an explicit collection calls the same function as an automatic one. */
static void add_collector(Arena *arena, const Object *object, KnownRoutines *found)
{
    const Symbol *collect = object_function(object, "PyGC_Collect");
    if (!collect)
        return;
    EACH (symbol, object->functions)
        if (starts_with(symbol->name, "gc_collect_") || equal(symbol->name, "_PyGC_Collect"))
            if (!strstr(symbol->name, ".cold"))
                PUSH(arena, *found, (KnownRoutine){symbol->address, ROUTINE_COLLECTOR});
    for (CodeCursor cursor = code_cursor_at(object, collect->address, collect->size); code_cursor_next(&cursor);) {
        Instruction call = cursor.instruction;
        if (call.kind == INSTRUCTION_CALL && call.operand && !call.through_pointer &&
            !object_function_at(object, call.operand) && !code_stub_slot(object, call.operand))
            PUSH(arena, *found, (KnownRoutine){call.operand, ROUTINE_COLLECTOR});
    }
}

static int compare_kinds(const void *a, const void *b)
{
    return ORDER(((const KnownRoutine *)a)->routine, ((const KnownRoutine *)b)->routine);
}

KnownRoutines known_routines_of(Arena *arena, const Object *object)
{
    KnownRoutines found = {0};
    add_those_of_libc(arena, object, &found);
    add_collector(arena, object, &found);
    SORT(found, compare_kinds);
    return found;
}
