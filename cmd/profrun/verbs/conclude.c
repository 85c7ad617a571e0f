/* What follows a stored run: its summary, its limits and its baseline. */
#include "render/changes.h"
#include "render/overview.h"
#include "verbs/measure.h"

enum { FUNCTIONS_SHOWN = 5 };

bool gate_open(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error)
{
    const char *baseline = option_text(arguments, OPTION_BASELINE),
               *saved = option_text(arguments, OPTION_SAVE_BASELINE);
    *gate = (Gate){.profile = profile,
                   .has_baseline = baseline != NULL,
                   .save_path = saved ? baseline_path(arena, profile, saved) : NULL};
    gate->is_partial = option_given(arguments, OPTION_REGION) || option_given(arguments, OPTION_CASE) ||
                       option_given(arguments, OPTION_SHARD);
    return (!saved || baseline_check_replaceable(gate->save_path, error)) &&
           (!baseline || snapshot_open(arena, baseline_path(arena, profile, baseline), &gate->baseline, error));
}

void gate_close(Gate *gate)
{
    snapshot_close(&gate->baseline);
}

static void print_troubles(Arena *arena, const Arguments *arguments, const Run *run)
{
    Strings warnings = json_to_strings(arena, json_object_get(run->record, "warnings"));
    EACH (warning, warnings)
        warn(arguments, *warning);
    EACH (region, run->regions) {
        const char *why = json_member_text(region->record, "empty", NULL);
        bool optional = !region_failed(region->record);
        if (why && !(optional && option_given(arguments, OPTION_QUIET)))
            say(format(arena, "%sregion '%s' measured nothing: %s", optional ? "optional " : "", region->name, why));
    }
    const char *name;
    json_t *listed;
    json_object_foreach (json_object_get(run->record, "cases"), name, listed)
        if (json_integer_value(json_object_get(listed, "status")))
            say(format(arena, "case '%s' failed, with status %lld", name,
                       json_integer_value(json_object_get(listed, "status"))));
}

static bool judge_and_save(Arena *arena, const Arguments *arguments, const Gate *gate, const Snapshot *snapshot,
                           const Page *page, int *status, Error *error)
{
    Comparison comparison;
    Comparing how = {gate->profile, NULL, gate->is_partial};
    if (!compare(arena, gate->has_baseline ? &gate->baseline : NULL, snapshot, how, &comparison, error))
        return false;
    bool fails = comparison_fails(&comparison);
    /* The run that makes the first baseline has nothing to be held to. -q leaves only what needs attention. */
    size_t kept = 0;
    EACH (verdict, comparison.verdicts)
        if (verdict->kind == VERDICT_HELD ? !option_given(arguments, OPTION_QUIET)
                                          : verdict->kind == VERDICT_EXCEEDED || gate->has_baseline ||
                                                !gate->save_path || !verdict->limit->relative)
            comparison.verdicts.items[kept++] = *verdict;
    comparison.verdicts.count = kept;
    if (option_given(arguments, OPTION_QUIET) && !fails)
        comparison.regions.count = 0;
    if (comparison.regions.count || kept || comparison.notes.count || fails)
        changes_print(&comparison, page, FUNCTIONS_SHOWN);
    if (fails && *status == 0)
        *status = STATUS_LIMIT_EXCEEDED;
    bool failed = *status != 0 || snapshot->failed;
    if (gate->save_path && failed)
        say(format(arena, "the run failed, so the baseline %s was left as it was", gate->save_path));
    if (!gate->save_path || failed)
        return true;
    if (!baseline_save(gate->save_path, snapshot, gate->is_partial, error))
        return false;
    if (!option_given(arguments, OPTION_QUIET))
        say(format(arena, "saved the baseline %s", gate->save_path));
    return true;
}

int conclude(Arena *arena, const Arguments *arguments, const Gate *gate, const char *folder, FILE *out, int status)
{
    Run run;
    Page page;
    Snapshot snapshot = {0};
    Error error;
    bool ok = run_open(arena, folder, &run, &error) && page_open(arguments, out, &page, &error) &&
              (option_given(arguments, OPTION_QUIET) || overview_print(&run, &page, &error));
    if (ok)
        print_troubles(arena, arguments, &run);
    if (ok && (gate->has_baseline || gate->save_path || profile_has_limits(gate->profile)))
        ok = snapshot_of_run(arena, &run, &snapshot, &error) &&
             judge_and_save(arena, arguments, gate, &snapshot, &page, &status, &error);
    snapshot_close(&snapshot);
    run_close(&run);
    return ok ? status : complain(arguments, &error);
}
