#include "render/annotate.h"
#include "render/report.h"
#include "verbs/reading.h"

enum { DEFAULT_CONTEXT = 3, DISASSEMBLED_BY_DEFAULT = 3 };
static const double DEFAULT_THRESHOLD = 0.5;

static void annotate_view(Arena *arena, Annotation *annotation, const View *view, const bool *chosen)
{
    page_heading(&annotation->page, view_title(arena, view));
    Strings caveats = region_caveats(arena, view->region->record);
    EACH (caveat, caveats)
        page_note(&annotation->page, *caveat);
    annotate_source(arena, annotation, view, chosen);
    Ranking ranking = summary_by_self(arena, &view->summary, 0);
    for (size_t i = 0; view->costs.has_addresses && i < ranking.count; i++) {
        uint32_t item = (uint32_t)(ranking.items[i] - view->summary.items.items);
        if (chosen ? chosen[item] : i < DISASSEMBLED_BY_DEFAULT)
            annotate_instructions(arena, annotation, view, item);
    }
}

static bool annotate_region(const Arguments *arguments, Annotation *annotation, const Run *run, const RunRegion *region,
                            const char *function, bool *found, Error *error)
{
    SCRATCH(arena);
    View view;
    bool ok = open_view(&arena, arguments, run, region, KEEP_LINES, BY_FUNCTION, &view, error);
    Pattern pattern = pattern_compile(&arena, function ? function : "");
    size_t count = 1;
    const bool *chosen = ok && function ? items_matching(&arena, &view.summary, &pattern, &count) : NULL;
    if (ok && count > 0)
        annotate_view(&arena, annotation, &view, chosen);
    *found |= count > 0;
    costs_release(&view.costs);
    return ok;
}

int verb_annotate(Arena *arena, const Arguments *arguments)
{
    Annotation annotation = {.threshold = DEFAULT_THRESHOLD, .rows.arena = arena};
    Strings operands = arguments->operands;
    bool names_run = operands.count == 2 ||
                     (operands.count == 1 && (path_taken(operands.items[0]) || strchr(operands.items[0], '/')));
    const char *function = operands.count > names_run ? operands.items[names_run] : NULL;
    int64_t context = DEFAULT_CONTEXT;
    Run run = {0};
    Error error;
    bool found = false, ok = expect_operands(arguments, 0, 2, &error) &&
                             page_open(arguments, stdout, &annotation.page, &error) &&
                             option_percent(arguments, OPTION_THRESHOLD, &annotation.threshold, &error) &&
                             option_number(arguments, OPTION_CONTEXT, 0, &context, &error) &&
                             read_source_maps(arguments, &annotation.source_maps, &error) &&
                             open_run(arena, arguments, names_run ? operands.items[0] : NULL, &run, &error);
    annotation.context = (uint32_t)context;
    EACH (region, run.regions)
        ok = ok && annotate_region(arguments, &annotation, &run, region, function, &found, &error);
    if (ok && function && !found)
        ok = FAIL(&error, "no function named '%s' has any cost in %s; `profrun report --top 0` shows them all",
                  function, run.path);
    if (ok && annotation.page.format == FORMAT_JSON && annotation.rows.columns.count == 0)
        puts("[]");
    if (ok) {
        grid_print(&annotation.rows, &annotation.page);
        warn_of_run(arguments, &run, !is_for_people(&annotation.page));
    }
    EACH (warning, annotation.warnings)
        warn(arguments, *warning);
    run_close(&run);
    return ok ? 0 : complain(arguments, &error);
}
