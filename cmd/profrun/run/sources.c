#include "run/sources.h"

#include "base/unicode.h"
#include "symbols/loaded.h"

typedef struct {
    Name file, object;
} Origin;

static void note_site(Arena *arena, Table *origins, const Costs *costs, const Site *site)
{
    Name object = costs_function(costs, site->function)->key.object;
    table_add(arena, origins, &(Origin){site->file, object});
    for (const SourceFrame *frame = site->frame; frame && frame->caller; frame = frame->caller)
        if (frame->call_file)
            table_add(arena, origins, &(Origin){frame->call_file, object});
}

static Table origins_of(Arena *arena, Results results)
{
    Table origins = TABLE(Origin, Origin);
    EACH (result, results) {
        const Costs *costs = &result->tally.costs;
        EACH_ROW (const Line, line, costs->lines)
            note_site(arena, &origins, costs, &line->site);
        EACH_ROW (const Call, call, costs->calls)
            note_site(arena, &origins, costs, &call->key.site);
    }
    return origins;
}

static void add_object(Arena *arena, const char *path, Record *record)
{
    if (*path == '/' && !is_system_path(path) && !is_preloaded_by_tools(path))
        strings_add_once(arena, &record->objects, intern(path));
}

void sources_take(const Setup *setup, Record *record)
{
    SCRATCH(scratch);
    Arena *arena = setup->job.arena;
    Table origins = origins_of(&scratch, record->regions);
    LoadedObjects loaded = loaded_open(&setup->program);
    EACH (object, setup->program.objects)
        add_object(arena, (*object)->path, record);
    EACH_ROW (const Origin, origin, origins) {
        add_object(arena, origin->object, record);
        if (equal(origin->file, "???") || (is_of_library(origin->file, origin->object) &&
                                           !is_own_code(&record->own_code, origin->file, origin->object)))
            continue;
        const Object *object = loaded_object(&loaded, origin->object);
        const char *build = object ? object_build_id(&scratch, object) : "";
        Name path = intern(as_utf8(&scratch, path_in_original(&scratch, setup->profile.copy, origin->file)));
        record_add_source(arena, record,
                          (SourceText){path, read_marks(origin->file, origin->object), *build ? intern(build) : NULL});
    }
    loaded_close(&loaded);
}
