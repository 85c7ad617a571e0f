#include "cli/verbs/check.h"

#include <inttypes.h>

#include "cli/console.h"
#include "cli/job_options.h"
#include "cli/profile_options.h"
#include "engines/registry.h"
#include "run/cases.h"
#include "run/runners/project.h"
#include "run/runners/runners.h"

static void add_entries(Grid *grid, const char *region, const char *role, Entries entries)
{
    EACH (entry, entries) {
        grid_text(grid, region);
        grid_text(grid, role);
        grid_text(grid, entry->name);
        grid_text(grid, format(grid->arena, "0x%" PRIx64, entry->address));
        grid_text(grid, entry->object ? entry->object->path : "");
        grid_text(grid, join(grid->arena, entry->symbols, " "));
    }
}

static void add_other(Grid *grid, const char *region, const char *role, const char *name, const char *object)
{
    const char *const cells[] = {region, role, name, "", object, ""};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        grid_text(grid, cells[i]);
}

static void add_target(Grid *grid, const Setup *setup, const Target *target)
{
    const char *region = target->region->name.text;
    if (target->kind == REGION_MARKER)
        add_other(grid, region, "marker", target->region->marker.text, "");
    else if (setup->targets.implicit && program_has_markers(&setup->program))
        add_other(grid, region, "marker", "(each of the program's markers)", "");
    else if (target->kind == REGION_PROGRAM)
        add_other(grid, region, "program", "(the whole program)", "");
    if (target->whole_object)
        add_other(grid, region, "object", "(every call into it)", target->object->path);
    else
        add_entries(grid, region, "function", target->functions);
    for (size_t i = 0; target->counts_copies && i < target->copied.count; i++)
        add_other(grid, region, "inlined", target->copied.items[i], "");
    EACH (lines, target->region->lines)
        add_other(grid, region, "lines", lines->written.text, "");
    add_entries(grid, region, target->region->lines.count ? "lines in" : "inlined into", target->member_spans.hosts);
    add_entries(grid, region, "within", target->within);
    add_entries(grid, region, "exclude", target->exclude);
    add_entries(grid, region, "exclude inlined into", target->excluded_spans.hosts);
    add_entries(grid, region, "from", target->from);
    add_entries(grid, region, "to", target->to);
}

static Grid target_grid(Arena *arena)
{
    Grid grid = {.arena = arena};
    grid_column(&grid, "region", COLUMN_NAME);
    grid_column(&grid, "role", COLUMN_TEXT);
    grid_column(&grid, "name", COLUMN_NAME);
    grid_column(&grid, "address", COLUMN_TEXT);
    grid_columns(&grid, "object,symbols", COLUMN_NAME);
    return grid;
}

static void print_targets(Arena *arena, const Setup *setup, const Page *page)
{
    Grid grid = target_grid(arena);
    EACH (target, setup->targets.regions)
        add_target(&grid, setup, target);
    add_entries(&grid, "", "start", setup->targets.start);
    page_grid(page, &grid);
}

static const char *first_line(Arena *arena, const Error *error)
{
    return copy_bytes(arena, error->message, strcspn(error->message, "\n"));
}

/* An engine is ready if it could measure these regions. `refusal` is the chosen engine's error, or NULL. */
static const char *readiness(Arena *arena, const Setup *setup, const Engine *engine, const Error *refusal)
{
    bool is_chosen = engine == setup->engine,
         can_run = !setup->program.executable || setup->program.executable->is_executable;
    const char *needs = is_chosen && setup->plan.description ? NULL : engine->needs(arena, &setup->program);
    if (needs)
        return format(arena, "not ready; it needs %s", needs);
    Plan plan = is_chosen ? setup->plan : (Plan){0};
    Error error;
    if (!is_chosen)
        refusal = !can_run || !setup->targets.regions.count || engine_plan(engine, &setup->job, &plan, &error) ? NULL
                                                                                                               : &error;
    const char *why = refusal ? first_line(arena, refusal) : plan.shortfall;
    return why ? format(arena, "not ready; %s", why) : "ready";
}

static void print_engines(Arena *arena, const Setup *setup, const Error *refusal, const Page *page)
{
    page_blank_line(page);
    for (const Engine *const *engine = engines; *engine && page->format->is_for_people; engine++)
        page_note(page, format(arena, "%s: %s", (*engine)->name, readiness(arena, setup, *engine, refusal)));
}

static void add_tests(Grid *grid, const Harness *harness)
{
    EACH (test, harness->tests)
        if (!test->may_be_ignored)
            add_other(grid, test->name, harness->suite->name, test->own_name, harness->setup.program.path);
}

static bool add_job(TestJob *job, void *grid, Error *error)
{
    (void)error;
    if (job->kind == TEST_IS_SUITE)
        add_tests(grid, &job->harness);
    else
        add_other(grid, job->test->name, job->runner->name, job->test->name, job->harness.setup.program.path);
    return true;
}

static bool check_project(Arena *arena, const Runner *runner, const Profile *profile, const RunOptions *asked,
                          const Page *page, Error *error)
{
    Grid grid = target_grid(arena);
    bool ok = project_visit(arena, runner, profile, asked, add_job, &grid, error);
    if (ok && !asked->is_quiet)
        page_grid(page, &grid);
    return ok;
}

static bool check_suite(Arena *arena, Harness *harness, const Page *page, bool is_quiet, Error *error)
{
    Grid grid = target_grid(arena);
    add_tests(&grid, harness);
    if (!is_quiet)
        page_grid(page, &grid);
    warn_of_each(caveats_told(arena, harness->caveats));
    if (!harness->tests.count)
        return true;
    if (!harness_plan_test(harness, harness->tests.items, error))
        return false;
    if (!is_quiet)
        page_note(page, format(arena, "measured by %s", harness->setup.plan.description));
    warn_of_each(setup_warnings(&harness->setup));
    return true;
}

static bool check_regions(Arena *arena, const Profile *profile, const Case *first, const RunOptions *asked,
                          const Page *page, Error *error)
{
    Setup setup;
    bool resolved = setup_resolve(arena, profile, first, asked, &setup, error);
    bool is_library = resolved && setup.program.executable && !setup.program.executable->is_executable;
    bool ok = resolved && (is_library || setup_plan(&setup, error));
    if (resolved && !asked->is_quiet) {
        print_targets(arena, &setup, page);
        print_engines(arena, &setup, ok ? NULL : error, page);
    }
    if (ok && setup.plan.description && !asked->is_quiet)
        page_note(page, format(arena, "measured by %s", setup.plan.description));
    if (ok)
        warn_of_each(setup_warnings(&setup));
    setup_close(&setup);
    return ok;
}

static int run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Page page;
    RunOptions asked;
    Cases cases;
    Error error;
    if (!page_open(arguments, stdout, &page, &error) || !profile_from_arguments(arena, arguments, &profile, &error) ||
        !run_options_from(arena, arguments, &profile, &asked, &error) ||
        !cases_choose(arena, &profile, &asked, &cases, &error))
        return complain(&error);
    const Case *first = cases.count ? cases.items[0] : NULL;
    if (arguments->operands.count + profile.command.count + (first ? first->command.count : 0) == 0 &&
        option_given(arguments, OPTION_PROFILE)) {
        say("the profile is valid; name a program to check its functions too");
        return 0;
    }
    const Runner *runner = runner_for(arena, &profile, &asked);
    if (runner)
        return check_project(arena, runner, &profile, &asked, &page, &error) ? 0 : complain(&error);
    Harness harness;
    bool ok = harness_open(arena, &profile, &asked, &harness, &error) &&
              (harness.suite ? check_suite(arena, &harness, &page, asked.is_quiet, &error)
                             : check_regions(arena, &profile, first, &asked, &page, &error));
    harness_close(&harness);
    return ok ? 0 : complain(&error);
}

const Verb check_verb = {
    .name = "check",
    .usage = "-p PROFILE [PROGRAM]",
    .summary = "validate a profile, and show what each name resolves to",
    .examples = "profrun check -p hot.yaml ./app\n"
                "profrun check -f 'Db::*' ./app",
    .options = OPTIONS(JOB_OPTIONS, OPTION_FORMAT, OPTION_QUIET, OPTION_VERBOSE),
    .takes_command = true,
    .run = run,
};
