#include "gate/gate.h"

#include "gate/baseline.h"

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

bool gate_open(Arena *arena, GateOptions options, Gate *gate, Error *error)
{
    *gate = (Gate){.profile = options.profile,
                   .is_selection = options.is_selection,
                   .baseline = options.compared ? NEW(arena, Snapshot, 1) : NULL,
                   .save_path = options.saved ? baseline_path(arena, options.profile, options.saved) : NULL};
    if (gate->save_path && !baseline_check_replaceable(gate->save_path, error))
        return false;
    if (gate->baseline && !baseline_or_run_open(arena, baseline_path(arena, options.profile, options.compared), NULL,
                                                gate->baseline, error))
        return false;
    gate->pins = choose_pins(arena, gate);
    return true;
}

/* The run that makes the first baseline has nothing to be held to, and that needs no warning. */
static void drop_relative_limits(Comparison *comparison)
{
    size_t kept = 0;
    EACH (result, comparison->results)
        if (!result->limit->relative)
            comparison->results.items[kept++] = *result;
    comparison->results.count = kept;
}

bool gate_judge(Arena *arena, const Gate *gate, const StoredRun *run, int status, Judgement *judgement, Error *error)
{
    *judgement = (Judgement){.status = status};
    if (!gate->baseline && !gate->save_path && !profile_has_limits(gate->profile))
        return true;
    Snapshot *snapshot = NEW(arena, Snapshot, 1);
    ComparisonOptions options = {gate->profile, NULL, gate->is_selection};
    if (!snapshot_of_run(arena, run, NULL, snapshot, error) ||
        !compare(arena, gate->baseline, snapshot, options, &judgement->comparison, error))
        return false;
    if (gate->save_path && !gate->baseline)
        drop_relative_limits(&judgement->comparison);
    if (status == 0 && comparison_fails(&judgement->comparison))
        judgement->status = STATUS_LIMIT_EXCEEDED;
    judgement->may_save = judgement->status == 0 && !snapshot->is_partial;
    return true;
}

bool gate_save(const Gate *gate, const Judgement *judgement, Error *error)
{
    return baseline_save(gate->save_path, judgement->comparison.new, gate->is_selection, error);
}
