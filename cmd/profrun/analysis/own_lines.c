#include "analysis/own_lines.h"

#include <math.h>

#include "analysis/cycles.h"
#include "base/files.h"

enum { MAX_SWEEPS = 200 };
static const double SETTLED = 1e-9;

/* Library cost that goes to a line. */
typedef struct {
    uint32_t line;
    bool is_exact;
    long double cost;
} Charge;
typedef VECTOR(Charge) Charges;

typedef struct {
    Arena *arena;
    Arena scratch;
    const Costs *costs;
    OwnPlacer placer;
    OwnLines own;
    Table index;
    uint32_t *line_of_call; /* or NO_ROW */
    Count *library_self;    /* for each event, a row of functions */
} Charger;

static uint32_t line_for(Charger *charger, OwnPlace key)
{
    uint32_t row = table_add(&charger->scratch, &charger->index, &key);
    if (row == charger->own.lines.count)
        PUSH(charger->arena, charger->own.lines,
             (OwnLine){key.file, key.function, key.function_file, key.line,
                       .cost = NEW(charger->arena, Count, charger->costs->events.count)});
    return row;
}

/* NO_ROW for library code. */
static uint32_t own_line_of(Charger *charger, Site site)
{
    OwnPlace place = own_place_of(&charger->placer, charger->costs, site);
    return place.file ? line_for(charger, place) : NO_ROW;
}

static void place_sites(Charger *charger)
{
    const Costs *costs = charger->costs;
    size_t events = costs->events.count, functions = costs->functions.count;
    charger->library_self = NEW(&charger->scratch, Count, events * functions);
    charger->line_of_call = NEW(&charger->scratch, uint32_t, costs->calls.count);
    EACH_ROW (const Line, line, costs->lines) {
        uint32_t row = own_line_of(charger, line->site);
        for (size_t event = 0; event < events; event++)
            counts_add(row == NO_ROW ? &charger->library_self[event * functions + line->site.function]
                                     : &charger->own.lines.items[row].cost[event],
                       &line->self[event], 1);
    }
    charger->own.has_own_cost = charger->own.lines.count > 0;
    for (uint32_t i = 0; i < costs->calls.count; i++)
        charger->line_of_call[i] = own_line_of(charger, ((const Call *)table_row(&costs->calls, i))->key.site);
    charger->own.has_own_code = charger->own.lines.count > 0;
}

/* For each function, the share of its inclusive cost that is library code with no own line between. */
static double *library_shares(Arena *arena, const Charger *charger, size_t event)
{
    const Costs *costs = charger->costs;
    size_t count = costs->functions.count;
    double *shares = NEW(arena, double, count), *library = NEW(arena, double, count), *all = NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        shares[i] = 1;
    double change = 1;
    for (int sweep = 0; sweep < MAX_SWEEPS && change > SETTLED; sweep++) {
        for (uint32_t i = 0; i < count; i++) {
            library[i] = (double)charger->library_self[event * count + i];
            all[i] = (double)costs_function(costs, i)->self[event];
        }
        for (uint32_t i = 0; i < costs->calls.count; i++) {
            const Call *call = table_row(&costs->calls, i);
            bool is_own_call = charger->line_of_call[i] != NO_ROW;
            uint32_t caller = call->key.site.function;
            double cost = is_own_call || caller != call->key.callee ? (double)call->inclusive[event] : 0;
            all[caller] += cost;
            library[caller] += is_own_call ? 0 : cost * shares[call->key.callee];
        }
        change = 0;
        for (size_t i = 0; i < count; i++) {
            double share = all[i] > 0 ? fmin(fmax(library[i] / all[i], 0), 1) : 1;
            change = fmax(change, fabs(share - shares[i]));
            shares[i] = share;
        }
    }
    return shares;
}

static uint32_t line_of_function(Charger *charger, uint32_t function)
{
    const FunctionKey *key = &costs_function(charger->costs, function)->key;
    return line_for(charger, place_of_function(key->name, key->file));
}

static Charges list_charges(Arena *arena, Charger *charger, size_t event)
{
    const Costs *costs = charger->costs;
    size_t count = costs->functions.count;
    const double *shares = library_shares(arena, charger, event);
    long double *uncalled = NEW(arena, long double, count);
    bool *is_called = NEW(arena, bool, count);
    uint32_t calls_back = NO_ROW;
    Charges charges = {0};
    for (uint32_t i = 0; i < costs->calls.count; i++) {
        const Call *call = table_row(&costs->calls, i);
        uint32_t line = charger->line_of_call[i];
        double share = shares[call->key.callee];
        long double cost = (long double)call->inclusive[event] * share;
        is_called[call->key.callee] |= call->key.callee != call->key.site.function;
        if (line == NO_ROW) {
            uncalled[call->key.site.function] += call->key.callee == call->key.site.function ? 0 : cost;
        } else if (cost > 0) {
            PUSH(arena, charges, (Charge){line, share == 1, cost});
            charger->own.is_shared |= share < 1 && calls_back != NO_ROW && calls_back != line;
            calls_back = share < 1 ? line : calls_back;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        long double cost = uncalled[i] + (long double)charger->library_self[event * count + i];
        if (!is_called[i] && cost > 0)
            PUSH(arena, charges, (Charge){line_of_function(charger, i), false, cost});
    }
    return charges;
}

/* Scales the inexact charges to the cost that the exact ones leave over, and rounds them as a running sum. Returns
 * false if there is no charge to take that cost. */
static bool charge(Charger *charger, size_t event, Count owed)
{
    SCRATCH(arena);
    Charges charges = list_charges(&arena, charger, event);
    long double exact = 0, others = 0;
    EACH (each, charges)
        *(each->is_exact ? &exact : &others) += each->cost;
    if (exact + others <= 0)
        return false;
    bool keeps_exact = exact <= (long double)owed && others > 0;
    long double scale = keeps_exact ? ((long double)owed - exact) / others : (long double)owed / (exact + others),
                running = 0;
    Count paid = 0;
    EACH (each, charges) {
        running += keeps_exact && each->is_exact ? each->cost : each->cost * scale;
        Count part = (each == &charges.items[charges.count - 1] ? owed : llroundl(running)) - paid;
        counts_add(&AT(charger->own.lines, each->line)->cost[event], &part, 1);
        paid += part;
    }
    return true;
}

static void charge_library_code(Charger *charger, size_t event)
{
    size_t count = charger->costs->functions.count;
    const Count *self = charger->library_self + event * count;
    Count owed = 0;
    for (size_t i = 0; i < count; i++)
        owed = count_sum(owed, self[i]);
    if (owed > 0 && charger->own.has_own_code && charge(charger, event, owed))
        return;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = self[i] ? line_of_function(charger, i) : NO_ROW;
        if (row != NO_ROW)
            counts_add(&AT(charger->own.lines, row)->cost[event], &self[i], 1);
    }
}

/* A call on a cycle may run the same own line again, which would count its cost twice. So two sums are kept that avoid
 * this in different ways. Each is a lower bound. */
typedef struct {
    Count *outermost; /* of functions that are not also further up the stack */
    Count *acyclic;   /* without the calls on a cycle */
    const Site *last; /* the last site that was added */
} Sums;
typedef VECTOR(Sums) SumsOfLines;

/* Adds the cost to every own line among the site's source frames. */
static void add_inclusive(Charger *charger, SumsOfLines *sums, const Site *row, const Count *cost, bool is_on_cycle)
{
    const FunctionKey *real = &costs_function(charger->costs, row->function)->key;
    size_t events = charger->costs->events.count;
    for (Site site = *row;;
         site = (Site){site.frame->call_file, 0, site.function, site.frame->call_line, site.frame->caller}) {
        uint32_t line = own_line_of(charger, site);
        if (line == NO_ROW)
            return;
        while (sums->count <= line)
            PUSH(&charger->scratch, *sums,
                 (Sums){NEW(&charger->scratch, Count, events), NEW(&charger->scratch, Count, events), NULL});
        Sums *sum = AT(*sums, line);
        counts_add(sum->outermost, cost, sum->last != row && !real->recursion ? events : 0);
        counts_add(sum->acyclic, cost, sum->last != row && !is_on_cycle ? events : 0);
        sum->last = row;
        if (!site.frame || !site.frame->caller || !site.frame->call_file)
            return;
    }
}

static void find_inclusive(Charger *charger)
{
    const Costs *costs = charger->costs;
    const uint32_t *cycles = cycles_of_costs(&charger->scratch, costs);
    SumsOfLines sums = {0};
    EACH_ROW (const Line, line, costs->lines)
        add_inclusive(charger, &sums, &line->site, line->self, false);
    EACH_ROW (const Call, call, costs->calls)
        add_inclusive(charger, &sums, &call->key.site, call->inclusive,
                      cycles[call->key.site.function] == cycles[call->key.callee]);
    for (size_t i = 0; i < charger->own.lines.count; i++) {
        OwnLine *line = &charger->own.lines.items[i];
        line->inclusive = NEW(charger->arena, Count, costs->events.count);
        for (size_t event = 0; event < costs->events.count; event++) {
            Count whole = i < sums.count ? MAX(sums.items[i].outermost[event], sums.items[i].acyclic[event]) : 0;
            line->inclusive[event] = MAX(line->cost[event], MIN(whole, costs->totals[event]));
        }
    }
}

OwnLines own_lines_of(Arena *arena, const Costs *costs, OwnOptions options)
{
    Charger charger = {arena, .costs = costs, .index = TABLE(OwnPlace, OwnPlace)};
    charger.placer = own_placer(&charger.scratch, options.own, options.hidden);
    place_sites(&charger);
    for (size_t event = 0; event < costs->events.count; event++)
        charge_library_code(&charger, event);
    if (options.wants_inclusive)
        find_inclusive(&charger);
    const LedTo *led_to =
        find_led_to(arena, costs, charger.line_of_call, charger.library_self, options.trusted, charger.own.lines.count);
    EACH (line, charger.own.lines)
        line->led_to = led_to[line - charger.own.lines.items];
    KEEP_THOSE(charger.own.lines, line,
               counts_any(line->inclusive ? line->inclusive : line->cost, costs->events.count));
    arena_release(&charger.scratch);
    return charger.own;
}

const char *own_place(Arena *arena, const char *file, int64_t line)
{
    if (equal(file, "???"))
        return "(no line of yours)";
    return line ? format(arena, "%s:%lld", path_base(file), (long long)line) : path_base(file);
}
