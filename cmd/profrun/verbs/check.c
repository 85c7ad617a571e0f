#include <inttypes.h>

#include "base/files.h"
#include "verbs/measure.h"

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
    add_entries(grid, region, "within", target->within);
    add_entries(grid, region, "exclude", target->exclude);
    add_entries(grid, region, "from", target->from);
    add_entries(grid, region, "to", target->to);
}

static void print_targets(Arena *arena, const Setup *setup, const Page *page)
{
    Grid grid = {.arena = arena};
    Strings titles = split(arena, "region role name address object symbols", ' ');
    EACH (title, titles)
        grid_column(&grid, *title, strstr("role address", *title) ? COLUMN_TEXT : COLUMN_NAME);
    EACH (target, setup->targets.regions)
        add_target(&grid, setup, target);
    add_entries(&grid, "", "start", setup->targets.start);
    grid_print(&grid, page);
}

static void print_engines(Arena *arena, const Setup *setup, const Page *page)
{
    if (page->format == FORMAT_TEXT)
        fputc('\n', page->out);
    for (const Engine *const *engine = engines; *engine && is_for_people(page); engine++) {
        const char *needs =
            *engine == setup->engine && setup->plan.method ? NULL : (*engine)->needs(arena, &setup->program);
        page_note(page, needs ? format(arena, "%s: not ready; it needs %s", (*engine)->name, needs)
                              : format(arena, "%s: ready", (*engine)->name));
    }
}

int verb_check(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Page page;
    Cases cases;
    Error error;
    if (!page_open(arguments, stdout, &page, &error) || !profile_from_arguments(arena, arguments, &profile, &error) ||
        !choose_cases(arena, arguments, &profile, &cases, NULL, &error))
        return complain(arguments, &error);
    const Case *first = cases.count ? cases.items[0] : NULL;
    if (arguments->operands.count + profile.command.count == 0 && option_given(arguments, OPTION_PROFILE)) {
        say("the profile is valid; name a program to check its functions too");
        return 0;
    }
    Setup setup;
    bool resolved = setup_resolve(arena, arguments, &profile, first, &setup, &error);
    bool is_library = resolved && setup.program.executable && !setup.program.executable->is_executable;
    bool ok = resolved && (is_library || setup_plan(&setup, &error));
    if (resolved && !option_given(arguments, OPTION_QUIET)) {
        print_targets(arena, &setup, &page);
        print_engines(arena, &setup, &page);
    }
    if (ok && setup.plan.method && !option_given(arguments, OPTION_QUIET))
        page_note(&page, format(arena, "measured by %s", setup.plan.method));
    if (ok)
        print_warnings(arguments, &setup);
    setup_close(&setup);
    return ok ? 0 : complain(arguments, &error);
}
