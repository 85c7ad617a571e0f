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
} Spread;
typedef VECTOR(Spread) Spreads;

static bool add_run(Arena *arena, Spread *spread, const Measurement *again, Error *error)
{
    SCRATCH(scratch);
    Outline outline = {.name = spread->first.name, .events = spread->first.events};
    EACH (region, again->regions)
        if (equal(region->name, outline.name))
            outline_costs(&scratch, &region->tally.costs, &outline);
    RegionChange change;
    if (!diff_region(&scratch, &spread->first, &outline, NULL, &change, error))
        return false;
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

bool repeat_runs(const Setup *setup, const RunOptions *options, const Measurement *first, off_t input_offset,
                 Record *record, Error *error)
{
    if (options->repeat <= 1 || verdict_of(record).run_status != 0)
        return true;
    SCRATCH(scratch);
    Arena *arena = setup->job.arena;
    Spreads spreads = {0};
    EACH (region, first->regions) {
        Count total = region->tally.costs.totals[0];
        Spread spread = {{.name = region->name}, total, total, TABLE(Name, Varying)};
        outline_costs(&scratch, &region->tally.costs, &spread.first);
        PUSH(&scratch, spreads, spread);
    }
    int64_t done = 1;
    for (bool went_well = !first->outcome.interrupted; went_well && done < options->repeat;) {
        if (input_offset >= 0)
            lseek(STDIN_FILENO, input_offset, SEEK_SET);
        if (!run_again(&scratch, setup, options, spreads, &went_well, error))
            return false;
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
        varies |= spreads.items[i].min != spreads.items[i].max;
    }
    if (varies && input_offset < 0 && !setup->job.input && !isatty(STDIN_FILENO))
        WARN(arena, record->warnings,
             "standard input cannot be rewound, so if the program reads it, the runs of --repeat had different input; "
             "give it a file");
    return true;
}
