#include "profile/values.h"
#include "verbs/reading.h"

const char export_format_names[] = "html svg folded speedscope dot bencher github";

typedef struct {
    const char *name;
    void (*write)(const Export *export);
    unsigned keep;
    bool is_silent_on_stacks; /* the format has no place to say that they are inferred */
    bool shows_caveats;
} ExportFormat;

static const ExportFormat formats[] = {
    {"html", export_html, .keep = KEEP_LINES | KEEP_STACKS, .shows_caveats = true},
    {"svg", export_svg, .keep = KEEP_STACKS, .shows_caveats = true},
    {"folded", export_folded, .keep = KEEP_STACKS, .is_silent_on_stacks = true},
    {"speedscope", export_speedscope, .keep = KEEP_STACKS, .is_silent_on_stacks = true},
    {"dot", export_dot, .keep = 0},
    {"bencher", export_bencher, .keep = 0},
    {"github", export_github, .keep = 0},
};

/* --format has been checked already. */
static const ExportFormat *chosen_format(const Arguments *arguments)
{
    const ExportFormat *chosen = formats;
    while (chosen + 1 < formats + COUNT_OF(formats) && !same_key(chosen->name, option_text(arguments, OPTION_FORMAT)))
        chosen++;
    return chosen;
}

bool export_run(const Arguments *arguments, Export *export, const RegionChange *changes, size_t change_count,
                Error *error)
{
    const ExportFormat *chosen = chosen_format(arguments);
    const Run *run = export->run;
    export->views.items = NEW(export->arena, View, run->regions.count);
    bool ok = read_source_maps(arguments, &export->source_maps, error), is_inferred = false;
    ok = ok && (run->regions.count > 0 || FAIL(error, "%s has no regions", run->path));
    for (size_t i = 0; ok && i < run->regions.count; i++) {
        View *view = &export->views.items[export->views.count++];
        ok = open_view(export->arena, arguments, run, &run->regions.items[i], chosen->keep, BY_FUNCTION, view, error);
        is_inferred |= view->costs.stack_depth == 0 && view->costs.functions.count > 0;
        for (size_t j = 0; j < change_count; j++)
            if (equal(changes[j].name, view->region->name) && changes[j].new)
                view->change = &changes[j];
    }
    Destination destination;
    if ((ok = ok && destination_open(export->arena, arguments, &destination, error))) {
        export->out = destination.stream;
        chosen->write(export);
        ok = destination_close(&destination, error);
    }
    if (ok && is_inferred && chosen->is_silent_on_stacks)
        say(inferred_stacks_note);
    EACH (view, export->views)
        costs_release(&view->costs);
    return ok;
}

int verb_export(Arena *arena, const Arguments *arguments)
{
    Run run = {0};
    Export export = {.arena = arena, .run = &run, .threshold = -1};
    Error error;
    int index = 0;
    bool ok =
        expect_operands(arguments, 0, 1, &error) &&
        (option_given(arguments, OPTION_FORMAT) ||
         FAIL(&error, "export needs --format, with one of: %s", export_format_names)) &&
        option_choice(arguments, OPTION_FORMAT, export_format_names, &index, &error) &&
        option_percent(arguments, OPTION_THRESHOLD, &export.threshold, &error) &&
        open_run(arena, arguments, arguments->operands.count ? arguments->operands.items[0] : NULL, &run, &error) &&
        export_run(arguments, &export, NULL, 0, &error);
    if (ok)
        warn_of_run(arguments, &run, !chosen_format(arguments)->shows_caveats);
    run_close(&run);
    return ok ? 0 : complain(arguments, &error);
}
