#include "cli/run_operand.h"

#include "cli/console.h"
#include "cli/profile_options.h"
#include "store/series.h"

const char *latest_run(Arena *arena, const Arguments *arguments, Error *error)
{
    Profile profile;
    bool is_named = option_given(arguments, OPTION_PROFILE);
    if (!profile_from_option(arena, arguments, &profile, error))
        return NULL;
    return series_find_latest(arena, is_named ? series_path(arena, &profile) : profile.output_dir.text, is_named,
                              error);
}

bool open_run(Arena *arena, const Arguments *arguments, const char *path, StoredRun *run, Error *error)
{
    *run = (StoredRun){0};
    path = path ? path : latest_run(arena, arguments, error);
    return path && stored_run_open(arena, path, run, error) &&
           stored_run_select(arena, run, arguments->values[OPTION_REGION], error);
}

ViewOptions view_options_from(const Arguments *arguments, unsigned keep, Grouping grouping)
{
    return (ViewOptions){keep, grouping, arguments->values[OPTION_HIDE], .event = option_text(arguments, OPTION_EVENT)};
}

bool read_source_maps(const Arguments *arguments, Strings *maps, Error *error)
{
    *maps = arguments->values[OPTION_SOURCE_MAP];
    EACH (map, *maps)
        if (!strchr(*map, '='))
            return FAIL(error, "--source-map takes OLD=NEW, not '%s'", *map);
    return true;
}

void warn_of_run(const Arguments *arguments, const StoredRun *run, bool with_caveats)
{
    SCRATCH(arena);
    bool is_quiet = option_given(arguments, OPTION_QUIET);
    Caveats caveats = record_caveats(&arena, &run->record);
    EACH (region, run->record.regions) {
        Strings texts = with_caveats && !is_quiet ? region_caveats(&arena, region) : (Strings){0};
        EACH (text, texts)
            PUSH(&arena, caveats, caveat_of(&arena, NOTE_INEXACT, region->name, NULL, ": %s", *text));
    }
    warn_of_each(caveats_told(&arena, caveats));
}
