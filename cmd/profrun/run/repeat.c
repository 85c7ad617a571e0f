#include "run/repeat.h"

#include <math.h>
#include <unistd.h>

#include "analysis/diff.h"
#include "gate/verdict.h"
#include "run/execute.h"

enum { MAX_VARYING = 20 };

typedef struct {
    Name name;
    double max; /* the largest change from the first run */
} Varying;

typedef struct {
    Outline first;
    Count min, max;
    Table varying;
    bool has_other_calls; /* in some run, which for a time is the only sign of other input */
    VECTOR(Tally) timed;  /* the later runs, for a time: the median's costs are kept */
} Spread;
typedef VECTOR(Spread) Spreads;

static bool add_run(Arena *arena, Spread *spread, Measurement *again, Error *error)
{
    SCRATCH(scratch);
    Outline outline = {.name = spread->first.name, .events = spread->first.events};
    EACH (region, again->regions)
        if (equal(region->name, outline.name)) {
            outline_costs(&scratch, &region->tally.costs, &outline);
            if (leading_traits(&outline.events).is_noisy && !region->why_empty) {
                PUSH(arena, spread->timed, region->tally);
                region->tally = (Tally){0};
            }
        }
    RegionChange change;
    if (!diff_region(&scratch, &spread->first, &outline, NULL, &change, error))
        return false;
    EACH (function, change.functions)
        spread->has_other_calls |= function->calls.old != function->calls.new;
    spread->min = MIN(spread->min, change.total.new);
    spread->max = MAX(spread->max, change.total.new);
    EACH (function, change.functions) {
        Varying *varying = table_put(arena, &spread->varying, &function->name);
        varying->max = fmax(varying->max, fabs((double)change_delta(function->self)));
    }
    return true;
}

static int compare_varying(const void *a, const void *b)
{
    return ORDER(((const Varying *)b)->max, ((const Varying *)a)->max);
}

static RepeatSpread finish_spread(Arena *arena, Spread *spread, int64_t runs)
{
    VECTOR(Varying) varying = {(Varying *)(void *)spread->varying.rows, spread->varying.count, 0};
    SORT(varying, compare_varying);
    RepeatSpread finished = {runs, spread->min, spread->max,
                             .percent = percent_of((double)(spread->max - spread->min), (double)spread->max)};
    for (size_t i = 0; i < MIN(varying.count, MAX_VARYING); i++)
        PUSH(arena, finished.varying, varying.items[i].name);
    return finished;
}

/* The median run takes the first one's place, so that a region's total and its functions are of the same run. */
static void keep_median(Spread *spread, Tally *first, RegionRecord *region)
{
    SCRATCH(arena);
    Count *totals = NEW(&arena, Count, spread->timed.count + 1);
    for (size_t i = 0; i <= spread->timed.count; i++)
        totals[i] = (i < spread->timed.count ? &spread->timed.items[i] : first)->costs.totals[0];
    region->repeat.interval = interval_of(totals, spread->timed.count + 1);
    EACH (tally, spread->timed)
        if (tally->costs.totals[0] == region->repeat.interval.median) {
            Tally median = *tally;
            *tally = *first;
            *first = median;
            break;
        }
    region->calls = first->calls;
    memcpy(region->totals, first->costs.totals, sizeof region->totals);
}

static void release_spreads(Spreads spreads)
{
    EACH (spread, spreads)
        EACH (tally, spread->timed)
            tally_release(tally);
}

/* Only a run that `went_well` is added to the spreads. */
static bool run_again(Arena *arena, const Setup *setup, const RunOptions *options, Spreads spreads, bool *went_well,
                      Error *error)
{
    Measurement again;
    bool ok = execute_unstored(setup, options, &again, error);
    *went_well = ending_is_clean(ending_of(&again)) && !again.outcome.interrupted;
    EACH (spread, spreads)
        ok = ok && (!*went_well || add_run(arena, spread, &again, error));
    measurement_release(&again);
    return ok;
}

bool repeat_runs(const Setup *setup, const RunOptions *options, Measurement *first, off_t input_offset, Record *record,
                 Error *error)
{
    if (options->repeat <= 1 || verdict_of(record).run_status != 0)
        return true;
    SCRATCH(scratch);
    Arena *arena = setup->job.arena;
    Spreads spreads = {0};
    EACH (region, first->regions) {
        Count total = region->tally.costs.totals[0];
        Spread spread = {{.name = region->name}, total, total, .varying = TABLE(Name, Varying)};
        outline_costs(&scratch, &region->tally.costs, &spread.first);
        PUSH(&scratch, spreads, spread);
    }
    int64_t done = 1;
    for (bool went_well = !first->outcome.interrupted; went_well && done < options->repeat;) {
        if (input_offset >= 0)
            lseek(STDIN_FILENO, input_offset, SEEK_SET);
        if (!run_again(&scratch, setup, options, spreads, &went_well, error)) {
            release_spreads(spreads);
            return false;
        }
        if (went_well)
            done++;
    }
    if (done < options->repeat)
        WARN(arena, record->warnings,
             "run %lld of --repeat failed or was interrupted, so the spread covers only those before it",
             (long long)done + 1);
    bool varies = false;
    for (size_t i = 0; i < spreads.count; i++) {
        AT(record->regions, i)->repeat = finish_spread(arena, &spreads.items[i], done);
        varies |= spreads.items[i].min != spreads.items[i].max && !spreads.items[i].timed.count;
        if (spreads.items[i].timed.count && !AT(first->regions, i)->why_empty)
            keep_median(&spreads.items[i], &AT(first->regions, i)->tally, AT(record->regions, i));
        varies |= spreads.items[i].has_other_calls;
    }
    release_spreads(spreads);
    if (varies && input_offset < 0 && !setup->job.input && !isatty(STDIN_FILENO))
        WARN(arena, record->warnings,
             "standard input cannot be rewound, so if the program reads it, the runs of --repeat had different input; "
             "give it a file");
    return true;
}
