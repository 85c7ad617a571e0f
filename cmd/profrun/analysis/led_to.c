#include "analysis/led_to.h"

#include "symbols/demangle.h"
#include "symbols/foreign.h"
#include "symbols/pattern.h"

enum { MAX_LED_TO = 6 };

typedef struct {
    uint32_t callee;
    Count count;
} Link;
typedef VECTOR(Link) Links;

/* A function, under its stable name. */
typedef struct {
    Name name;
    Count self, calls;
    Count inclusive; /* of its calls, if they are not followed */
    bool is_followed;
    Links links; /* its calls from library code */
    /* For the line that is being followed: */
    size_t line_number;
    size_t unsettled; /* links to it, from what the line reaches, that were not yet followed */
    Count line_calls;
    bool is_uncertain;
} Callee;

typedef struct {
    Arena arena;
    Table callees;
    VECTOR(uint32_t) reached, settled;
} Graph;

static Callee *callee_at(const Graph *graph, uint32_t row)
{
    return table_row(&graph->callees, row);
}

static void add_link(Arena *arena, Links *links, uint32_t callee, Count count)
{
    EACH (link, *links)
        if (link->callee == callee) {
            link->count = count_sum(link->count, count);
            return;
        }
    PUSH(arena, *links, (Link){callee, count});
}

static Callee *reach(Graph *graph, uint32_t row, size_t line_number)
{
    Callee *callee = callee_at(graph, row);
    if (callee->line_number != line_number) {
        *callee = (Callee){callee->name,
                           callee->self,
                           callee->calls,
                           callee->inclusive,
                           callee->is_followed,
                           callee->links,
                           .line_number = line_number};
        PUSH(&graph->arena, graph->reached, row);
    }
    return callee;
}

/* Callers come before their callees. A function in a cycle is never settled. */
static void follow(Graph *graph, Links direct, size_t line_number, TrustedCounts trusted)
{
    graph->reached.count = graph->settled.count = 0;
    EACH (link, direct)
        reach(graph, link->callee, line_number)->line_calls = link->count;
    for (size_t next = 0; next < graph->reached.count; next++)
        EACH (link, callee_at(graph, graph->reached.items[next])->links)
            reach(graph, link->callee, line_number)->unsettled++;
    EACH (row, graph->reached)
        if (callee_at(graph, *row)->unsettled == 0)
            PUSH(&graph->arena, graph->settled, *row);
    for (size_t next = 0; next < graph->settled.count; next++) {
        const Callee *caller = callee_at(graph, graph->settled.items[next]);
        EACH (link, caller->links) {
            Callee *callee = callee_at(graph, link->callee);
            bool is_sole = caller->line_calls == caller->calls;
            callee->is_uncertain |=
                trusted != COUNTS_ALL || caller->is_uncertain || !(is_sole || link->count == caller->calls);
            callee->line_calls = count_sum(callee->line_calls, is_sole ? link->count : caller->line_calls);
            if (--callee->unsettled == 0)
                PUSH(&graph->arena, graph->settled, link->callee);
        }
    }
}

/* A library's private functions, such as _int_malloc, tell the user least. */
static bool is_private(const Callee *callee)
{
    return *callee->name == '_' || is_unnamed(callee->name) || strstr(callee->name, "::_");
}

static double cost_for_line(const Callee *callee)
{
    return (double)MAX(callee->self, callee->inclusive) * (double)callee->line_calls / (double)callee->calls;
}

static int compare_callees(const void *a_pointer, const void *b_pointer)
{
    const Callee *a = *(const Callee *const *)a_pointer, *b = *(const Callee *const *)b_pointer;
    if (is_private(a) != is_private(b))
        return ORDER(is_private(a), is_private(b));
    int order = ORDER(cost_for_line(b), cost_for_line(a));
    return order ? order : strcmp(a->name, b->name);
}

static LedTo choose(Arena *arena, const Graph *graph)
{
    SCRATCH(scratch);
    VECTOR(const Callee *) certain = {0};
    LedTo led_to = {0};
    EACH (row, graph->reached) {
        const Callee *callee = callee_at(graph, *row);
        if (callee->self > 0 && (callee->unsettled || callee->is_uncertain))
            led_to.is_partial = true;
        else if (callee->self > 0 && callee->line_calls > 0)
            PUSH(&scratch, certain, callee);
    }
    SORT(certain, compare_callees);
    for (size_t i = 0; i < MIN(certain.count, MAX_LED_TO); i++)
        PUSH(arena, led_to.functions, (LibraryCalls){certain.items[i]->name, certain.items[i]->line_calls});
    led_to.is_partial |= certain.count > MAX_LED_TO;
    return led_to;
}

static bool is_of_language(Arena *arena, const char *name)
{
    return starts_with(name, "operator new") || starts_with(name, "operator delete") || strstr(name, "__rust_") ||
           strstr(name, "__rdl_") || (strpbrk(name, ":.") && is_in_standard_namespace(arena, brief_name(arena, name)));
}

Name name_as_called(Arena *arena, const FunctionKey *function)
{
    static const char *const variants[] = {"_sse", "_ssse3",   "_avx",   "_evex", "_erms",
                                           "_fma", "_generic", "_asimd", "_sve"};
    const char *name = stable_name(arena, function->name), *end = NULL;
    for (size_t i = 0; !end && starts_with(name, "__") && is_libc(function->object) && i < COUNT_OF(variants); i++)
        end = strstr(name + 2, variants[i]);
    return end ? intern_bytes(name + 2, (size_t)(end - name - 2)) : intern(name);
}

LedTo *find_led_to(Arena *arena, const Costs *costs, const uint32_t *line_of_call, const Count *library_self,
                   TrustedCounts trusted, size_t line_count)
{
    Graph graph = {.callees = TABLE(Name, Callee)};
    uint32_t *row_of = NEW(&graph.arena, uint32_t, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        Name name = name_as_called(&graph.arena, &costs_function(costs, i)->key);
        row_of[i] = table_add(&graph.arena, &graph.callees, &name);
        callee_at(&graph, row_of[i])->is_followed = is_of_language(&graph.arena, name);
        callee_at(&graph, row_of[i])->self = count_sum(callee_at(&graph, row_of[i])->self, library_self[i]);
    }
    Links *direct = NEW(&graph.arena, Links, line_count);
    for (uint32_t i = 0; i < costs->calls.count; i++) {
        const Call *call = table_row(&costs->calls, i);
        uint32_t caller = row_of[call->key.site.function], callee = row_of[call->key.callee];
        Callee *called = callee_at(&graph, callee);
        if (caller == callee || starts_with(called->name, "_dl_runtime_resolve"))
            continue;
        called->calls = count_sum(called->calls, call->count);
        called->inclusive = called->is_followed ? 0 : count_sum(called->inclusive, call->inclusive[0]);
        if (line_of_call[i] != NO_ROW)
            add_link(&graph.arena, &direct[line_of_call[i]], callee, call->count);
        else if (callee_at(&graph, caller)->is_followed)
            add_link(&graph.arena, &callee_at(&graph, caller)->links, callee, call->count);
    }
    LedTo *led_to = NEW(arena, LedTo, line_count);
    for (size_t i = 0; i < line_count; i++) {
        follow(&graph, trusted == COUNTS_NONE ? (Links){0} : direct[i], i + 1, trusted);
        led_to[i] = choose(arena, &graph);
        led_to[i].is_partial |= trusted == COUNTS_NONE;
    }
    arena_release(&graph.arena);
    return led_to;
}
