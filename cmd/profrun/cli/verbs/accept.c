#include "cli/verbs/accept.h"

#include "cli/console.h"
#include "cli/profile_options.h"
#include "cli/run_operand.h"
#include "gate/baseline.h"
#include "gate/baseline_writer.h"
#include "gate/verdict.h"

static bool check_run(Arena *arena, const StoredRun *run, Error *error)
{
    const char *failure = describe_failure(arena, &run->record);
    if (run->is_bare)
        return FAIL(error, "%s is a file; a baseline is made of a run folder", run->path);
    if (run->record.rank.is_set && run->record.rank.size != 1)
        return FAIL(error, "%s is one rank of a job; accept the result of `profrun merge`", run->path);
    return !failure || FAIL(error, "%s cannot be a baseline: %s", run->path, failure);
}

/* The regions that stay were measured with the baseline's own pins. */
static bool check_pins(Arena *arena, const char *path, const Snapshot *part, Error *error)
{
    Snapshot stored;
    Error ignored;
    return !baseline_or_run_open(arena, path, NULL, &stored, &ignored) ||
           fingerprint_pins(arena, &stored.fingerprint) == fingerprint_pins(arena, &part->fingerprint) ||
           FAIL(error,
                "%s has only some regions, and `reproducible` pinned other things there than in %s; accept a "
                "run of all of them",
                part->path, path);
}

static int run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    StoredRun stored;
    Snapshot snapshot;
    Error error;
    if (!expect_operands(arguments, 1, 2, &error) || !profile_from_option(arena, arguments, &profile, &error) ||
        !open_run(arena, arguments, operand(arguments, 1), &stored, &error) || !check_run(arena, &stored, &error) ||
        !snapshot_of_run(arena, &stored, NULL, &snapshot, &error))
        return complain(&error);
    if (!option_given(arguments, OPTION_PROFILE) && snapshot.profile)
        profile.name = snapshot.profile;
    const char *path = baseline_path(arena, &profile, operand(arguments, 0));
    bool is_part = snapshot.is_selection || option_given(arguments, OPTION_REGION);
    if (!baseline_check_replaceable(path, &error) || (is_part && !check_pins(arena, path, &snapshot, &error)) ||
        !baseline_save(path, &snapshot, is_part, &error))
        return complain(&error);
    if (!option_given(arguments, OPTION_QUIET))
        say(format(arena, "saved %s of %s in the baseline %s",
                   counted(arena, (int64_t)snapshot.regions.count, "region"), stored.path, path));
    return 0;
}

const Verb accept_verb = {
    .name = "accept",
    .usage = "BASELINE [RUN]",
    .summary = "make a finished run the baseline",
    .examples = "profrun accept perf.json\n"
                "profrun accept -r parse perf.json run",
    .options = OPTIONS(OPTION_PROFILE, OPTION_REGION, OPTION_QUIET),
    .run = run,
};
