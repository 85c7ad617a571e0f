#include "analysis/hide.h"

#include <math.h>

#include "symbols/pattern.h"

enum { MAX_SWEEPS = 64 };
static const double NEGLIGIBLE = 1e-9;

/* The share of a hidden function's cost that goes to one visible function. */
typedef struct {
    uint32_t owner;
    double share;
} Claim;
typedef VECTOR(Claim) Claims;

typedef struct {
    Arena arena;
    const Costs *costs;
    bool *hidden;
    Claims *claims; /* for each function; a visible one owns itself */
} Hiding;

static void add_claim(Arena *arena, Claims *claims, Claim claim)
{
    EACH (known, *claims)
        if (known->owner == claim.owner) {
            known->share += claim.share;
            return;
        }
    PUSH(arena, *claims, claim);
}

static double normalise(Claims *claims)
{
    double sum = 0;
    EACH (claim, *claims)
        sum += claim->share;
    EACH (claim, *claims)
        claim->share /= sum;
    return sum;
}

/* Each sweep carries the claims one call further down. Returns whether anything changed. */
static bool sweep(Hiding *hiding, Claims *next, double *claimed)
{
    const Costs *costs = hiding->costs;
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = call->key.site.function, callee = call->key.callee;
        if (hiding->hidden[callee] && caller != callee)
            EACH (claim, hiding->claims[caller])
                if (claim->share > NEGLIGIBLE)
                    add_claim(&hiding->arena, &next[callee],
                              (Claim){claim->owner, claim->share * fmax((double)call->inclusive[0], NEGLIGIBLE)});
    }
    bool changed = false;
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        if (!hiding->hidden[i])
            continue;
        double sum = normalise(&next[i]);
        changed |= fabs(sum - claimed[i]) > NEGLIGIBLE * sum || next[i].count != hiding->claims[i].count;
        claimed[i] = sum;
        Claims spare = hiding->claims[i];
        hiding->claims[i] = next[i];
        next[i] = spare;
        next[i].count = 0;
    }
    return changed;
}

/* A hidden function that no visible one calls has no caller to take its cost, so it stays visible. */
static void settle_claims(Hiding *hiding)
{
    uint32_t count = hiding->costs->functions.count;
    bool *is_called = NEW(&hiding->arena, bool, count);
    EACH_ROW (const Call, call, hiding->costs->calls)
        is_called[call->key.callee] |= call->key.callee != call->key.site.function;
    for (uint32_t i = 0; i < count; i++) {
        hiding->hidden[i] &= is_called[i];
        if (!hiding->hidden[i])
            add_claim(&hiding->arena, &hiding->claims[i], (Claim){i, 1});
    }
    Claims *next = NEW(&hiding->arena, Claims, count);
    double *claimed = NEW(&hiding->arena, double, count);
    for (int sweeps = 0; sweeps < MAX_SWEEPS && sweep(hiding, next, claimed);)
        sweeps++;
    for (uint32_t i = 0; i < count; i++)
        if (hiding->claims[i].count == 0) {
            hiding->hidden[i] = false;
            add_claim(&hiding->arena, &hiding->claims[i], (Claim){i, 1});
        }
}

/* The amount of `whole` between two cumulative shares. Consecutive slices add up to `whole` exactly. */
static Count slice(Count whole, double from, double to)
{
    return (to >= 1 ? whole : llroundl((long double)whole * to)) - llroundl((long double)whole * from);
}

static uint32_t visible(Costs *result, const Costs *costs, uint32_t function)
{
    FunctionKey key = costs_function(costs, function)->key;
    key.context = NULL;
    return costs_add_function(result, &key);
}

/* Hands `counts`, which are a function's own cost or that of its call `call`, to the function's owners. */
static void hand_over(const Hiding *hiding, Costs *result, uint32_t function, const Count *counts, const Call *call)
{
    const Claims *claims = &hiding->claims[function];
    double from = 0;
    EACH (claim, *claims) {
        double to = claim == &claims->items[claims->count - 1] ? 1 : fmin(from + claim->share, 1 - NEGLIGIBLE);
        Count part[MAX_EVENTS];
        for (size_t event = 0; event < result->events.count; event++)
            part[event] = slice(counts[event], from, to);
        Site site = {.function = visible(result, hiding->costs, claim->owner)};
        if (call)
            costs_add_call(result, &(CallKey){site, .callee = visible(result, hiding->costs, call->key.callee)},
                           slice(call->count, from, to), part);
        else
            costs_add_self(result, &site, part);
        from = to;
    }
}

void costs_hide(Costs *costs, NameFilter filter)
{
    Hiding hiding = {.costs = costs};
    hiding.hidden = NEW(&hiding.arena, bool, costs->functions.count);
    hiding.claims = NEW(&hiding.arena, Claims, costs->functions.count);
    typedef struct {
        Name name;
        bool was_tried, matches;
    } Known;
    Table known = TABLE(Name, Known);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        Known *row = table_put(&hiding.arena, &known, &costs_function(costs, i)->key.name);
        if (!row->was_tried)
            *row = (Known){row->name, true, filter.matches(filter.self, row->name)};
        hiding.hidden[i] = row->matches;
    }
    settle_claims(&hiding);

    Costs result = {.skips_lines = true, .marks_recursion = costs->marks_recursion, .omits_calls = costs->omits_calls};
    costs_init(&result, &costs->events);
    for (uint32_t i = 0; i < costs->functions.count; i++)
        hand_over(&hiding, &result, i, costs_function(costs, i)->self, NULL);
    EACH_ROW (const Call, call, costs->calls)
        if (!hiding.hidden[call->key.callee])
            hand_over(&hiding, &result, call->key.site.function, call->inclusive, call);
    arena_release(&hiding.arena);
    costs_release(costs);
    *costs = result;
}

typedef VECTOR(Pattern) Patterns;

/* Other tools' names, such as {main} or A->b, are plain text. A C++ name's types count only if the pattern has some. */
static bool is_hidden(const void *self, Name function)
{
    bool has_types = strpbrk(function + (*function != '\0'), "<(") != NULL;
    EACH (pattern, *(const Patterns *)self) {
        const char *plain = has_types ? without_return_type(function) : function;
        if (pattern_match_name(pattern, function) ||
            ((!has_types || strpbrk(pattern->text, "<(")) && glob_match(pattern->text, plain)))
            return true;
    }
    return false;
}

NameFilter filter_of_patterns(Arena *arena, Strings texts)
{
    Patterns *patterns = NEW(arena, Patterns, 1);
    EACH (text, texts)
        PUSH(arena, *patterns, pattern_compile(arena, *text));
    return (NameFilter){texts.count ? is_hidden : NULL, patterns};
}
