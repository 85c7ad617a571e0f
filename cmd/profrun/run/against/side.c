#include "run/against/side.h"

#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "run/against/build.h"
#include "run/against/isolation.h"
#include "run/against/mapped_profile.h"
#include "run/against/work_files.h"

const char *side_title(const Side *side)
{
    if (side->is_of_history)
        return "this commit";
    return side->is_base ? base_title(side->repository->arena, side->repository->base) : "the work tree";
}

static bool enter(const char *folder, Error *error)
{
    return chdir(folder) == 0 || FAIL(error, "cannot enter %s: %s", folder, strerror(errno));
}

typedef bool Step(Side *side, const Profile *profile, RunOptions options, Error *error);

/* Runs a step inside the side's tree. An error of the work tree's side is rewritten to show the user's own paths. */
static bool in_tree(Side *side, Step *step, Error *error)
{
    Arena *arena = side->repository->arena;
    const char *here = path_real(arena, "."), *there = tree_map(&side->tree, here);
    Profile profile = *side->profile;
    RunOptions options = *side->options;
    if (!map_profile(&side->tree, side->is_base, &profile, &options, error))
        return false;
    char **own_environment = environ;
    environ = (char **)as_argv(arena, tree_environment(&side->tree));
    bool ok = make_folders(there, error) && enter(there, error) && step(side, &profile, options, error);
    environ = own_environment;
    if (!ok && !side->is_base)
        error_set(error, error->status, "%s", replaced(arena, error->message, side->tree.top, side->repository->top));
    return enter(here, error) && ok;
}

static bool build(Side *side, const Profile *profile, RunOptions options, Error *error)
{
    const char *workspace_variable =
        format(side->repository->arena, "PROFRUN_%s=%s/", side->is_base ? "BASE" : "HEAD", side->tree.workspace.path);
    return build_side(profile, side_title(side), workspace_variable, &options, error);
}

static bool fill_tree(Side *side, Error *error)
{
    const Repository *repository = side->repository;
    tree_remove(&side->tree);
    return tree_create(repository, &side->tree, error) &&
           (side->is_base ? repository_check_out(repository, repository->base, side->tree.top, error)
                          : copy_work_tree(&side->tree, error)) &&
           tree_mend_links(&side->tree, error);
}

bool side_build_once(Side *side, const char **borrowed, Error *error)
{
    if (!fill_tree(side, error))
        return false;
    Arena *arena = side->repository->arena;
    SourceWatch sources = side->is_base ? source_watch_begin(&side->tree) : (SourceWatch){0};
    OpenWatch others = watch_files(arena, tree_paths(&side->tree, side->watched));
    bool ok = in_tree(side, build, error);
    side->sightings = watch_end(arena, &others);
    *borrowed = side->is_base ? source_watch_end(&sources) : NULL;
    return ok && add_untracked(&side->tree, error);
}

/* inotify does not say who opened the source. An editor may have, but hardly during both builds. */
bool side_build(Side *side, Error *error)
{
    const char *borrowed;
    if (!side_build_once(side, &borrowed, error) || (borrowed && !side_build_once(side, &borrowed, error)))
        return false;
    return !borrowed || FAIL(error, "%s cannot be built: `build` reads %s, " NOT_ITS_OWN, side_title(side), borrowed);
}

static bool run(Side *side, const Profile *profile, RunOptions options, Error *error)
{
    Arena *arena = side->repository->arena;
    options.commit = side->is_base ? side->repository->base : NULL;
    options.not_found_hint =
        side->is_base && !side->is_of_history
            ? "\n  `build` must make the program; if the base has no such program yet, there is nothing to compare with"
            : "\n  `build` must make the program: each side is built from nothing, in a tree of its own";
    if (side->is_base && !options.is_quiet)
        options.say(format(arena, "measuring %s", side_title(side)));
    side->began = clock_since_1970();
    return check_programs(&side->tree, profile, &options, error) &&
           pipeline_run(arena, profile, &options, &side->finished, error);
}

bool side_measure(Side *side, Error *error)
{
    Arena *arena = side->repository->arena;
    if (!in_tree(side, run, error))
        return false;
    /* The folder is shown as the user has spelled it. */
    const char *asked = side->options->folder ? side->options->folder : side->profile->output_dir.text,
               *folder = side->finished.folder, *rest = folder ? after(folder, path_absolute(arena, asked)) : NULL;
    side->finished.folder = rest ? format(arena, "%s%s", asked, rest) : folder;
    return !folder || stored_run_open(arena, side->finished.folder, &side->run, error);
}

void side_remove(Side *side)
{
    tree_remove(&side->tree);
}
