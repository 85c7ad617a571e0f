#include "store/outlines.h"

#include "analysis/source.h"

/* Hiding changes `costs` and `source`. */
static const OutlineFunctions *rows_of(Arena *arena, Costs *costs, Costs *source, const RowOptions *options,
                                       NameFilter hidden)
{
    OutlineFunctions *rows = NEW(arena, OutlineFunctions, 1);
    bool is_of_functions = options->grouping != BY_FILE && options->grouping != BY_OBJECT;
    costs = options->grouping == BY_SOURCE && costs->has_inlined_code ? source : costs;
    if (hidden.matches)
        costs_hide(costs, hidden);
    *rows = outline_functions(arena, costs, is_of_functions ? BY_FUNCTION : options->grouping, options->is_inclusive);
    return rows;
}

static bool outline_region(const StoredRun *run, Result *region, const RowOptions *rows, Error *error)
{
    Arena *arena = run->arena;
    Outline *outline = &region->outline;
    Costs costs = {0}, source = {0};
    NameFilter hidden = filter_of_patterns(arena, rows ? rows->hidden : (Strings){0});
    bool ok = stored_run_load(run, region, KEEP_LINES | (hidden.matches ? KEEP_STACKS : 0), &costs, error);
    if (ok) {
        outline->functions = outline_functions(arena, &costs, BY_FUNCTION, false);
        if (costs.has_frames || (rows && rows->grouping == BY_OWN))
            outline->own_functions =
                outline_own_functions(arena, &costs, result_own_options(region, &run->record.own_code, hidden));
        if (costs.has_inlined_code) {
            costs_by_source(&costs, &source);
            outline->source_functions = outline_functions(arena, &source, BY_FUNCTION, false);
        }
        outline->rows = rows ? rows_of(arena, &costs, &source, rows, hidden) : NULL;
        outline->texts = &run->record.sources;
        const OutlineFunctions *lists[] = {&outline->functions, &outline->own_functions, &outline->source_functions,
                                           outline->rows};
        for (size_t i = 0; i < COUNT_OF(lists) && lists[i]; i++)
            outline_find_texts(*lists[i], outline->texts);
    }
    costs_release(&costs);
    costs_release(&source);
    return ok;
}

static bool choose_stored_rows(const StoredRun *baseline, const RowOptions *rows, Error *error)
{
    const char *lacking = rows->hidden.count            ? "--hide"
                          : rows->is_inclusive          ? "--sort inclusive"
                          : rows->grouping == BY_FILE   ? "--by file"
                          : rows->grouping == BY_OBJECT ? "--by object"
                                                        : NULL;
    if (lacking)
        return FAIL(error,
                    "%s needs the calls between functions, and the baseline %s holds none; compare two run folders",
                    lacking, baseline->path);
    EACH (region, baseline->record.regions)
        if (rows->grouping == BY_SOURCE && region->outline.source_functions.count) {
            OutlineFunctions *chosen = NEW(baseline->arena, OutlineFunctions, 1);
            *chosen = region->outline.source_functions;
            region->outline.rows = chosen;
        }
    return true;
}

bool outlines_load(StoredRun *run, const RowOptions *rows, Error *error)
{
    if (run->is_baseline)
        return !rows || choose_stored_rows(run, rows, error);
    EACH (region, run->record.regions)
        if (!outline_region(run, region, rows, error))
            return false;
    return true;
}
