#include "gate/gate.h"

#include "gate/baseline.h"
#include "gate/baseline_writer.h"

static const double LARGE_GAIN = 5; /* percent */

/* A run of only some regions joins those that the saved baseline has already. */
static unsigned choose_pins(Arena *arena, const Gate *gate)
{
    Snapshot joined;
    Error ignored;
    const Snapshot *other = gate->baseline;
    if (!other && gate->is_selection && gate->save_path &&
        baseline_or_run_open(arena, gate->save_path, NULL, &joined, &ignored))
        other = &joined;
    unsigned pins = other ? fingerprint_pins(arena, &other->fingerprint) : 0;
    return pins ? pins : ALL_PINS;
}

bool gate_set_baseline(Arena *arena, Gate *gate, const char *path, Error *error)
{
    gate->baseline = NEW(arena, Snapshot, 1);
    return baseline_or_run_open(arena, path, NULL, gate->baseline, error);
}

bool gate_open(Arena *arena, GateOptions options, Gate *gate, Error *error)
{
    *gate = (Gate){.profile = options.profile,
                   .is_selection = options.is_selection,
                   .allows_new = options.allows_new,
                   .save_path = options.saved ? baseline_path(arena, options.profile, options.saved) : NULL};
    if (gate->save_path && !baseline_check_replaceable(gate->save_path, error))
        return false;
    if (options.compared &&
        !gate_set_baseline(arena, gate, baseline_path(arena, options.profile, options.compared), error))
        return false;
    gate->pins = choose_pins(arena, gate);
    return true;
}

/* The run that makes the first baseline has nothing to be held to, and that needs no warning. */
static void drop_relative_limits(Comparison *comparison)
{
    KEEP_THOSE(comparison->results, result, !result->limit->relative);
}

void advise_accepting(Arena *arena, Comparison *comparison)
{
    const RegionChange *best = NULL;
    double largest = LARGE_GAIN;
    EACH (region, comparison->regions) {
        double gain = -percent_of((double)change_delta(region->total), (double)region->total.old);
        if (region->status == CHANGE_CHANGED && region->total.new > 0 && gain >= largest) {
            best = region;
            largest = gain;
        }
    }
    const Snapshot *old = comparison->old, *new = comparison->new;
    if (!best || !old->is_baseline || new->is_baseline || new->is_bare || new->failure || new->is_one_rank ||
        comparison_fails(comparison))
        return;
    comparison->advice = format(
        arena, "region '%s' fell by %.0f%%, and could rise again unnoticed. To keep the gain: profrun accept %s %s",
        best->name, largest, shell_word(arena, old->path), shell_word(arena, new->path));
}

bool gate_judge(Arena *arena, const Gate *gate, const StoredRun *run, int status, Judgement *judgement, Error *error)
{
    *judgement = (Judgement){.status = status};
    if (!gate->baseline && !gate->save_path && !profile_has_limits(gate->profile))
        return true;
    Snapshot *snapshot = NEW(arena, Snapshot, 1);
    ComparisonOptions options = {gate->profile, NULL, gate->is_selection || run->record.is_selection, gate->allows_new};
    if (!snapshot_of_run(arena, run, NULL, snapshot, error) ||
        !compare(arena, gate->baseline, snapshot, options, &judgement->comparison, error))
        return false;
    if (gate->save_path && !gate->baseline)
        drop_relative_limits(&judgement->comparison);
    if (!gate->save_path)
        advise_accepting(arena, &judgement->comparison);
    if (status == 0 && comparison_fails(&judgement->comparison))
        judgement->status = STATUS_LIMIT_EXCEEDED;
    judgement->may_save = judgement->status == 0 && !snapshot->is_partial;
    return true;
}

bool gate_save(const Gate *gate, const Judgement *judgement, Error *error)
{
    const Snapshot *snapshot = judgement->comparison.new;
    return baseline_save(gate->save_path, snapshot, gate->is_selection || snapshot->is_selection, error);
}
