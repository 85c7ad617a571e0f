#include "engines/profgrind/rows.h"

#include "engines/valgrind/counting.h"
#include "symbols/demangle.h"
#include "symbols/line_table.h"

#define OUTSIDE_SUFFIX " [outside the region]"

/* Some instructions of a place that have the same line. */
typedef struct PlacedSite {
    Site site;
    Count instructions;
    bool reads_clock;
} PlacedSite;

typedef struct Place {
    size_t first, count; /* among the sites */
} DefinedPlace;

typedef struct Context {
    FunctionKey key;
    uint64_t address;
    uint32_t line, thread;
} Context;

typedef struct {
    uint64_t address;
    const char *name;
} NamedAddress;

static const Job *job_of(const Naming *naming)
{
    return naming->plan_file->execution->job;
}

static const DescribedObject *described(const Naming *naming, uint32_t number)
{
    return number ? table_row(&naming->plan_file->objects, number - 1) : NULL;
}

/* Of several names for one address, callgrind takes the shortest. Both engines must take the same, or a comparison
 * would show a function as gone and another as new. */
static bool is_preferred(const char *name, const char *other)
{
    if (starts_with(name, "PMPI_") ? equal(name + 1, other) : starts_with(other, "PMPI_") && equal(other + 1, name))
        return *name == 'P';
    size_t length = strcspn(name, "@"), other_length = strcspn(other, "@");
    if (length != other_length || !name[length] != !other[length])
        return length != other_length ? length < other_length : name[length] != '\0';
    return strcmp(name, other) < 0;
}

static const char *symbol_at(Naming *naming, uint32_t number, uint64_t address)
{
    while (naming->symbols.count < number)
        PUSH(&naming->arena, naming->symbols, TABLE(uint64_t, NamedAddress));
    Table *symbols = AT(naming->symbols, number - 1);
    const Object *object = described(naming, number)->object;
    for (size_t i = 0, count = symbols->count ? 0 : object->functions.count; i < count; i++) {
        const Symbol *symbol = &object->functions.items[i];
        NamedAddress *named = table_put(&naming->arena, symbols, &symbol->address);
        if (!named->name || is_preferred(symbol->name, named->name))
            named->name = symbol->name;
    }
    const NamedAddress *named = table_get(symbols, &address);
    return named ? named->name : NULL;
}

Name rows_function_name(Naming *naming, uint32_t object, uint64_t address)
{
    SCRATCH(arena);
    if (!object)
        return intern("(generated code)");
    const char *symbol = symbol_at(naming, object, address);
    if (symbol &&
        (equal(symbol, "_start") || equal(symbol, "__libc_start_main") || equal(symbol, "__libc_start_call_main")))
        return intern("(below main)");
    Name name = intern(symbol ? symbol : address_name(&arena, address));
    return job_of(naming)->tests ? name_in_test(name) : demangled_name(name);
}

static bool is_known_object(const Naming *naming, uint32_t number)
{
    return number <= naming->plan_file->objects.count && (!number || described(naming, number)->object);
}

static SourcePosition position_at(const DescribedObject *object, uint64_t address)
{
    return object ? object_position_at(object->object, address) : (SourcePosition){intern("???"), 0};
}

static bool keeps_addresses(const Job *job)
{
    return job->profile->detail & DETAIL_INSTRUCTIONS;
}

bool rows_define_place(Naming *naming, Definitions *definitions, const PlaceEntry *entry)
{
    if (!is_known_object(naming, entry->object))
        return false;
    const DescribedObject *object = described(naming, entry->object);
    FrameIndex *frames = object ? loaded_frames(naming->plan_file->loaded, object->path) : NULL;
    const uint8_t *lengths = (const uint8_t *)(entry + 1);
    DefinedPlace place = {.first = definitions->sites.count};
    uint64_t address = entry->address, size = 0;
    for (uint32_t i = 0; i < entry->count; i++)
        size += lengths[i];
    /* The loader reads the clock only to time itself, so its code is not checked for that. */
    const Processor *processor = object && !object->object->is_loader ? object->object->processor : NULL;
    const unsigned char *code = processor ? object_code(object->object, address, size) : NULL;
    for (uint32_t i = 0; i < entry->count; address += lengths[i++]) {
        SourcePosition position = position_at(object, address);
        Site site = {.file = position.file,
                     .address = keeps_addresses(job_of(naming)) ? address : 0,
                     .line = position.line,
                     .frame = frames ? frame_index_find(frames, address) : NULL};
        if (!place.count ||
            memcmp(&site, &AT(definitions->sites, place.first + place.count - 1)->site, sizeof site) != 0) {
            PUSH(&definitions->arena, definitions->sites, (PlacedSite){.site = site});
            place.count++;
        }
        PlacedSite *placed = AT(definitions->sites, place.first + place.count - 1);
        placed->instructions++;
        placed->reads_clock |= code && processor->reads_clock(code + (address - entry->address), lengths[i]);
    }
    PUSH(&definitions->arena, definitions->places, place);
    return true;
}

bool rows_define_context(Naming *naming, Definitions *definitions, const ContextEntry *entry)
{
    SCRATCH(arena);
    if (!is_known_object(naming, entry->object) || entry->callers > definitions->contexts.count)
        return false;
    const DescribedObject *object = described(naming, entry->object);
    SourcePosition position = position_at(object, entry->address);
    FunctionKey key = {.name = rows_function_name(naming, entry->object, entry->address),
                       .file = position.file,
                       .object = object ? object->path : intern("???"),
                       .recursion = entry->is_recursive != 0};
    if (entry->is_outside)
        key.name = intern(format(&arena, "%s" OUTSIDE_SUFFIX, key.name));
    if (entry->callers) {
        const FunctionKey *caller = &AT(definitions->contexts, entry->callers - 1)->key;
        key.context = caller->context ? intern(format(&arena, "%s'%s", caller->name, caller->context)) : caller->name;
    }
    PUSH(&definitions->arena, definitions->contexts,
         (Context){key, keeps_addresses(job_of(naming)) ? entry->address : 0, position.line, entry->thread});
    return true;
}

bool rows_are_defined(const Definitions *definitions, const RowEntry *row)
{
    return row->context && row->context <= definitions->contexts.count && row->callee <= definitions->contexts.count &&
           row->place <= definitions->places.count && (row->place || !row->callee) && row->routine < ROUTINE_KINDS;
}

uint32_t rows_thread(const Definitions *definitions, const RowEntry *row)
{
    return AT(definitions->contexts, (row->callee ? row->callee : row->context) - 1)->thread;
}

static void begin_costs(const Job *job, Costs *costs)
{
    Events events = counting_events(job);
    costs_init(costs, &events);
    costs->has_addresses = keeps_addresses(job);
    costs->marks_recursion = true;
    costs->stack_depth = MAX(job->profile->stacks, 0);
}

static void add_routine(const RowEntry *row, Routines *routines)
{
    RoutineWork *work = &routines->of[row->routine];
    Count *examined = row->routine == ROUTINE_BINDING ? &work->instructions : &work->bytes;
    routines->are_known = true;
    if (row->routine == NO_ROUTINE)
        return;
    work->calls = count_sum(work->calls, row->count);
    work->instructions = count_sum(work->instructions, row->cost[COST_INSTRUCTIONS]);
    *examined = count_sum(*examined, row->examined);
}

void rows_add(const Job *job, const Definitions *definitions, const RowEntry *row, Tally *tally)
{
    Costs *costs = &tally->costs;
    if (costs->events.count == 0)
        begin_costs(job, costs);
    add_routine(row, &tally->routines);
    Count cost[COST_KINDS] = {0};
    size_t heap = job->profile->events & EVENT_SYSCALLS ? COST_BYTES : COST_SYSTEM_CALLS;
    memcpy(cost, row->cost, heap * sizeof *cost);
    memcpy(cost + heap, row->cost + COST_BYTES, (COST_KINDS - COST_BYTES) * sizeof *cost);
    if (!row->place)
        tally->calls = count_sum(tally->calls, row->count);
    if (!row->place && !counts_any(cost, COST_KINDS))
        return;
    uint32_t function = costs_add_function(costs, &AT(definitions->contexts, row->context - 1)->key);
    if (!row->place) {
        costs_add_self(costs, &(Site){.function = function}, cost);
        return;
    }
    const DefinedPlace *place = AT(definitions->places, row->place - 1);
    for (size_t i = 0; i < place->count; i++) {
        const PlacedSite *placed = AT(definitions->sites, place->first + i);
        CallKey key = {.site = placed->site};
        key.site.function = function;
        if (row->callee) {
            const Context *callee = AT(definitions->contexts, row->callee - 1);
            key = (CallKey){key.site, callee->address, costs_add_function(costs, &callee->key), callee->line};
            costs_add_call(costs, &key, row->count, cost);
            return;
        }
        if (placed->reads_clock && !tally->clock_reader)
            tally->clock_reader = costs_function(costs, function)->key.name;
        costs->overflowed |= __builtin_mul_overflow(row->count, placed->instructions, &cost[COST_INSTRUCTIONS]);
        costs_add_self(costs, &key.site, cost);
        memset(cost, 0, sizeof cost);
    }
}

void rows_tidy(Costs *costs)
{
    SCRATCH(arena);
    Table inside = TABLE(Name, Name);
    EACH_ROW (const Function, function, costs->functions)
        table_add(&arena, &inside, &function->key.name);
    EACH_ROW (Function, function, costs->functions) {
        Name name = function->key.name;
        Name plain = ends_with(name, OUTSIDE_SUFFIX) ? intern_bytes(name, strlen(name) - strlen(OUTSIDE_SUFFIX)) : NULL;
        if (plain && !table_get(&inside, &plain))
            function->key.name = plain;
    }
}
