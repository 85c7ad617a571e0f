#include "gate/gate.h"

#include "gate/coverage.h"
#include "gate/health.h"
#include "store/baseline.h"
#include "store/baseline_writer.h"

static const double LARGE_GAIN = 5; /* percent */

bool gate_set_baseline(Arena *arena, Gate *gate, const char *path, Error *error)
{
    gate->baseline = NEW(arena, StoredRun, 1);
    return baseline_or_run_open(arena, path, NULL, gate->baseline, error);
}

bool gate_open(Arena *arena, GateOptions options, Gate *gate, Error *error)
{
    *gate = (Gate){.profile = options.profile,
                   .allows_new = options.allows_new,
                   .save_path = options.saved ? baseline_path(arena, options.profile, options.saved) : NULL};
    if (gate->save_path && !baseline_check_replaceable(gate->save_path, error))
        return false;
    return !options.compared ||
           gate_set_baseline(arena, gate, baseline_path(arena, options.profile, options.compared), error);
}

/* The run that saves the first baseline has nothing to compare with, so its relative limits need no warning. */
static void drop_relative_limits(Comparison *comparison)
{
    KEEP_THOSE(comparison->results, result, !result->limit->relative);
}

void advise_accepting(Arena *arena, Comparison *comparison)
{
    const RegionChange *best = NULL;
    double largest = LARGE_GAIN;
    EACH (region, comparison->regions) {
        double gain = -percent_of((double)judged_change(region), (double)region->total.old);
        if (region->status == CHANGE_CHANGED && region->total.new > 0 && gain >= largest) {
            best = region;
            largest = gain;
        }
    }
    const char *command = best && !comparison_fails(comparison) ? accepting_command(arena, comparison) : NULL;
    if (command)
        comparison->advice =
            format(arena, "region '%s' fell by %.0f%%, and could rise again unnoticed. To keep the gain: %s",
                   best->name, largest, command);
}

bool gate_judge(Arena *arena, const Gate *gate, StoredRun *run, int status, Judgement *judgement, Error *error)
{
    Comparison *comparison = &judgement->comparison;
    *judgement = (Judgement){{.other_caveats = record_caveats(arena, &run->record)}, status, false};
    if (!gate->baseline && !gate->save_path && !profile_has_limits(gate->profile))
        return true;
    if (!outlines_load(run, NULL, error))
        return false;
    /* --against has already surveyed the coverage, while its build trees still existed. */
    if (gate->baseline ? !gate->baseline->record.base_commit : profile_has_limits(gate->profile))
        coverage_survey_against(arena, run, gate->baseline);
    if (!compare(arena, gate->baseline, run, (ComparisonOptions){gate->profile, NULL, gate->allows_new}, comparison,
                 error))
        return false;
    if (gate->save_path && !gate->baseline)
        drop_relative_limits(comparison);
    if (!gate->save_path)
        advise_accepting(arena, comparison);
    if (status == 0 && comparison_fails(comparison))
        judgement->status = STATUS_LIMIT_EXCEEDED;
    else if (status == 0 && gate->save_path && run->record.ending.interrupted)
        judgement->status = STATUS_FAILED;
    judgement->may_save = judgement->status == 0 && !health_of(&run->record).is_partial;
    return true;
}
