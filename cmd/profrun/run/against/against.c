#include "run/against/against.h"

#include "base/clock.h"
#include "engines/measurement.h"
#include "gate/health.h"
#include "run/against/conditions.h"
#include "run/against/inputs.h"
#include "run/against/isolation.h"
#include "run/against/runner_builds.h"
#include "run/against/standard_input.h"
#include "run/against/survey.h"
#include "store/bases.h"
#include "store/ownership.h"
#include "store/record_json.h"

typedef struct {
    Repository repository;
    Profile profile; /* this and `options` are set for the work tree, and later changed for the base */
    RunOptions options;
    Side head, base;
    int64_t began;      /* in nanoseconds since 1970 */
    const char *folder; /* of the base's run */
    const char *kept;   /* the conditions of a kept base result whose inputs are unchanged; or NULL */
    bool has_built_base;
    Error of_base;   /* why the base's build failed; reported only if the work tree's run succeeds */
    Strings named;   /* the files outside the tree that the command names */
    Strings digests; /* of the `named` files, before the first run */
    StandardInput input;
} Sides;

/* Which tests a pattern or a shard selects depends on which tests exist. So the base is given the names of the tests
 * that the work tree ran. */
static void choose_same_tests(Arena *arena, const Record *head, Sides *sides)
{
    if (!head->harness || (!head->shard.is_set && !sides->profile.chosen.count))
        return;
    sides->options.shard = (Ordinal){0};
    sides->profile.chosen = (Strings){0};
    EACH (region, head->regions)
        PUSH(arena, sides->profile.chosen, test_of_result(region));
}

static bool find_kept(Arena *arena, Sides *sides, Error *error)
{
    const Repository *repository = &sides->repository;
    StoredRun run;
    Error ignored;
    sides->folder = bases_take(arena, &sides->profile, repository->base,
                               conditions_key(repository, &sides->profile, &sides->options),
                               sides->options.is_quiet ? NULL : sides->options.say, error);
    if (sides->folder && stored_run_open(arena, sides->folder, &run, &ignored) &&
        are_inputs_unchanged(&run.record.inputs))
        sides->kept = run.record.conditions;
    return sides->folder != NULL;
}

static bool rewrite_record(const Side *side, Error *error)
{
    return record_write(&side->run.record, path_join(side->repository->arena, side->run.path, RUN_RECORD), error);
}

static bool check_side(const Sides *sides, Side *side, Error *error)
{
    return check_isolation(&side->tree, &side->run.record, sides->began, error) && check_relative_inputs(side, error);
}

static void note_named_files(Arena *arena, Sides *sides)
{
    sides->named = named_paths(arena, &sides->profile, &sides->options);
    KEEP_THOSE(sides->named, path, is_file(*path) && !path_below(*path, sides->repository.top));
    EACH (path, sides->named)
        PUSH(arena, sides->digests, digest_of(*path));
}

/* If the engine does not record the files that the program reads, checks at least those that the command names. */
static bool check_named_files(const Sides *sides, Error *error)
{
    for (size_t i = 0; !sides->head.run.record.inputs.count && i < sides->named.count; i++)
        if (digest_of(sides->named.items[i]) != *AT(sides->digests, i))
            return FAIL(error,
                        "the work tree's run has changed %s, so the base could read different data\n  keep it in "
                        "the tree: each side then gets a copy",
                        sides->named.items[i]);
    return true;
}

/* A build may write outside its tree, where the user's next build may find the output. So the work tree is built again
 * after the base, and the base's output is never the last. */
static bool build_base_late(Sides *sides, Error *error)
{
    Side again = {&sides->repository, &sides->profile, &sides->options, .is_base = false};
    bool ok = side_build(&sides->base, error);
    Error ignored;
    side_build(&again, &ignored);
    side_remove(&again);
    return ok;
}

/* A run that was cut short leaves the earlier run in its folder, and that must not be mistaken for the new one. */
static bool check_ending(const Sides *sides, Error *error)
{
    const Side *base = &sides->base;
    Ending ending = base->run.record.ending;
    int signal = base->finished.interruption ? base->finished.interruption : ending.signal;
    if (base->finished.interruption || ending.interrupted)
        return FAIL_WITH(error, signal ? -signal : STATUS_FAILED, "its run was interrupted");
    return is_same_file(base->finished.folder, sides->folder) || FAIL(error, "its run was cut short");
}

/* The result can be reused only if it gets its `conditions`. A time does not get them, since it depends on the
 * machine's present state. Nor does a partial run, or one whose inputs are not all known. */
static bool store_base(Sides *sides, const char *conditions, Strings replaced, bool is_timed, Error *error)
{
    Arena *arena = sides->repository.arena;
    Record *record = &sides->base.run.record;
    bool knows_inputs = record->inputs.count > 0;
    Table of_head = outer_inputs(&sides->head);
    record->inputs = outer_inputs(&sides->base);
    if (!check_same_inputs(&of_head, &record->inputs, error))
        return false;
    if (replaced.count)
        PUSH(arena, record->unmeasured,
             format(arena, "both sides had the work tree's %s, so the cost of changing it is not measured",
                    join_some(arena, replaced, 5)));
    if (knows_inputs && !is_timed && !health_of(record).is_partial && seal_inputs(&record->inputs))
        record->conditions = conditions;
    return rewrite_record(&sides->base, error);
}

static bool measure_base(Sides *sides, OwnData data, const char *conditions, Error *error)
{
    bool is_timed = leading_traits(&AT(sides->head.run.record.regions, 0)->events).is_noisy;
    Strings replaced;
    if (sides->kept)
        sides->has_built_base = build_base_late(sides, &sides->of_base);
    if (!sides->has_built_base) {
        *error = sides->of_base;
        return false;
    }
    if (!check_named_files(sides, error) || !share_data(&sides->base, data, &replaced, error))
        return false;
    sides->options.folder = sides->folder;
    sides->options.repeat = is_timed ? sides->options.repeat : 0;
    standard_input_rewind(sides->input);
    if (side_measure(&sides->base, error) && (sides->base.finished.folder || FAIL(error, "it has nothing to run")) &&
        check_ending(sides, error) && check_side(sides, &sides->base, error) &&
        store_base(sides, conditions, replaced, is_timed, error))
        return true;
    run_folder_remove(sides->folder);
    return FAIL_WITH(error, error->status < 0 ? error->status : STATUS_FAILED, "%s cannot be measured: %s",
                     side_title(&sides->base), error->message);
}

static bool find_or_make_base(Arena *arena, Sides *sides, Error *error)
{
    const Record *head = &sides->head.run.record;
    OwnData data;
    choose_same_tests(arena, head, sides);
    if (!find_own_data(&sides->head, &data, error))
        return false;
    const char *conditions = conditions_of_run(&sides->head, data, sides->profile.chosen);
    if (!equal_or_null(sides->kept, conditions))
        return measure_base(sides, data, conditions, error);
    if (!sides->options.is_quiet)
        sides->options.say(format(arena, "the result of %s is kept from an earlier run", side_title(&sides->base)));
    return true;
}

/* The list of inputs is dropped: it is no longer needed, and its paths lie in a tree that is about to be removed. */
static bool finish_head(Side *head, Error *error)
{
    head->run.record.inputs = INPUTS;
    return return_outputs(head, error) && rewrite_record(head, error);
}

static bool measure_sides(Arena *arena, Sides *sides, const char **base, Error *error)
{
    Side *head = &sides->head;
    sides->has_built_base = !sides->kept && side_build(&sides->base, &sides->of_base);
    if (!side_build(head, error) || !standard_input_check(sides->input, &sides->profile, error))
        return false;
    note_named_files(arena, sides);
    if (!side_measure(head, error) || !standard_input_check(sides->input, &sides->profile, error))
        return false;
    if (!head->finished.folder)
        return true;
    if (!check_side(sides, head, error))
        return FAIL(error, "the work tree cannot be measured: %s", error->message);
    if (head->finished.interruption || health_of(&head->run.record).is_partial || !head->run.record.regions.count)
        return finish_head(head, error);
    if (!survey_changes(head, error) || !find_or_make_base(arena, sides, error))
        return false;
    bases_use(*base = sides->folder);
    return finish_head(head, error);
}

bool against_run(Arena *arena, const char *ref, const Profile *profile, const RunOptions *options,
                 FinishedRun *finished, const char **base, Error *error)
{
    Sides sides = {.profile = *profile, .options = *options, .began = clock_since_1970()};
    sides.head = sides.base = (Side){&sides.repository, &sides.profile, .options = &sides.options};
    sides.base.is_base = true;
    *base = NULL;
    bases_begin(profile);
    if (!repository_open(arena, "--against", &sides.repository, error) ||
        !repository_find_base(&sides.repository, ref, error) ||
        !plan_build(&sides.repository, &sides.profile, &sides.options, error))
        return false;
    if (equal(sides.repository.base, sides.repository.head) && !options->is_quiet)
        options->say("the merge base is HEAD itself, so only what is not committed can differ");
    sides.input = standard_input_choose(&sides.profile);
    bool ok = find_kept(arena, &sides, error) && measure_sides(arena, &sides, base, error);
    *finished = sides.head.finished;
    side_remove(&sides.head);
    side_remove(&sides.base);
    return ok;
}
