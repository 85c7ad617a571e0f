#include "verbs/reading.h"

#include <errno.h>

#include "costs/hide.h"
#include "store/folder.h"

const char *latest_run(Arena *arena, const Arguments *arguments, Error *error)
{
    Profile profile;
    bool is_named = option_given(arguments, OPTION_PROFILE);
    if (!profile_from_option(arena, arguments, &profile, error))
        return NULL;
    return run_find_latest(arena, is_named ? series_path(arena, &profile) : profile.output_dir.text, is_named, error);
}

bool open_run(Arena *arena, const Arguments *arguments, const char *path, Run *run, Error *error)
{
    *run = (Run){0};
    path = path ? path : latest_run(arena, arguments, error);
    return path && run_open(arena, path, run, error) && run_select(arena, run, arguments->values[OPTION_REGION], error);
}

typedef VECTOR(Pattern) Patterns;

static bool is_hidden(const void *self, Name function)
{
    EACH (pattern, *(const Patterns *)self)
        if (pattern_match_name(pattern, function) || glob_match(pattern->text, function))
            return true;
    return false;
}

bool open_view(Arena *arena, const Arguments *arguments, const Run *run, const RunRegion *region, unsigned keep,
               Grouping grouping, View *view, Error *error)
{
    *view = (View){.region = region};
    Patterns hidden = {0};
    EACH (text, arguments->values[OPTION_HIDE])
        PUSH(arena, hidden, pattern_compile(arena, *text));
    if (!run_load(run, region, keep | (hidden.count ? KEEP_STACKS : 0), &view->costs, error))
        return false;
    if (hidden.count)
        costs_hide(&view->costs, (NameFilter){is_hidden, &hidden});
    view->summary = summarise(arena, &view->costs, grouping);
    view->metrics = metrics_for(arena, &view->costs.events);
    const char *event = option_text(arguments, OPTION_EVENT);
    view->metric = event ? metric_find(arena, view->metrics, event, error) : view->metrics.items;
    return view->metric &&
           (!view->metric->is_rate ||
            FAIL(error, "'%s' is a rate, which does not add up; `report --sort` takes it", view->metric->name));
}

bool read_source_maps(const Arguments *arguments, Strings *maps, Error *error)
{
    *maps = arguments->values[OPTION_SOURCE_MAP];
    EACH (map, *maps)
        if (!strchr(*map, '='))
            return FAIL(error, "--source-map takes OLD=NEW, not '%s'", *map);
    return true;
}

void warn_of_run(const Arguments *arguments, const Run *run, bool with_caveats)
{
    SCRATCH(arena);
    if (option_given(arguments, OPTION_QUIET))
        return;
    Strings warnings = json_to_strings(&arena, json_object_get(run->record, "warnings"));
    EACH (warning, warnings)
        warn(arguments, *warning);
    for (size_t i = 0; with_caveats && i < run->regions.count; i++) {
        Strings caveats = region_caveats(&arena, run->regions.items[i].record);
        EACH (caveat, caveats)
            warn(arguments, format(&arena, "region '%s': %s", run->regions.items[i].name, *caveat));
    }
}

bool destination_open(Arena *arena, const Arguments *arguments, Destination *destination, Error *error)
{
    const char *path = option_text(arguments, OPTION_OUTPUT);
    *destination = (Destination){.stream = stdout};
    if (!path || equal(path, "-"))
        return true;
    /* A device or a pipe must not be replaced by a file. */
    if (starts_with(path, "/dev/") || (path_real(arena, path) && !is_file(path)))
        return freopen(path, "we", stdout) || FAIL(error, "cannot write %s: %s", path, strerror(errno));
    if (!new_file_open(arena, &destination->file, path, error))
        return false;
    destination->stream = destination->file.stream;
    return true;
}

bool destination_close(Destination *destination, Error *error)
{
    return destination->stream == stdout || new_file_commit(&destination->file, error);
}
