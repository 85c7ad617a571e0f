#include "base/files.h"
#include "launch/rank.h"
#include "verbs/measure.h"

static bool print_command(Arena *arena, const Arguments *arguments, const Profile *profile, const Case *chosen,
                          Error *error)
{
    Setup setup;
    bool ok = setup_resolve(arena, arguments, profile, chosen, &setup, error) && setup_plan(&setup, error);
    if (ok) {
        puts(shell_words(arena, setup.plan.command));
        if (!option_given(arguments, OPTION_QUIET))
            say(format(arena, "measured by %s", setup.plan.method));
        print_warnings(arguments, &setup);
    }
    setup_close(&setup);
    return ok;
}

static bool dry_run(Arena *arena, const Arguments *arguments, const Profile *profile, Error *error)
{
    Cases cases;
    if (!choose_cases(arena, arguments, profile, &cases, NULL, error))
        return false;
    EACH (chosen, cases)
        if (!print_command(arena, arguments, profile, *chosen, error))
            return false;
    return profile->cases.count || print_command(arena, arguments, profile, NULL, error);
}

/* Ranks agree on their folders by their numbers alone, so they need no lock, and no host in common. */
static bool place_rank(Arena *arena, const Arguments *arguments, const Profile *profile, Order *order, Error *error)
{
    Rank rank = rank_from_environment(arena);
    if (rank.index < 0 || (rank.size == 1 && !order->path))
        return true;
    if (!order->path && !rank.job)
        return FAIL(error,
                    "this is rank %lld of a job, and the ranks need a folder in common; give them one with -o DIR",
                    (long long)rank.index);
    if (option_given(arguments, OPTION_SAVE_BASELINE) && rank.size != 1)
        return FAIL(error, "one rank cannot save a baseline; give --save-baseline to `profrun merge`");
    const char *job = order->path
                          ? order->path
                          : format(arena, "%s/job-%s", series_path(arena, profile), safe_file_name(arena, rank.job));
    order->path = path_join(arena, job, format(arena, "rank-%lld", (long long)rank.index));
    order->is_alone = false;
    json_object_set_new(order->extra, "rank",
                        json_pack("{s:I, s:I}", "index", (json_int_t)rank.index, "size", (json_int_t)rank.size));
    return true;
}

static int measure_one(Arena *arena, const Arguments *arguments, const Profile *profile, Order order,
                       const char **stored)
{
    Setup setup = {0};
    Cases none;
    Error error;
    bool ok = choose_cases(arena, arguments, profile, &none, NULL, &error) &&
              setup_resolve(arena, arguments, profile, NULL, &setup, &error) && setup_plan(&setup, &error);
    int status = ok ? measure(arguments, &setup, order, stored) : complain(arguments, &error);
    setup_close(&setup);
    return status;
}

int verb_run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Page page;
    Error error;
    if (!page_open(arguments, stderr, &page, &error) || !profile_from_arguments(arena, arguments, &profile, &error))
        return complain(arguments, &error);
    if (option_given(arguments, OPTION_DRY_RUN))
        return dry_run(arena, arguments, &profile, &error) ? 0 : complain(arguments, &error);

    Gate gate = {0};
    Order order = {option_text(arguments, OPTION_OUTPUT), json_object(), 1, true};
    const char *stored = NULL;
    int status;
    if (option_number(arguments, OPTION_REPEAT, 1, &order.repeat, &error) &&
        place_rank(arena, arguments, &profile, &order, &error) && gate_open(arena, arguments, &profile, &gate, &error))
        status = (profile.cases.count ? measure_cases : measure_one)(arena, arguments, &profile, order, &stored);
    else
        status = complain(arguments, &error);
    if (stored)
        status = conclude(arena, arguments, &gate, stored, stderr, status);
    gate_close(&gate);
    json_decref(order.extra);
    return status;
}
