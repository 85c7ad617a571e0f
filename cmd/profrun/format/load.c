#include "format/load.h"

#include "format/reader.h"

typedef struct {
    Name name, context;
    uint64_t recursion;
} NameKey;

typedef struct {
    Costs *costs;
    bool keeps_stacks;
    Arena arena;
    Table names;
} Loader;

static bool begin(void *self, const Header *header, Error *error)
{
    Loader *loader = self;
    Costs *costs = loader->costs;
    if (costs->events.count == 0) {
        costs_init(costs, &header->events);
        costs->marks_recursion = header->from_callgrind;
        costs->stack_depth = loader->keeps_stacks ? header->stack_depth : 0;
    }
    costs->omits_calls |= header->omits_calls || !header->from_callgrind;
    costs->has_addresses |= header->has_addresses;
    return events_equal(&costs->events, &header->events) ||
           FAIL(error,
                "this part's events differ from those of the file's first part, so the parts cannot be added up");
}

static uint32_t add_name(void *self, const FunctionName *name)
{
    Loader *loader = self;
    NameKey key = {name->name, NULL, name->recursion};
    if (loader->keeps_stacks && *name->context) {
        key.context = intern(name->context);
        int64_t depth = 1;
        for (const char *next = name->context; (next = strchr(next, '\'')); next++)
            depth++;
        loader->costs->stack_depth = MAX(loader->costs->stack_depth, depth);
    }
    return table_add(&loader->arena, &loader->names, &key);
}

static uint32_t add_function(void *self, uint32_t name, Name file, Name object)
{
    Loader *loader = self;
    const NameKey *key = table_row(&loader->names, name);
    return costs_add_function(loader->costs,
                              &(FunctionKey){key->name, file, object, key->context, key->recursion, NULL});
}

static void add_cost(void *self, const Site *site, const Count *cost)
{
    costs_add_self(((Loader *)self)->costs, site, cost);
}

static void add_call(void *self, const CallKey *key, Count count, const Count *inclusive)
{
    costs_add_call(((Loader *)self)->costs, key, count, inclusive);
}

static void add_jump(void *self, const Jump *jump)
{
    costs_add_jump(((Loader *)self)->costs, jump);
}

static void note_undefined_name(void *self)
{
    ((Loader *)self)->costs->has_undefined_names = true;
}

typedef struct {
    FunctionKey key; /* with no file */
    uint32_t function;
    size_t count;
} Namesakes;

/* Some tools, such as Xdebug 2.0, do not give a callee's file, so the callee seems to be in its caller's file. A
 * function that appears only as a callee is therefore merged into the function of the same name that has costs, if
 * there is exactly one. */
static void join_misplaced_callees(Costs *costs)
{
    SCRATCH(arena);
    bool *has_costs = NEW(&arena, bool, costs->functions.count), is_needed = false;
    EACH_ROW (const Call, call, costs->calls)
        has_costs[call->key.site.function] = true;
    Table by_name = TABLE(FunctionKey, Namesakes);
    uint32_t *destinations = NEW(&arena, uint32_t, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        FunctionKey key = costs_function(costs, i)->key;
        key.file = NULL;
        destinations[i] = table_add(&arena, &by_name, &key);
        has_costs[i] |= counts_any(costs_function(costs, i)->self, costs->events.count);
        Namesakes *namesakes = table_row(&by_name, destinations[i]);
        namesakes->count += has_costs[i];
        namesakes->function = has_costs[i] ? i : namesakes->function;
    }
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const Namesakes *namesakes = table_row(&by_name, destinations[i]);
        destinations[i] = !has_costs[i] && namesakes->count == 1 ? namesakes->function : i;
        is_needed |= destinations[i] != i;
    }
    if (is_needed)
        costs_join_functions(costs, destinations);
}

bool costs_load(const char *path, unsigned keep, Costs *costs, Error *error)
{
    Loader loader = {.costs = costs, .keeps_stacks = keep & KEEP_STACKS, .names = TABLE(NameKey, NameKey)};
    costs->skips_lines = !(keep & KEEP_LINES);
    bool ok = read_callgrind(path,
                             &(Sink){&loader, begin, add_name, add_function, add_cost, add_call, add_jump,
                                     keep & KEEP_LINES, false, note_undefined_name},
                             error);
    arena_release(&loader.arena);
    if (ok && costs->omits_calls)
        join_misplaced_callees(costs);
    return ok && (!costs->overflowed || FAIL(error, "%s: a count overflows 64 bits", path));
}
