#include "profgrind/routines.h"

#include "profgrind/examined.h"

static UInt routine_at(const Frame *frame)
{
    const RoleSet *roles = frame_function(frame)->entry_roles;
    return roles ? roles->plan.routine : NO_ROUTINE;
}

void routines_on_entry(Registers *registers, UWord routine)
{
    const Cursor *cursor = (const Cursor *)(registers + 1);
    bool is_collector = routine == ROUTINE_COLLECTOR;
    UInt *depth = &self->routine_depths[is_collector];
    const Frame *top = cursor->top, *outer = self->frames + *depth;
    Edge *edge = top->edge;
    if (top->began != cursor->clock || !edge->key.callee->key.scope->counting)
        return;
    ULong bytes = NO_MEASURE;
    if (outer >= top || !routine_at(outer) || (routine_at(outer) == ROUTINE_COLLECTOR) != is_collector) {
        *depth = top - self->frames;
        bytes = bytes_examined(registers, &routine_kinds[routine]);
    }
    edge->has_unmeasured_call |= bytes == NO_MEASURE;
    edge->routine = edge->has_unmeasured_call ? NO_ROUTINE : routine;
    edge->examined += edge->has_unmeasured_call ? 0 : bytes;
}

void routines_on_binding(Edge *edge, UInt instructions)
{
    edge->routine = ROUTINE_BINDING;
    edge->examined += instructions;
}
