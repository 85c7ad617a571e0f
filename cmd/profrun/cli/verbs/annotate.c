#include "cli/verbs/annotate.h"

#include "base/files.h"
#include "cli/console.h"
#include "cli/run_operand.h"
#include "render/tables/disassembly.h"
#include "render/tables/own_table.h"

enum { DEFAULT_CONTEXT = 3, DISASSEMBLED_BY_DEFAULT = 3, OWN_LINES_SHOWN = 5 };
static const double DEFAULT_THRESHOLD = 0.5;

/* The listing shows a line's self cost separately from its calls, so an expensive line may be easy to miss. This table
 * ranks the own lines first. */
static void print_own_lines(Arena *arena, const Page *page, const View *view)
{
    size_t left_out;
    Report report = {.sort_metric = view->metric, .threshold = DEFAULT_THRESHOLD, .top = OWN_LINES_SHOWN};
    Grid grid = own_table(arena, &report, view, &left_out);
    page_grid(page, &grid);
    page_blank_line(page);
}

/* `function` is NULL to annotate every function. Returns whether the region has the function. */
static bool annotate_view(Arena *arena, Annotation *annotation, const View *view, const char *function)
{
    Pattern pattern = pattern_compile(arena, function ? function : "");
    size_t count = 1, real_count;
    const bool *chosen = function ? summary_matches(arena, view->relations, &pattern, &count) : NULL,
               *real = function ? summary_matches(arena, &view->summary, &pattern, &real_count) : NULL;
    if (count == 0)
        return false;
    page_heading(&annotation->page, view_title(arena, view));
    Strings caveats = region_caveats(arena, view->region);
    EACH (caveat, caveats)
        page_note(&annotation->page, *caveat);
    if (!function && view->own.has_own_cost && annotation->page.format->is_for_people)
        print_own_lines(arena, &annotation->page, view);
    annotate_source(arena, annotation, view, chosen);
    Ranking ranking = summary_by_self(arena, &view->summary, 0);
    for (size_t i = 0; view->costs.has_addresses && i < ranking.count; i++) {
        uint32_t item = (uint32_t)(ranking.items[i] - view->summary.items.items);
        if (real ? real[item] : i < DISASSEMBLED_BY_DEFAULT)
            annotate_instructions(arena, annotation, view, item);
    }
    return true;
}

static bool annotate_region(const Arguments *arguments, Annotation *annotation, const StoredRun *stored, Result *region,
                            const char *function, bool *found, Error *error)
{
    SCRATCH(arena);
    View view;
    ViewOptions asked = view_options_from(arguments, KEEP_LINES, BY_FUNCTION);
    asked.shows_inlined = asked.wants_own_lines = true;
    bool ok = view_open(&arena, stored, region, asked, &view, error);
    *found |= ok && annotate_view(&arena, annotation, &view, function);
    view_release(&view);
    return ok;
}

static int run(Arena *arena, const Arguments *arguments)
{
    Annotation annotation = {.threshold = DEFAULT_THRESHOLD, .rows.arena = arena};
    Strings operands = arguments->operands;
    bool names_run = operands.count == 2 ||
                     (operands.count == 1 && (path_taken(operands.items[0]) || strchr(operands.items[0], '/')));
    const char *function = operand(arguments, names_run ? 1 : 0);
    int64_t context = DEFAULT_CONTEXT;
    StoredRun stored = {0};
    Error error;
    bool found = false, ok = expect_operands(arguments, 0, 2, &error) &&
                             page_open(arguments, stdout, &annotation.page, &error) &&
                             option_percent(arguments, OPTION_THRESHOLD, &annotation.threshold, &error) &&
                             option_number(arguments, OPTION_CONTEXT, 0, &context, &error) &&
                             read_source_maps(arguments, &annotation.source_maps, &error) &&
                             open_run(arena, arguments, names_run ? operands.items[0] : NULL, &stored, &error);
    annotation.context = (uint32_t)context;
    EACH (region, stored.record.regions)
        ok = ok && annotate_region(arguments, &annotation, &stored, region, function, &found, &error);
    if (ok && function && !found)
        ok = FAIL(&error, "no function named '%s' has any cost in %s; `profrun report --top 0` shows them all",
                  function, stored.path);
    if (ok) {
        page_grid(&annotation.page, &annotation.rows);
        warn_of_run(arguments, &stored, !annotation.page.format->is_for_people);
    }
    warn_of_each(annotation.warnings);
    return ok ? 0 : complain(&error);
}

const Verb annotate_verb = {
    .name = "annotate",
    .usage = "[RUN|FILE] [FUNCTION]",
    .summary = "print source with the cost of each line",
    .examples = "profrun annotate parse_file\n"
                "profrun annotate --source-map /build=. profrun.out/hot/latest",
    .options = OPTIONS(OPTION_PROFILE, OPTION_REGION, OPTION_EVENT, OPTION_THRESHOLD, OPTION_SOURCE_MAP, OPTION_CONTEXT,
                       OPTION_FORMAT, OPTION_QUIET),
    .run = run,
};
