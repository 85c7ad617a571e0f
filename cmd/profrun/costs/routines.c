#include "costs/routines.h"

void routines_add(Routines *into, const Routines *from)
{
    into->are_known |= from->are_known;
    for (size_t i = 0; from->are_known && i < ROUTINE_KINDS; i++)
        into->of[i] = (RoutineWork){count_sum(into->of[i].calls, from->of[i].calls),
                                    count_sum(into->of[i].bytes, from->of[i].bytes),
                                    count_sum(into->of[i].instructions, from->of[i].instructions)};
}

size_t routine_named(const char *name)
{
    for (size_t i = 0; i < ROUTINE_KINDS; i++)
        if (equal(routine_kinds[i].name, name))
            return i;
    return NO_ROUTINE;
}
