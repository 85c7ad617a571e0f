#include "render/report.h"
#include "verbs/reading.h"

enum { DEFAULT_TOP = 25 };
static const double DEFAULT_TREE_THRESHOLD = 1;

static const Pattern *pattern_option(Arena *arena, const Arguments *arguments, OptionId id)
{
    if (!option_given(arguments, id))
        return NULL;
    Pattern *pattern = NEW(arena, Pattern, 1);
    *pattern = pattern_compile(arena, option_text(arguments, id));
    return pattern;
}

/* `event` gets the value of --sort if that is no key, and so must be an event. */
static bool read_options(Arena *arena, const Arguments *arguments, Report *report, const char **event, Error *error)
{
    int grouping = BY_FUNCTION, sort = SORT_SELF;
    if (!page_open(arguments, stdout, &report->page, error) ||
        !option_choice(arguments, OPTION_BY, options[OPTION_BY].choices, &grouping, error))
        return false;
    *event = option_choice(arguments, OPTION_SORT, options[OPTION_SORT].choices, &sort, error)
                 ? NULL
                 : option_text(arguments, OPTION_SORT);
    report->grouping = (Grouping)grouping;
    report->sort = (SortKey)sort;
    report->callers_of = pattern_option(arena, arguments, OPTION_CALLERS);
    report->callees_of = pattern_option(arena, arguments, OPTION_CALLEES);
    report->shows_tree = option_given(arguments, OPTION_TREE);
    report->top = is_for_people(&report->page) && !option_given(arguments, OPTION_THRESHOLD) ? DEFAULT_TOP : 0;
    report->threshold = report->shows_tree && is_for_people(&report->page) ? DEFAULT_TREE_THRESHOLD : 0;
    if (report->shows_tree && (report->callers_of || report->callees_of || grouping != BY_FUNCTION))
        return FAIL(error, "--tree does not go with --callers, --callees or --by");
    return option_number(arguments, OPTION_TOP, 0, &report->top, error) &&
           option_percent(arguments, OPTION_THRESHOLD, &report->threshold, error);
}

static bool add_region(const Arguments *arguments, Report *report, const Run *run, const RunRegion *region,
                       const char *sort_event, bool *found, Error *error)
{
    SCRATCH(arena);
    View view;
    bool ok = open_view(&arena, arguments, run, region, report->shows_tree ? KEEP_STACKS : 0, report->grouping, &view,
                        error) &&
              (report->sort_metric = sort_event ? metric_find(&arena, view.metrics, sort_event, error) : view.metric);
    if (ok && !report->sort_metric->is_rate && !option_given(arguments, OPTION_EVENT))
        view.metric = report->sort_metric;
    *found |= ok && report_add(&arena, report, &view);
    costs_release(&view.costs);
    return ok;
}

int verb_report(Arena *arena, const Arguments *arguments)
{
    Report report = {.rows.arena = arena, .regions = json_object()};
    json_t *warnings = json_array();
    const char *sort_event = NULL;
    Error error;
    bool ok = read_options(arena, arguments, &report, &sort_event, &error), found = false;
    for (size_t i = 0; ok && i < MAX(arguments->operands.count, 1); i++) {
        Run run;
        ok = open_run(arena, arguments, arguments->operands.count ? arguments->operands.items[i] : NULL, &run, &error);
        EACH (region, run.regions)
            ok = ok && add_region(arguments, &report, &run, region, sort_event, &found, &error);
        if (ok && report.page.format != FORMAT_JSON)
            warn_of_run(arguments, &run, report.page.format == FORMAT_CSV);
        json_array_extend(warnings, json_object_get(run.record, "warnings"));
        run_close(&run);
    }
    const Pattern *asked = report.callers_of ? report.callers_of : report.callees_of;
    if (ok && asked && !found)
        ok = FAIL(&error, "no function named '%s' has any cost here; `profrun report --top 0` shows them all",
                  asked->text);
    if (ok)
        report_finish(&report, warnings);
    json_decref(report.regions);
    json_decref(warnings);
    return ok ? 0 : complain(arguments, &error);
}
