#include "run/repeat.h"

#include <math.h>
#include <unistd.h>

#include "gate/diff.h"
#include "gate/health.h"
#include "run/execute.h"
#include "run/provenance.h"

enum { MAX_VARYING = 20 };

typedef struct {
    Name name;
    double max; /* the largest change from the first run */
} Varying;

typedef struct {
    Result first; /* with its outline */
    Count min, max;
    Table varying;
    bool has_other_calls; /* some run had other call counts; for a time, only this shows that the input differed */
    VECTOR(Tally) timed;  /* for a time: the later runs' costs, of which the median is kept */
} Spread;
typedef VECTOR(Spread) Spreads;

static Result outlined(Arena *arena, const Result *result)
{
    Result with_outline = *result;
    with_outline.outline.functions = outline_functions(arena, &result->tally.costs, BY_FUNCTION, false);
    return with_outline;
}

static bool add_run(Arena *arena, Spread *spread, Measurement *again, Error *error)
{
    SCRATCH(scratch);
    Result other = {.name = spread->first.name, .events = spread->first.events};
    EACH (region, again->regions)
        if (equal(region->name, spread->first.measured_as ? spread->first.measured_as : other.name)) {
            other = outlined(&scratch, region);
            if (leading_traits(&other.events).is_noisy && !region->why_empty) {
                PUSH(arena, spread->timed, region->tally);
                region->tally = (Tally){0};
            }
        }
    RegionChange change;
    if (!diff_region(&scratch, &spread->first, &other, NULL, &change, error))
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
static void keep_median(Spread *spread, Result *region)
{
    SCRATCH(arena);
    Tally *first = &region->tally;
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
    result_total_up(region);
}

static void release_spreads(Spreads spreads)
{
    EACH (spread, spreads)
        EACH (tally, spread->timed)
            tally_release(tally);
}

static bool went_well(Ending ending)
{
    return ending_is_clean(ending) && !ending.interrupted;
}

/* Only a run that went well is added to the spreads. */
static bool run_again(Arena *arena, const Setup *setup, const RunOptions *options, Spreads spreads, Ending *ending,
                      Error *error)
{
    Measurement again;
    bool ok = execute_unstored(setup, options, &again, error);
    *ending = ending_of(&again);
    ending->interrupted = again.outcome.interrupted;
    EACH (spread, spreads)
        ok = ok && (!went_well(*ending) || add_run(arena, spread, &again, error));
    measurement_release(&again);
    return ok;
}

bool repeat_runs(const Setup *setup, const RunOptions *options, off_t input_offset, bool was_interrupted,
                 Record *record, Error *error)
{
    if (options->repeat <= 1 || health_of(record).run_status != 0)
        return true;
    SCRATCH(scratch);
    Arena *arena = setup->job.arena;
    Spreads spreads = {0};
    EACH (region, record->regions)
        PUSH(&scratch, spreads,
             (Spread){outlined(&scratch, region), region->totals[0], region->totals[0],
                      .varying = TABLE(Name, Varying)});
    int64_t done = 1;
    Ending last = {.interrupted = was_interrupted};
    while (went_well(last) && done < options->repeat) {
        if (input_offset >= 0)
            lseek(STDIN_FILENO, input_offset, SEEK_SET);
        if (!run_again(&scratch, setup, options, spreads, &last, error)) {
            release_spreads(spreads);
            return false;
        }
        done += went_well(last);
    }
    record->ending.interrupted |= last.interrupted;
    if (done < options->repeat)
        WARN(arena, record->caveats, NOTE_ENDING,
             "run %lld of --repeat failed or was interrupted, so the spread covers only those before it",
             (long long)done + 1);
    bool varies = false;
    for (size_t i = 0; i < spreads.count; i++) {
        AT(record->regions, i)->repeat = finish_spread(arena, &spreads.items[i], done);
        varies |= spreads.items[i].min != spreads.items[i].max && !spreads.items[i].timed.count;
        if (spreads.items[i].timed.count && !AT(record->regions, i)->why_empty)
            keep_median(&spreads.items[i], AT(record->regions, i));
        varies |= spreads.items[i].has_other_calls;
    }
    release_spreads(spreads);
    if (varies && input_offset < 0 && !setup->job.input && !isatty(STDIN_FILENO))
        WARN(arena, record->caveats, NOTE_SETTING,
             "standard input cannot be rewound, so if the program reads it, the runs of --repeat had different input; "
             "give it a file");
    return true;
}
