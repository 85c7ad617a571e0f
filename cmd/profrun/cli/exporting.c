#include "cli/exporting.h"

#include "cli/console.h"
#include "cli/destination.h"
#include "cli/outputs.h"
#include "cli/run_operand.h"

static bool choose_views(const Arguments *arguments, const ExportFormat *format, Export *export, ViewOptions *asked,
                         Error *error)
{
    size_t grouping = BY_SOURCE;
    if (!option_choice(arguments, OPTION_BY, option_choices(export->arena, OPTION_BY), &grouping, error))
        return false;
    if (grouping != BY_SOURCE && grouping != BY_FUNCTION && !(grouping == BY_OWN && format->shows_all_rows))
        return FAIL(error, "the %s format takes only `--by source`%s or `--by function`", format->name,
                    format->shows_all_rows ? ", `--by own`" : "");
    export->grouping = (Grouping)grouping;
    *asked = view_options_from(arguments, format->keep, BY_FUNCTION);
    asked->shows_inlined = format->shows_all_rows || (format->shows_inlined && grouping == BY_SOURCE);
    asked->wants_own_lines = format->shows_all_rows;
    return true;
}

static bool open_views(Export *export, ViewOptions asked, Error *error)
{
    const StoredRun *run = export->run;
    if (run->record.regions.count == 0)
        return FAIL(error, "%s has no regions", run->path);
    export->views.items = NEW(export->arena, View, run->record.regions.count);
    EACH (region, run->record.regions)
        if (!view_open(export->arena, run, region, asked, &export->views.items[export->views.count++], error))
            return false;
    return true;
}

/* `befores` has a zeroed view for each of the export's. */
static bool open_changes(Export *export, ViewOptions asked, View *befores, Error *error)
{
    const StoredRun *old = export->comparison->old;
    asked.wants_own_lines = false;
    EACH (view, export->views) {
        EACH (change, export->comparison->regions)
            if (change->new == view->region)
                view->change = change;
        if (old->is_baseline || !view->change || !view->change->old)
            continue;
        View *before = &befores[view - export->views.items];
        view->before = before;
        if (!view_open(export->arena, old,
                       AT(old->record.regions, (size_t)(view->change->old - old->record.regions.items)), asked, before,
                       error))
            return false;
    }
    return true;
}

static bool has_inferred_stacks(const Export *export)
{
    EACH (view, export->views)
        if (view->costs.stack_depth == 0 && view->costs.functions.count > 0)
            return true;
    return false;
}

/* The files that the output must not overwrite, including the run's source files. */
static Strings inputs_of(const Arguments *arguments, const Export *export)
{
    Arena *arena = export->arena;
    Strings inputs = command_files(arena, arguments, NULL);
    Table seen = TABLE(Name, Name);
    EACH (view, export->views)
        EACH_ROW (const Function, function, view->costs.functions)
            table_add(arena, &seen, &function->key.file);
    EACH_ROW (const Name, file, seen)
        PUSH(arena, inputs, *file);
    return inputs;
}

bool export_run(const Arguments *arguments, const ExportFormat *format, Export *export, Error *error)
{
    Destination destination;
    ViewOptions asked;
    View *befores = NEW(export->arena, View, export->run->record.regions.count);
    bool ok = read_source_maps(arguments, &export->source_maps, error) &&
              choose_views(arguments, format, export, &asked, error) && open_views(export, asked, error) &&
              (!export->comparison || open_changes(export, asked, befores, error)) &&
              output_check(arguments, OPTION_OUTPUT, inputs_of(arguments, export), error) &&
              destination_open(export->arena, option_text(arguments, OPTION_OUTPUT), &destination, error);
    if (ok) {
        export->out = destination.stream;
        format->write(export);
        ok = destination_close(&destination, error);
    }
    if (ok && format->is_silent_on_stacks && has_inferred_stacks(export))
        say(inferred_stacks_note);
    EACH (view, export->views) {
        view_release(view);
        view_release(&befores[view - export->views.items]);
    }
    return ok;
}
