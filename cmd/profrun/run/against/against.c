#include "run/against/against.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "gate/verdict.h"
#include "run/against/base_run.h"
#include "run/against/build.h"
#include "run/against/conditions.h"
#include "store/bases.h"
#include "store/stored_run.h"

typedef struct {
    Repository repository;
    Profile profile;
    RunOptions options;
    Conditions conditions;
    off_t input_offset; /* of standard input, if both sides read that; or -1 */
    bool leaves_input;  /* it cannot be read twice, so neither side does */
} Sides;

static void choose_input(Sides *sides)
{
    struct stat status;
    bool is_regular = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    sides->input_offset = is_regular ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1;
    sides->leaves_input = !is_regular && !sides->profile.input.text;
    if (sides->leaves_input)
        sides->profile.input.text = "/dev/null";
}

/* CI systems leave an empty pipe there, which is no fault. */
static bool check_input(const Sides *sides, Error *error)
{
    int waiting = 0;
    return !sides->leaves_input || sides->profile.harness.text || isatty(STDIN_FILENO) ||
           ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || !waiting ||
           FAIL(error, "--against runs the program twice, and a pipe can be read only once; put the input in a file, "
                       "or if the program reads none, add </dev/null");
}

static bool is_kept(Arena *arena, const char *folder)
{
    StoredRun run;
    Error ignored;
    return stored_run_open(arena, folder, &run, &ignored) && !verdict_of(&run.record).is_partial;
}

/* Which tests a pattern or a shard takes depends on which there are, so the base is given their names. */
static void choose_same_tests(Arena *arena, const Record *head, Sides *sides)
{
    if (!head->harness || (!head->shard.is_set && !sides->profile.chosen.count))
        return;
    sides->options.shard = (Ordinal){0};
    sides->profile.chosen = (Strings){0};
    EACH (region, head->regions)
        PUSH(arena, sides->profile.chosen, region->name);
}

static const char *find_or_make_base(Arena *arena, const Record *head, Sides *sides, Error *error)
{
    const char *commit = sides->repository.base;
    choose_same_tests(arena, head, sides);
    uint64_t key = conditions_key(&sides->conditions, head, sides->profile.chosen);
    const char *folder = sides->options.folder = bases_folder(arena, &sides->profile, commit, key, error);
    if (!folder)
        return NULL;
    /* A time holds only for the machine as it is now, and needs its interval on both sides. */
    bool is_timed = head->regions.count && leading_traits(&head->regions.items[0].events).is_noisy;
    sides->options.repeat = is_timed ? sides->options.repeat : 0;
    if (sides->input_offset >= 0)
        lseek(STDIN_FILENO, sides->input_offset, SEEK_SET);
    bool was_kept = !is_timed && is_kept(arena, folder);
    if (!was_kept && !base_run(&sides->repository, &sides->profile, &sides->options, sides->conditions.inputs, error))
        return NULL;
    if (was_kept && !sides->options.is_quiet)
        sides->options.say(format(arena, "the result of %s is kept from an earlier run", base_title(arena, commit)));
    bases_use(folder);
    return folder;
}

bool against_run(Arena *arena, const char *ref, const Profile *profile, const RunOptions *options,
                 FinishedRun *finished, const char **base, Error *error)
{
    Sides sides = {.profile = *profile, .options = *options};
    sides.options.is_compared_here = true;
    *base = NULL;
    bases_begin(profile);
    if (!repository_open(arena, ref, &sides.repository, error))
        return false;
    if (!profile->build.count)
        return FAIL(error, "--against must build both sides, and there is no `build`\n  add one to the profile, such "
                           "as `build: [make, -j2]`, or give --build 'make -j2'");
    if (sides.repository.is_head && !options->is_quiet)
        options->say("the merge base is HEAD itself, so only what is not committed can differ");
    /* The shell's spelling may lead through a link, which the base's tree does not have. */
    const char *here = path_real(arena, ".");
    if (here && getenv("PWD"))
        setenv("PWD", here, 1);
    choose_input(&sides);

    StoredRun head;
    if (!build_side(profile, "the work tree", NULL, options, error) || !check_input(&sides, error) ||
        !conditions_open(&sides.repository, &sides.profile, &sides.options, &sides.conditions, error) ||
        !pipeline_run(arena, &sides.profile, &sides.options, finished, error) || !check_input(&sides, error))
        return false;
    if (!finished->folder || finished->interruption)
        return true;
    if (!stored_run_open(arena, finished->folder, &head, error))
        return false;
    if (verdict_of(&head.record).is_partial || !head.record.regions.count)
        return true;
    *base = find_or_make_base(arena, &head.record, &sides, error);
    return *base != NULL;
}
