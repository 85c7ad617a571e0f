#include "run/setup.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "engines/registry.h"
#include "gate/limits.h"
#include "launch/environment.h"
#include "profile/sizes.h"
#include "run/methods.h"
#include "symbols/compiler_check.h"
#include "symbols/each.h"

Strings command_of(Arena *arena, const RunOptions *options, const Profile *profile, const Case *chosen)
{
    Strings command = {0};
    EACH (word, options->command)
        PUSH(arena, command, *word);
    for (size_t i = 0; options->command.count == 0 && i < profile->command.count; i++)
        PUSH(arena, command, profile->command.items[i].text);
    LocatedTexts own = chosen ? words_of_case(arena, chosen) : (LocatedTexts){0};
    command.count = chosen && chosen->command.count ? 0 : command.count;
    EACH (word, own)
        PUSH(arena, command, word->text);
    EACH (word, command)
        *word = with_size(arena, *word, chosen);
    return command;
}

/* Returns `path` relative to `folder` where it can. The length of argv[0] changes counts, so it must not depend on
 * where the checkout is. */
static const char *path_from(Arena *arena, const char *folder, const char *path)
{
    const char *from = path_real(arena, folder), *parent = path_real(arena, path_folder(arena, path));
    if (!from || !parent || *path == '/')
        return path_absolute(arena, path);
    Text relative = {.arena = arena};
    const char *to = path_join(arena, parent, path_base(path));
    for (; !starts_with(to, path_join(arena, from, "")); from = path_folder(arena, from))
        text_add(&relative, "../");
    return format(arena, "%s%s", relative.length ? text_string(&relative) : "./",
                  to + strlen(path_join(arena, from, "")));
}

/* The engine looks the program up again, from `cwd` and with the program's PATH, and must find the same file. */
static bool find_program(Arena *arena, const RunOptions *options, Setup *setup, Error *error)
{
    Program *program = &setup->program;
    const char *name = setup->job.command.items[0], *search = environment_get(program->environment, "PATH");
    bool is_path = strchr(name, '/') != NULL;
    Error ignored;
    const char *in_run = search || is_path ? find_command(arena, name, search, program->cwd, &ignored) : NULL;
    const char *here = find_command(arena, name, getenv("PATH"), NULL, error);
    program->name = name;
    const char *preferred = is_path ? here : in_run, *other = is_path ? in_run : here;
    program->path = preferred ? preferred : other;
    if (!program->path)
        return FAIL_WITH(error, error->status, "%s%s", error->message,
                         options->not_found_hint ? options->not_found_hint : "");
    const char *real = path_real(arena, program->path), *real_in_run = in_run ? path_real(arena, in_run) : NULL;
    if (!real || !real_in_run || !equal(real, real_in_run))
        setup->job.command.items[0] = path_from(arena, program->cwd ? program->cwd : ".", program->path);
    return true;
}

bool check_paths(LocatedText cwd, LocatedText input, Error *error)
{
    if (cwd.text && !is_folder(cwd.text))
        return FAIL_AT(error, cwd.place, "'cwd' is %s, which is not a folder", cwd.text);
    if (input.text && (access(input.text, R_OK) != 0 || is_folder(input.text)))
        return FAIL_AT(error, input.place, "'stdin' is %s, which cannot be read: %s", input.text,
                       is_folder(input.text) ? "it is a folder" : strerror(errno));
    return true;
}

/* A run may set up many jobs. The note on the choice of engine is the same for all, so it is printed once. */
static bool choose_engine(Arena *arena, const RunOptions *options, Setup *setup, Error *error)
{
    static bool has_said;
    const char *note;
    setup->engine = engine_choose(arena, &setup->profile, &setup->program, &note, error);
    if (note && !has_said)
        options->say(format(arena, "note: %s", note));
    has_said |= note != NULL;
    if (!setup->engine)
        return false;
    choose_inner(setup->engine, &setup->program, &setup->profile);
    if (setup->profile.timeout <= 0)
        setup->profile.timeout = setup->profile.runner_timeout * MAX(setup->engine->slowdown, 1);
    return true;
}

bool setup_open(Arena *arena, const Profile *profile, const Case *chosen, const RunOptions *options, Setup *setup,
                Error *error)
{
    LocatedText input = chosen && chosen->input.text ? chosen->input : profile->input;
    Strings environment = environment_for(arena, profile, chosen);
    *setup = (Setup){
        .profile = *profile,
        .is_compared_here = options->is_compared_here,
        .size = chosen ? chosen->size : 0,
        .program = {.cwd = folder_of_case(profile, chosen).text, .environment = environment},
        .job = {arena, &setup->profile, &setup->program, &setup->targets, command_of(arena, options, profile, chosen),
                .input = input.text},
    };
    if (setup->job.command.count == 0 && profile->empty_file)
        return FAIL(error, "the profile %s is empty, so it names no program to run", profile->empty_file);
    if (setup->job.command.count == 0)
        return FAIL(error, "no program to run: name it after the options, or in the profile's `command`");
    return check_paths(folder_of_case(profile, chosen), input, error) && find_program(arena, options, setup, error) &&
           program_open(arena, &setup->program, error) && choose_engine(arena, options, setup, error);
}

bool setup_find_targets(Setup *setup, Error *error)
{
    Arena *arena = setup->job.arena;
    Profile *profile = &setup->profile;
    bool had_regions = profile->regions.count > 0;
    Abilities abilities = {setup->engine->sees_addresses, setup->engine->follows_work};
    if (!each_expand(arena, &setup->program, profile, error) ||
        !profile_select_regions(arena, profile, profile->chosen, error))
        return false;
    /* No regions at all would mean the whole program. */
    return (had_regions && profile->regions.count == 0) ||
           targets_resolve(arena, profile, &setup->program, abilities, &setup->targets, error);
}

bool setup_resolve(Arena *arena, const Profile *profile, const Case *chosen, const RunOptions *options, Setup *setup,
                   Error *error)
{
    return setup_open(arena, profile, chosen, options, setup, error) && setup_find_targets(setup, error);
}

/* Whether the limit calls for `reproducible`. Pinning does not steady a time. The environment is the same at every
 * size, so it does not affect growth. It changes the heap's figures only a little, which matters only against a
 * baseline. */
static bool needs_pins(const Limit *limit, const Events *events)
{
    return !leading_traits(events).is_noisy && limit->kind != LIMIT_GROWTH &&
           (limit->relative || !limit_is_on_heap(limit));
}

static bool check_limits(Setup *setup, const Target *target, Limits limits, Error *error)
{
    Arena *arena = setup->job.arena;
    Method method = limits.count ? method_of(&setup->job, setup->engine, &setup->plan.events, target->region->name.text)
                                 : (Method){0};
    bool is_unpinned = setup->job.profile->reproducible == UNSET && !setup->is_compared_here;
    EACH (limit, limits) {
        if (!limit_fits(arena, limit, &setup->plan.events, &method, error))
            return false;
        if (is_unpinned && needs_pins(limit, &setup->plan.events))
            WARN(arena, setup->plan.caveats, NOTE_SETTING,
                 "there are limits; add `reproducible: yes` to the profile, so that counts do not vary with the "
                 "environment");
    }
    return true;
}

bool setup_plan(Setup *setup, Error *error)
{
    const Profile *profile = setup->job.profile;
    const Object *executable = setup->program.executable;
    if (executable && !executable->is_executable && !executable->interpreter)
        return FAIL_WITH(error, STATUS_CANNOT_RUN, "cannot run %s: it is a shared library; run a program that uses it",
                         setup->program.name);
    if (setup->targets.regions.count == 0)
        return true;
    if ((profile->regions.count > 1 || setup->job.tests) && !strstr(profile->output_name.text, "{region}"))
        return FAIL_AT(error, profile->output_name.place, "'name' needs {region}, since there are several regions");
    if (!engine_plan(setup->engine, &setup->job, &setup->plan, error))
        return false;
    if (profile->empty_file)
        WARN(setup->job.arena, setup->plan.caveats, NOTE_SETTING,
             "the profile %s is empty, so it gives no regions and no limits; if that is meant, write {} in it",
             profile->empty_file);
    EACH (target, setup->targets.regions)
        if (!check_limits(setup, target, profile->limits, error) ||
            !check_limits(setup, target, target->region->limits, error))
            return false;
    return true;
}

Strings setup_warnings(const Setup *setup)
{
    Arena *arena = setup->job.arena;
    Caveats caveats = {0};
    caveats_join(arena, &caveats, setup->plan.caveats);
    EACH (unfound, setup->targets.unfound)
        WARN_OF_REGION(arena, caveats, NOTE_NAME, unfound->region->name.text,
                       ": '%s' matches nothing so far, and will be looked for in every program that runs",
                       unfound->name->text);
    CompilerCheck check;
    compiler_check_start(&check, &setup->program, &setup->targets);
    compiler_check_wait(&check);
    caveats_join(arena, &caveats, check.caveats);
    arena_release(&check.arena);
    return caveats_told(arena, caveats);
}

void setup_close(Setup *setup)
{
    program_close(&setup->program);
}
