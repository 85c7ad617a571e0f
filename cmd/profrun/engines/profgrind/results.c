#include "engines/profgrind/results.h"

#include "engines/profgrind/notices.h"

/* An inlined copy has no calls to count. So the calls and their cost come from the second region, which leaves out the
 * copies. */
static bool take_real_calls(CountsReader *reader, const ToolRegion *region, Tally *tally, Error *error)
{
    Result real = {0};
    if (AT(reader->plan->regions, region->real_calls) != region &&
        !books_close_region(&reader->books, region->real_calls, &real, error))
        return false;
    tally->calls = region->target->region->lines.count ? UNKNOWN_CALLS : real.tally.calls;
    for (size_t event = 0; event < tally->costs.events.count; event++)
        tally->in_copies[event] = MAX(tally->costs.totals[event] - real.tally.costs.totals[event], 0);
    tally_release(&real.tally);
    return true;
}

bool results_close_region(CountsReader *reader, size_t index, Result *measured, Error *error)
{
    const ToolRegion *region = AT(reader->plan->regions, index);
    return books_close_region(&reader->books, index, measured, error) &&
           (!region->has_copies || take_real_calls(reader, region, &measured->tally, error));
}

static void note_unfound(CountsReader *reader, const Unfound *unfound, Result *measured)
{
    Arena *arena = reader->job->arena;
    const char *text = format(arena, "'%s' matches nothing in any program that ran", unfound->name->text);
    if (tally_has_cost(&measured->tally))
        WARN_OF_REGION(arena, reader->measurement->caveats, LOST_CALLS, measured->name, ": %s", text);
    else
        measured->why_empty = text;
}

static bool add_region(CountsReader *reader, size_t index, Result measured, Error *error)
{
    const ToolRegion *region = AT(reader->plan->regions, index);
    const PlanRegion *planned = &region->planned;
    Count begun = measured.tally.calls;
    bool ok = results_close_region(reader, index, &measured, error);
    if (planned->kind == KIND_PROGRAM)
        measured.tally.calls = tally_has_cost(&measured.tally);
    else if (planned->kind == KIND_MARKER && !planned->skip && !planned->count)
        measured.tally.calls = begun;
    EACH (unfound, reader->plan_file->unfound)
        if (unfound->region == region->target->region && !reader->job->profile->is_lenient)
            note_unfound(reader, unfound, &measured);
    if (!tally_has_cost(&measured.tally) && !measured.why_empty &&
        (planned->kind != KIND_MARKER || !measured.tally.calls))
        measured.why_empty =
            counting_why_empty(reader->job, &reader->plan->counting, region->target,
                               (Count)reader->plan_file->board->numbered_calls[index], reader->has_started);
    PUSH(reader->job->arena, reader->measurement->regions, measured);
    return ok;
}

/* The base of --against may lack a region. */
static bool is_left_out(const CountsReader *reader, const Target *target)
{
    EACH (unfound, reader->plan_file->unfound)
        if (reader->job->profile->is_lenient && unfound->region == target->region && unfound->is_essential)
            return true;
    return false;
}

bool results_add_all(CountsReader *reader, Error *error)
{
    bool has_markers = reader->plan->counting.uses_markers || markers_have_appeared(reader);
    MarkerRegions markers =
        has_markers ? markers_regions(reader->job, reader->markers, reader->measurement) : (MarkerRegions){0};
    size_t next_marker = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < reader->plan->regions.count; i++) {
        const ToolRegion *region = &reader->plan->regions.items[i];
        const char *name = shown_name(reader, i);
        if (region->planned.kind == KIND_MARKER && next_marker < markers.count)
            ok = add_region(reader, i, markers.items[next_marker++].region, error);
        else if (region->planned.kind != KIND_MARKER && name && !is_left_out(reader, region->target))
            ok = add_region(reader, i, (Result){.name = name, .optional = region->target->region->optional == YES},
                            error);
    }
    return ok;
}
