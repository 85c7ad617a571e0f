/* --repeat: how far the counts vary from run to run, and where. */
#include <math.h>
#include <unistd.h>

#include "costs/diff.h"
#include "verbs/measure.h"

enum { MOST_VARYING = 20 };

typedef struct {
    Name name;
    double most; /* the largest change from the first run */
} Varying;

typedef struct {
    Outline first;
    Count least, most;
    Table varying;
} Spread;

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
    spread->least = MIN(spread->least, change.total.new);
    spread->most = MAX(spread->most, change.total.new);
    EACH (function, change.functions) {
        Varying *varying = table_put(arena, &spread->varying, &function->name);
        varying->most = fmax(varying->most, fabs((double)change_delta(function->self)));
    }
    return true;
}

static int compare_varying(const void *a, const void *b)
{
    return ORDER(((const Varying *)b)->most, ((const Varying *)a)->most);
}

static json_t *spread_json(Spread *spread, int64_t runs)
{
    VECTOR(Varying) varying = {(Varying *)(void *)spread->varying.rows, spread->varying.count, 0};
    SORT(varying, compare_varying);
    json_t *names = json_array();
    for (size_t i = 0; i < MIN(varying.count, MOST_VARYING); i++)
        json_array_append_new(names, json_text(varying.items[i].name));
    return json_pack("{s:I, s:I, s:I, s:f, s:o}", "runs", (json_int_t)runs, "min", (json_int_t)spread->least, "max",
                     (json_int_t)spread->most, "spread",
                     percent_of((double)(spread->most - spread->least), (double)spread->most), "varying", names);
}

bool repeat_runs(Setup *setup, const Measurement *first, int64_t runs, long input_offset, json_t *record, Error *error)
{
    SCRATCH(arena);
    VECTOR(Spread) spreads = {0};
    EACH (region, first->regions) {
        Spread spread = {
            {.name = region->name}, region->tally.costs.totals[0], region->tally.costs.totals[0], TABLE(Name, Varying)};
        outline_costs(&arena, &region->tally.costs, &spread.first);
        PUSH(&arena, spreads, spread);
    }
    int64_t done = 1;
    for (bool went_well = !first->outcome.interrupted; went_well && done < runs; done += went_well) {
        if (input_offset >= 0)
            lseek(STDIN_FILENO, input_offset, SEEK_SET);
        Measurement again;
        bool ok = measure_unstored(setup, &again, error);
        went_well =
            again.outcome.status == 0 && !again.outcome.interrupted && !again.outcome.timed_out && !again.stopped;
        EACH (spread, spreads)
            ok = ok && (!went_well || add_run(&arena, spread, &again, error));
        measurement_release(&again);
        if (!ok)
            return false;
    }
    if (done < runs)
        json_array_append_new(
            json_object_get(record, "warnings"),
            json_sprintf("run %lld of --repeat failed or was interrupted, so the spread covers only those before it",
                         (long long)done + 1));
    bool varies = false;
    EACH (spread, spreads) {
        json_object_set_new(json_child(json_object_get(record, "regions"), spread->first.name), "repeat",
                            spread_json(spread, done));
        varies |= spread->least != spread->most;
    }
    if (varies && input_offset < 0 && !setup->job.launch.input && !isatty(STDIN_FILENO))
        json_array_append_new(json_object_get(record, "warnings"),
                              json_string("standard input cannot be rewound, so if the program reads it, the runs of "
                                          "--repeat had different input; give it a file"));
    return true;
}
