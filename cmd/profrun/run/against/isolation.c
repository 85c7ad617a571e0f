#include "run/against/isolation.h"

#include "base/files.h"
#include "store/ownership.h"
#include "store/record_json.h"
#include "store/stored_run.h"
#include "symbols/object.h"

static bool find_borrowed(Arena *arena, const char *top, const StoredRun *run, Table *objects, Error *error)
{
    bool ok = true;
    EACH (region, run->record.regions) {
        Costs costs = {0};
        ok = ok && stored_run_load(run, region, 0, &costs, error);
        for (uint32_t i = 0; ok && i < costs.functions.count; i++) {
            Name object = costs_function(&costs, i)->key.object;
            if (path_below(object, top) && !is_preloaded_by_tools(object))
                table_add(arena, objects, &object);
        }
        costs_release(&costs);
    }
    return ok;
}

static bool check_run(const BaseTree *tree, const char *folder, Error *error)
{
    SCRATCH(arena);
    StoredRun run;
    Table borrowed = TABLE(Name, Name);
    const char *top = tree->repository->top;
    if (!stored_run_open(&arena, folder, &run, error) || !find_borrowed(&arena, top, &run, &borrowed, error))
        return false;
    Strings shared = {0};
    EACH_ROW (const Name, object, borrowed) {
        if (path_taken(base_tree_map(tree, *object)))
            return FAIL(error,
                        "it runs %s, from your work tree and not from its own\n  build, link and start it with paths "
                        "that are relative to the tree",
                        *object);
        PUSH(&arena, shared, *object);
    }
    if (shared.count)
        WARN(&arena, run.record.caveats, NOTE_SETTING,
             "both sides run %s, so no change to that can show; if it is your own code, let `build` make it",
             join_some(&arena, shared, 5));
    if (!tree->has_same_length)
        WARN(&arena, run.record.caveats, NOTE_SETTING,
             "no private folder could have a path as short as %s, so counts may differ a little for that alone; check "
             "out in a folder with a longer path",
             top);
    return (!shared.count && tree->has_same_length) ||
           record_write(&run.record, path_join(&arena, folder, RUN_RECORD), error);
}

bool check_isolation(const BaseTree *tree, const char *folder, Error *error)
{
    bool ok = check_run(tree, folder, error);
    if (!ok)
        run_folder_remove(folder);
    return ok;
}
