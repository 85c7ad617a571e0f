#include "cli/conclusion.h"

#include "base/unicode.h"
#include "gate/verdict.h"
#include "render/shorten.h"

enum { FUNCTIONS_SHOWN = 5 };

bool gate_from_arguments(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error)
{
    GateOptions asked = {profile, option_text(arguments, OPTION_BASELINE), option_text(arguments, OPTION_SAVE_BASELINE),
                         .is_selection = option_given(arguments, OPTION_REGION) ||
                                         option_given(arguments, OPTION_CASE) || option_given(arguments, OPTION_SHARD)};
    return gate_open(arena, asked, gate, error);
}

static void print_troubles(Arena *arena, const Record *record, bool is_quiet)
{
    warn_of_each(record->warnings);
    EACH (region, record->regions)
        if (region_failed(region) || (region->why_empty && !is_quiet))
            say(format(arena, "%sregion '%s' measured nothing: %s", region->optional ? "optional " : "", region->name,
                       abridged(arena, printable(arena, region->why_empty, ""))));
    EACH (listed, record->cases)
        if (listed->status)
            say(format(arena, "case '%s' failed, with status %d", listed->name, listed->status));
}

static void keep_what_needs_attention(Comparison *comparison)
{
    size_t kept = 0;
    EACH (result, comparison->results)
        if (result->kind != RESULT_HELD)
            comparison->results.items[kept++] = *result;
    comparison->results.count = kept;
    if (!comparison_fails(comparison))
        comparison->regions.count = 0;
}

static bool save_baseline(Arena *arena, const Gate *gate, const Judgement *judgement, bool is_quiet, Error *error)
{
    if (!judgement->may_save) {
        say(format(arena, "the run failed, so the baseline %s was left as it was", gate->save_path));
        return true;
    }
    if (!gate_save(gate, judgement, error))
        return false;
    if (!is_quiet)
        say(format(arena, "saved the baseline %s", gate->save_path));
    return true;
}

int conclude(Arena *arena, const Page *page, const Gate *gate, const StoredRun *run, int status, bool is_quiet)
{
    Error error;
    if (!is_quiet && !page->format->overview(page, run, &error))
        return complain(&error);
    print_troubles(arena, &run->record, is_quiet);

    Judgement judgement;
    if (!gate_judge(arena, gate, run, status, &judgement, &error))
        return complain(&error);
    Comparison *comparison = &judgement.comparison;
    if (is_quiet)
        keep_what_needs_attention(comparison);
    if (comparison->regions.count || comparison->results.count || comparison->notes.count || comparison->gaps.count)
        page->format->comparison(page, comparison, FUNCTIONS_SHOWN);
    if (gate->save_path && !save_baseline(arena, gate, &judgement, is_quiet, &error))
        return complain(&error);
    return judgement.status;
}
