#include "run/against/base_run.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "run/against/build.h"
#include "run/against/isolation.h"
#include "run/against/moved_lines.h"
#include "run/against/tree.h"
#include "run/pipeline.h"

static Strings map_strings(const BaseTree *tree, Strings strings)
{
    Strings mapped = {0};
    EACH (string, strings)
        PUSH(tree->repository->arena, mapped, base_tree_map(tree, *string));
    return mapped;
}

static LocatedText map_text(const BaseTree *tree, LocatedText text)
{
    return (LocatedText){base_tree_map(tree, text.text), text.place};
}

static LocatedTexts map_texts(const BaseTree *tree, LocatedTexts texts)
{
    LocatedTexts mapped = {0};
    EACH (text, texts)
        PUSH(tree->repository->arena, mapped, map_text(tree, *text));
    return mapped;
}

static bool map_regions(const BaseTree *tree, Regions regions, Regions *mapped, Error *error)
{
    Arena *arena = tree->repository->arena;
    *mapped = (Regions){0};
    EACH (written, regions) {
        Region region = *written;
        region.object = map_text(tree, region.object);
        region.lines = (LineRanges){0};
        EACH (range, written->lines) {
            LineRange lines = *range;
            if (!find_lines_in_base(tree->repository, &lines, error))
                return false;
            lines.file = base_tree_map(tree, lines.file);
            PUSH(arena, region.lines, lines);
        }
        PUSH(arena, *mapped, region);
    }
    return true;
}

static bool map_profile(const BaseTree *tree, const Profile *profile, Profile *mapped, Error *error)
{
    Arena *arena = tree->repository->arena;
    *mapped = *profile;
    mapped->is_lenient = true;
    mapped->build = map_texts(tree, profile->build);
    mapped->command = map_texts(tree, profile->command);
    mapped->own_code = map_texts(tree, profile->own_code);
    mapped->env = map_strings(tree, profile->env);
    mapped->input = map_text(tree, profile->input);
    mapped->cwd = map_text(tree, profile->cwd);
    if (profile->valgrind_path.text && strchr(profile->valgrind_path.text, '/'))
        mapped->valgrind_path.text = path_absolute(arena, profile->valgrind_path.text);
    memset(&mapped->cases, 0, sizeof mapped->cases);
    EACH (listed, profile->cases)
        PUSH(arena, mapped->cases,
             (Case){listed->name, map_texts(tree, listed->args), map_strings(tree, listed->env),
                    map_text(tree, listed->input)});
    return map_regions(tree, profile->regions, &mapped->regions, error);
}

/* A run that was cut short leaves an earlier one in its folder, which must not be taken for it. */
static bool check_place(const FinishedRun *finished, const RunOptions *options, Error *error)
{
    return is_same_file(finished->folder, options->folder) || FAIL(error, "its run was cut short");
}

static bool build_and_measure(const BaseTree *tree, const Profile *profile, RunOptions options, Strings inputs,
                              Error *error)
{
    const Repository *repository = tree->repository;
    Arena *arena = repository->arena;
    const char *title = base_title(arena, repository->base);
    options.command = map_strings(tree, options.command);
    options.commit = repository->base;
    options.not_found_hint =
        "\n  `build` must make the program; if the base has no such program yet, there is nothing to compare with";
    if (!build_side(profile, title, tree->workspace.path, &options, error) || !base_tree_lend(tree, inputs, error))
        return false;
    if (!options.is_quiet)
        options.say(format(arena, "measuring %s", title));
    FinishedRun finished;
    if (!pipeline_run(arena, profile, &options, &finished, error) || !check_place(&finished, &options, error) ||
        !check_isolation(tree, options.folder, error))
        return FAIL_WITH(error, error->status < 0 ? error->status : STATUS_FAILED, "%s cannot be measured: %s", title,
                         error->message);
    return !finished.interruption ||
           FAIL_WITH(error, -finished.interruption, "interrupted while %s was measured", title);
}

static bool enter(const char *folder, Error *error)
{
    return chdir(folder) == 0 || FAIL(error, "cannot enter %s: %s", folder, strerror(errno));
}

bool base_run(const Repository *repository, const Profile *profile, const RunOptions *options, Strings inputs,
              Error *error)
{
    Arena *arena = repository->arena;
    BaseTree tree;
    Profile mapped;
    const char *here = path_real(arena, ".");
    bool ok = base_tree_create(repository, &tree, error) && map_profile(&tree, profile, &mapped, error);
    if (ok) {
        char **own_environment = environ;
        const char *there = base_tree_map(&tree, here);
        environ = (char **)as_argv(arena, base_tree_environment(&tree));
        ok = make_folders(there, error) && enter(there, error) &&
             build_and_measure(&tree, &mapped, *options, inputs, error);
        environ = own_environment;
        ok = enter(here, error) && ok;
    }
    base_tree_remove(&tree);
    return ok;
}
