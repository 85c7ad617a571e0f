#include "analysis/source.h"

#include "symbols/demangle.h"

/* What tells one function of the source from another. */
typedef struct {
    Name name, file;
    uint64_t line;
} Declaration;

/* A symbol has parameters even where debug information has none. */
typedef struct {
    Declaration declaration;
    Name name;
} RealName;

typedef struct {
    const SourceFrame *frame;
    uint64_t function;
} FrameKey;

typedef struct {
    FrameKey key;
    uint64_t function; /* in the result, plus 1 */
} KnownFrame;

typedef struct {
    Arena arena;
    const Costs *costs;
    Costs *source;
    const SourceFrame **outermost; /* for each function; NULL if it has no frames, or no cost */
    Table real_names, frames;
} Converter;

static Declaration declaration_of(const SourceFrame *frame)
{
    return (Declaration){frame->name, frame->file, frame->line};
}

const SourceFrame *calling_frame(const Costs *costs, const Call *call)
{
    const SourceFrame *frame = call->key.site.frame;
    return frame && is_cold_half(costs_function(costs, call->key.callee)->key.name) ? source_frame_outermost(frame)
                                                                                    : frame;
}

static void find_real_functions(Converter *converter)
{
    const Costs *costs = converter->costs;
    converter->outermost = NEW(&converter->arena, const SourceFrame *, costs->functions.count);
    EACH_ROW (const Line, line, costs->lines) {
        const SourceFrame **outermost = &converter->outermost[line->site.function];
        if (*outermost || !(*outermost = source_frame_outermost(line->site.frame)))
            continue;
        Declaration declaration = declaration_of(*outermost);
        RealName *real = table_put(&converter->arena, &converter->real_names, &declaration);
        Name name = costs_function(costs, line->site.function)->key.name;
        if (!real->name && !is_unnamed(name))
            real->name = intern(stable_name(&converter->arena, name));
    }
}

static bool is_nested_in_itself(const SourceFrame *frame)
{
    for (const SourceFrame *caller = frame->caller; caller; caller = caller->caller)
        if (caller->name == frame->name && caller->file == frame->file)
            return true;
    return false;
}

static uint32_t function_for(Converter *converter, uint32_t function, const SourceFrame *frame)
{
    const SourceFrame *outermost = converter->outermost[function];
    frame = frame && outermost ? frame : outermost;
    KnownFrame *known = table_put(&converter->arena, &converter->frames, &(FrameKey){frame, function});
    if (known->function)
        return (uint32_t)known->function - 1;
    FunctionKey key = costs_function(converter->costs, function)->key;
    if (frame) {
        Declaration declaration = declaration_of(frame);
        const RealName *real = table_get(&converter->real_names, &declaration);
        key = (FunctionKey){real && real->name ? real->name : frame->name,
                            frame->file,
                            key.object,
                            key.context,
                            frame->caller ? is_nested_in_itself(frame) : key.recursion,
                            frame};
    }
    known->function = 1 + costs_add_function(converter->source, &key);
    return (uint32_t)known->function - 1;
}

/* Adds a cost to the calls that lead to its frame, and returns its site in the result. */
static Site place(Converter *converter, Site site, const Count *cost)
{
    uint32_t function = site.function, callee = function_for(converter, function, site.frame);
    site.function = callee;
    for (const SourceFrame *frame = site.frame; frame && frame->caller && converter->outermost[function];
         frame = frame->caller) {
        uint32_t caller = function_for(converter, function, frame->caller);
        CallKey key = {{frame->call_file, 0, caller, frame->call_line, frame->caller}, 0, callee, frame->line};
        costs_add_call(converter->source, &key, 0, cost);
        callee = caller;
    }
    return site;
}

void costs_by_source(const Costs *costs, Costs *source)
{
    Converter converter = {.costs = costs,
                           .source = source,
                           .real_names = TABLE(Declaration, RealName),
                           .frames = TABLE(FrameKey, KnownFrame)};
    source->marks_recursion = costs->marks_recursion;
    costs_init(source, &costs->events);
    find_real_functions(&converter);
    EACH_ROW (const Line, line, costs->lines) {
        Site site = place(&converter, line->site, line->self);
        costs_add_self(source, &site, line->self);
    }
    EACH_ROW (const Call, call, costs->calls) {
        CallKey key = call->key;
        const FunctionKey *caller = &costs_function(costs, key.site.function)->key,
                          *callee = &costs_function(costs, key.callee)->key;
        key.site.frame = calling_frame(costs, call);
        key.site = place(&converter, key.site, call->inclusive);
        key.callee = function_for(&converter, call->key.callee, NULL);
        /* A jump from f to f.cold or f.part.0 is no new call of f. */
        bool is_split_function = caller->name != callee->name && costs_function(source, key.site.function)->key.name ==
                                                                     costs_function(source, key.callee)->key.name;
        if (!is_split_function || key.site.function != key.callee)
            costs_add_call(source, &key, is_split_function ? 0 : call->count, call->inclusive);
    }
    arena_release(&converter.arena);
}
