#include "cli/verbs/report.h"

#include "cli/console.h"
#include "cli/run_operand.h"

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

typedef struct {
    Page page;
    Report report;
    const char *sort_event; /* the value of --sort if it is not a sort key, and so must be an event */
    bool has_applied;       /* some region has the function of --callers or --callees */
    Strings warnings;       /* the runs' warnings, for a format that includes them */
} Reporting;

static bool read_options(Arena *arena, const Arguments *arguments, Reporting *reporting, Error *error)
{
    Report *report = &reporting->report;
    size_t grouping = BY_FUNCTION, sort = SORT_SELF;
    if (!page_open(arguments, stdout, &reporting->page, error) ||
        !option_choice(arguments, OPTION_BY, option_choices(arena, OPTION_BY), &grouping, error))
        return false;
    if (!option_choice(arguments, OPTION_SORT, option_choices(arena, OPTION_SORT), &sort, error))
        reporting->sort_event = option_text(arguments, OPTION_SORT);
    bool is_for_people = reporting->page.format->is_for_people;
    report->grouping = (Grouping)grouping;
    report->sort = (SortKey)sort;
    report->callers_of = pattern_option(arena, arguments, OPTION_CALLERS);
    report->callees_of = pattern_option(arena, arguments, OPTION_CALLEES);
    report->shows_tree = option_given(arguments, OPTION_TREE);
    report->top = is_for_people && !option_given(arguments, OPTION_THRESHOLD) ? DEFAULT_TOP : 0;
    report->threshold = report->shows_tree && is_for_people ? DEFAULT_TREE_THRESHOLD : 0;
    if (report->shows_tree &&
        (report->callers_of || report->callees_of || (grouping != BY_FUNCTION && grouping != BY_SOURCE)))
        return FAIL(error, "--tree does not go with --callers, --callees, or --by file, object or own");
    if (grouping == BY_OWN && (!report_is_flat(report) || sort == SORT_CALLS || sort == SORT_PER_CALL))
        return FAIL(error,
                    "a line has no calls, so --by own does not go with --callers, --callees, or sorting by calls");
    return option_number(arguments, OPTION_TOP, 0, &report->top, error) &&
           option_percent(arguments, OPTION_THRESHOLD, &report->threshold, error);
}

static bool add_region(const Arguments *arguments, Reporting *reporting, const StoredRun *stored, Result *region,
                       Error *error)
{
    SCRATCH(arena);
    View view;
    Report *report = &reporting->report;
    ViewOptions asked = view_options_from(arguments, report->shows_tree ? KEEP_STACKS : 0, report->grouping);
    asked.shows_inlined = !report_is_flat(report) && !option_given(arguments, OPTION_BY);
    report->sort_metric = NULL;
    if (view_open(&arena, stored, region, asked, &view, error))
        report->sort_metric =
            reporting->sort_event ? metric_find(&arena, view.metrics, reporting->sort_event, error) : view.metric;
    bool ok = report->sort_metric != NULL;
    if (ok) {
        if (!report->sort_metric->is_rate && !asked.event)
            view.metric = report->sort_metric;
        reporting->has_applied |= report_applies(report, &view);
        reporting->page.format->report_region(&reporting->page, report, &view);
    }
    view_release(&view);
    return ok;
}

static bool add_run(Arena *arena, const Arguments *arguments, Reporting *reporting, const char *path, Error *error)
{
    StoredRun stored;
    if (!open_run(arena, arguments, path, &stored, error))
        return false;
    EACH (region, stored.record.regions)
        if (!add_region(arguments, reporting, &stored, region, error))
            return false;
    const TableFormat *table = reporting->page.format;
    if (table->report_growth && !table->report_growth(&reporting->page, &reporting->report, &stored,
                                                      option_text(arguments, OPTION_EVENT), error))
        return false;
    if (!table->reports_warnings)
        warn_of_run(arguments, &stored, !table->has_notes);
    Strings warnings = record_warnings(arena, &stored.record);
    EACH (warning, warnings)
        PUSH(arena, reporting->warnings, *warning);
    return true;
}

static int run(Arena *arena, const Arguments *arguments)
{
    Reporting reporting = {.report = {.rows.arena = arena, .regions = json_object(), .growth = json_object()}};
    Report *report = &reporting.report;
    Error error;
    bool ok = read_options(arena, arguments, &reporting, &error);
    for (size_t i = 0; ok && i < MAX(arguments->operands.count, 1); i++)
        ok = add_run(arena, arguments, &reporting, operand(arguments, i), &error);
    const Pattern *asked = report->callers_of ? report->callers_of : report->callees_of;
    if (ok && asked && !reporting.has_applied)
        ok = FAIL(&error, "no function named '%s' has any cost here; `profrun report --top 0` shows them all",
                  asked->text);
    if (ok && reporting.page.format->report_end)
        reporting.page.format->report_end(&reporting.page, report, reporting.warnings);
    json_decref(report->regions);
    json_decref(report->growth);
    return ok ? 0 : complain(&error);
}

const Verb report_verb = {
    .name = "report",
    .usage = "[RUN|FILE...]",
    .summary = "print tables of cost",
    .examples = "profrun report\n"
                "profrun report --by own\n"
                "profrun report --sort inclusive --hide 'std::*' -r query\n"
                "profrun report --callers malloc callgrind.out.1234",
    .options =
        OPTIONS(OPTION_PROFILE, OPTION_REGION, OPTION_BY, OPTION_SORT, OPTION_EVENT, OPTION_THRESHOLD, OPTION_TOP,
                OPTION_HIDE, OPTION_CALLERS, OPTION_CALLEES, OPTION_TREE, OPTION_FORMAT, OPTION_QUIET),
    .run = run,
};
