#include "cli/exporting.h"

#include "cli/console.h"
#include "cli/destination.h"
#include "cli/run_operand.h"

static bool open_views(const Arguments *arguments, const ExportFormat *format, Export *export, Error *error)
{
    size_t grouping = BY_SOURCE;
    if (!option_choice(arguments, OPTION_BY, option_choices(export->arena, OPTION_BY), &grouping, error))
        return false;
    if (grouping != BY_SOURCE && grouping != BY_FUNCTION)
        return FAIL(error, "the %s format takes only `--by source` or `--by function`", format->name);
    ViewOptions asked = view_options_from(arguments, format->keep, BY_FUNCTION);
    asked.shows_inlined = format->shows_inlined && grouping == BY_SOURCE;
    const StoredRun *run = export->run;
    if (run->record.regions.count == 0)
        return FAIL(error, "%s has no regions", run->path);
    export->views.items = NEW(export->arena, View, run->record.regions.count);
    EACH (region, run->record.regions)
        if (!view_open(export->arena, run, region, asked, &export->views.items[export->views.count++], error))
            return false;
    return true;
}

static bool has_inferred_stacks(const Export *export)
{
    EACH (view, export->views)
        if (view->costs.stack_depth == 0 && view->costs.functions.count > 0)
            return true;
    return false;
}

bool export_run(const Arguments *arguments, const ExportFormat *format, Export *export, const RegionChange *changes,
                size_t change_count, Error *error)
{
    Destination destination;
    bool ok = read_source_maps(arguments, &export->source_maps, error) &&
              open_views(arguments, format, export, error) &&
              destination_open(export->arena, option_text(arguments, OPTION_OUTPUT), &destination, error);
    if (ok) {
        EACH (view, export->views)
            for (size_t i = 0; i < change_count; i++)
                if (equal(changes[i].name, view->region->name) && changes[i].status != CHANGE_VANISHED)
                    view->change = &changes[i];
        export->out = destination.stream;
        format->write(export);
        ok = destination_close(&destination, error);
    }
    if (ok && format->is_silent_on_stacks && has_inferred_stacks(export))
        say(inferred_stacks_note);
    EACH (view, export->views)
        view_release(view);
    return ok;
}
