#include "run/history/history.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/process.h"
#include "run/against/conditions.h"
#include "run/against/runner_builds.h"
#include "run/history/rounds.h"
#include "run/history/search.h"
#include "run/history/sittings.h"
#include "run/history/trends.h"
#include "run/setup.h"
#include "store/bases.h"

/* Removes the variables that differ from one terminal to the next, so that a history can be resumed in another
 * terminal. A profile may still set them. */
static void drop_variables_of_terminal(Arena *arena, Profile *profile)
{
    Strings patterns = split(arena,
                             "_ OLDPWD SHLVL COLUMNS LINES GPG_TTY WINDOWID WINDOW STY TMUX* SSH_* XDG_SESSION_* "
                             "*_SESSION_ID *_WINDOW_ID *_PANE* GNOME_TERMINAL_* KONSOLE_* VSCODE_*",
                             ' ');
    Strings settings = {0};
    for (char **variable = environ; *variable && profile->reproducible != YES; variable++) {
        const char *name = copy_bytes(arena, *variable, strcspn(*variable, "="));
        EACH (pattern, patterns)
            if (glob_match(*pattern, name))
                PUSH(arena, settings, name);
    }
    EACH (setting, profile->env)
        PUSH(arena, settings, *setting);
    profile->env = settings;
}

static bool check_command(Arena *arena, const Timeline *timeline, Error *error)
{
    const Profile *profile = &timeline->profile;
    return command_of(arena, &timeline->options, profile, profile->cases.items).count ||
           FAIL(error, "no program to run: name it after the range and `--`, or in the profile's `command`");
}

static bool open_timeline(Arena *arena, const char *range, Timeline *timeline, Error *error)
{
    Repository *repository = &timeline->repository;
    Profile *profile = &timeline->profile;
    RunOptions *options = &timeline->options;
    timeline->began = clock_since_1970();
    timeline->sitting = intern(format(arena, "%" PRId64, timeline->began));
    timeline->digests = TABLE(Name, UsedFile);
    timeline->input = standard_input_choose(profile);
    options->output = STREAM_NULL;
    drop_variables_of_terminal(arena, profile);
    if (!repository_open(arena, "history", repository, error) ||
        !commits_of_range(repository, range, &timeline->commits, &timeline->has_base, error) ||
        !check_command(arena, timeline, error) || !standard_input_check(timeline->input, profile, error) ||
        !plan_build(repository, profile, options, error) ||
        !find_function_renames(repository, range, timeline->commits, profile, &timeline->renames, error))
        return false;
    timeline->folder = history_take(arena, profile, conditions_key(repository, profile, options),
                                    options->is_quiet ? NULL : options->say, error);
    return timeline->folder != NULL;
}

/* The first commit is measured before the others, since its footprint shows which files matter. */
static bool measure_all(Timeline *timeline, Error *error)
{
    SCRATCH(arena);
    Indexes commits = {0};
    if (!timeline->known[0].kept && !round_run(timeline, (Indexes){&(int64_t){0}, 1, 0}, false, error))
        return false;
    for (size_t i = 0; i < timeline->commits.count; i++)
        if (!timeline->known[i].kept)
            PUSH(&arena, commits, (int64_t)i);
    return !commits.count || round_run(timeline, commits, false, error);
}

static bool measure_steps(Timeline *timeline, Error *error)
{
    StepSearch search = search_begin(timeline);
    for (;;) {
        SCRATCH(arena);
        Indexes commits;
        if (!search_next(&arena, &search, &commits, error))
            return false;
        if (!commits.count)
            return true;
        if (!round_run(timeline, commits, false, error))
            return false;
    }
}

/* If no commit could be measured, the cause is most likely the machine or the command, so no outcome is kept. */
static bool fail_on_nothing(const Timeline *timeline, const History *history, Error *error)
{
    const CommitReport *last = AT(history->commits, history->commits.count - 1);
    EACH (commit, timeline->commits)
        kept_remove(timeline->folder, commit->id);
    return FAIL(error, "no commit could be measured. In the last, %.7s, %s%s%s", last->commit->id, last->reason,
                last->status == COMMIT_LACKING ? "\n  `profrun check` shows what the profile's names find\n  " : "",
                last->status == COMMIT_LACKING ? join(timeline->arena, history->warnings, "\n  ") : "");
}

bool history_run(Arena *arena, HistoryOptions asked, const Profile *profile, const RunOptions *options,
                 History *history, Error *error)
{
    Timeline *timeline = NEW(arena, Timeline, 1);
    *timeline = (Timeline){arena, .profile = *profile, .options = *options, .event = asked.event, .step = asked.step};
    if (!open_timeline(arena, asked.range, timeline, error))
        return false;
    if (!options->is_quiet && history_has_only_others(timeline->folder))
        options->say(
            "the kept results are from another profile, command or environment, so every commit is measured again");
    timeline_load(timeline);
    for (bool has_checked = true; has_checked;)
        if (!(asked.step < 0 ? measure_all : measure_steps)(timeline, error) ||
            !sittings_check(timeline, &has_checked, error))
            return false;
    if (!history_of_timeline(timeline, history, error))
        return false;
    history->range = asked.range;
    return history->trends.count || fail_on_nothing(timeline, history, error);
}
