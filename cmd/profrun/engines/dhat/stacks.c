#include "engines/dhat/stacks.h"

typedef struct {
    const RealFunction *inner;
    CodePlaces jumps;
} BehindPointer;

StackMaker stack_maker_open(Places *places, RoleFinder *roles)
{
    return (StackMaker){
        .hidden = hidden_calls_open(places), .roles = roles, .behind_pointers = TABLE(void *, BehindPointer)};
}

void stack_maker_close(StackMaker *maker)
{
    arena_release(&maker->arena);
}

/* Only tail calls with a role in a region matter. */
static CodePlaces behind_pointer(StackMaker *maker, const RealFunction *inner)
{
    const BehindPointer *known = table_get(&maker->behind_pointers, &inner);
    if (known)
        return known->jumps;
    CodePlaces all = {0};
    EACH (function, maker->roles->functions) {
        SCRATCH(scratch);
        CodePlaces jumps = hidden_calls_behind_pointer(&scratch, &maker->hidden, *function, inner);
        EACH (jump, jumps)
            PUSH(&maker->arena, all, *jump);
    }
    return ((BehindPointer *)table_put(&maker->arena, &maker->behind_pointers, &inner))->jumps = all;
}

static void add_steps(StackMaker *maker, CodePlaces places, bool is_certain)
{
    EACH (place, places)
        PUSH(&maker->arena, maker->stack.steps, (StackStep){*place, is_certain});
}

/* Whether a function of the object `hidden` may have run between two frames. When the system's libraries call one
 * another through a pointer, as stdio does, no other object's code is taken to lie between. Nor is a system library
 * taken to lie between two functions of other objects. */
static bool may_lie_between(const Object *hidden, const CodePlace *outer, const RealFunction *inner)
{
    if (hidden == outer->object || (inner && hidden == inner->object))
        return true;
    if (!inner)
        return !outer->object->is_loader;
    return !object_is_system(hidden) && !(object_is_system(outer->object) && object_is_system(inner->object));
}

static void add_hidden_calls(StackMaker *maker, const CodePlace *outer, const RealFunction *inner)
{
    if (!outer->object)
        return;
    HiddenTailCalls tail_calls = hidden_calls_between(&maker->hidden, outer, inner);
    add_steps(maker, tail_calls.certain, true);
    add_steps(maker, tail_calls.possible, false);
    CodePlaces jumps = tail_calls.has_pointer ? behind_pointer(maker, inner) : (CodePlaces){0};
    EACH (jump, jumps)
        if (may_lie_between((*jump)->object, outer, inner))
            PUSH(&maker->arena, maker->stack.steps, (StackStep){*jump, false});
}

/* valgrind shows nothing beyond main. A thread begins in libc, and constructors run under the loader. */
static bool is_outermost(const CodePlace *place, size_t depth)
{
    const char *soname = place->object->soname;
    return equal(place->key.name, "main") ||
           (depth + 2 < MAX_STACK_DEPTH &&
            (place->object->is_loader || (soname && starts_with(soname, "libc.so")) ||
             equal(place->key.name, "_start") || is_preloaded_by_tools(place->object->path)));
}

const WholeStack *stack_make_whole(StackMaker *maker, const HeapStack *stack, const CodePlace *const *frames)
{
    WholeStack *whole = &maker->stack;
    whole->steps.count = 0;
    whole->is_cut = true;
    const CodePlace *outer = NULL;
    for (size_t i = stack->frames.count; i-- > 0;) {
        const CodePlace *place = frames[stack->frames.items[i]];
        if (!outer && place->object)
            whole->is_cut = !is_outermost(place, stack->depth);
        if (place->object ? is_preloaded_by_tools(place->object->path) : !outer)
            continue;
        if (outer && place->function)
            add_hidden_calls(maker, outer, place->function);
        PUSH(&maker->arena, whole->steps, (StackStep){place, true});
        outer = place;
    }
    if (outer)
        add_hidden_calls(maker, outer, NULL);
    return whole;
}
