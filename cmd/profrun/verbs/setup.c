#include "verbs/setup.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/spelling.h"
#include "launch/environment.h"
#include "profile/keys.h"
#include "symbols/inline_check.h"

bool profile_from_option(Arena *arena, const Arguments *arguments, Profile *profile, Error *error)
{
    *profile = profile_default();
    if (arguments->values[OPTION_PROFILE].count > 1)
        return FAIL(error, "-p takes one profile; to combine two, let one `extends` the other");
    return !option_given(arguments, OPTION_PROFILE) ||
           profile_load(arena, option_text(arguments, OPTION_PROFILE), profile, error);
}

static Words one_word(Arena *arena, const char *text)
{
    Words words = {0};
    PUSH(arena, words, (Word){.text = text});
    return words;
}

static bool override_start(Arena *arena, const char *text, Profile *profile, Error *error)
{
    const char *function = after(text + strspn(text, "{ "), "function");
    profile->start_functions = (Words){0};
    if (!function || !strchr(":=", *function) || !*function)
        return parse_start_mode(text, &profile->start) ||
               FAIL(error, "--instr-atstart takes auto, yes, no or function:NAME, not '%s'", text);
    profile->start = START_AT_FUNCTION;
    profile->start_functions = one_word(
        arena,
        trimmed(arena, copy_bytes(arena, function + 1, strlen(function + 1) - (*text == '{' && ends_with(text, "}")))));
    return true;
}

bool profile_from_arguments(Arena *arena, const Arguments *arguments, Profile *profile, Error *error)
{
    if (!profile_from_option(arena, arguments, profile, error))
        return false;
    Strings functions = arguments->values[OPTION_FUNCTION];
    /* A profile of the whole program only lends its settings to -f. */
    if (functions.count && profile->regions.count == 1 && region_kind(&profile->regions.items[0]) == REGION_PROGRAM)
        profile->regions.count = 0;
    EACH (function, functions)
        profile_set_region(arena, profile, (Region){.name.text = *function, .functions = one_word(arena, *function)});
    if (option_given(arguments, OPTION_ENGINE))
        profile->engine = (Word){.text = option_text(arguments, OPTION_ENGINE)};
    return (!option_given(arguments, OPTION_INSTR_ATSTART) ||
            override_start(arena, option_text(arguments, OPTION_INSTR_ATSTART), profile, error)) &&
           option_seconds(arguments, OPTION_TIMEOUT, &profile->timeout, error) &&
           profile_select_regions(arena, profile, arguments->values[OPTION_REGION], error) &&
           engine_find(arena, profile->engine, error);
}

static Strings command_of(Arena *arena, const Arguments *arguments, const Profile *profile, const Case *chosen)
{
    Strings command = {0};
    EACH (word, arguments->operands)
        PUSH(arena, command, *word);
    for (size_t i = 0; arguments->operands.count == 0 && i < profile->command.count; i++)
        PUSH(arena, command, profile->command.items[i].text);
    for (size_t i = 0; chosen && i < chosen->args.count; i++)
        PUSH(arena, command, chosen->args.items[i].text);
    return command;
}

/* Relative, because the length of argv[0] changes counts, and must not depend on where the checkout is. */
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

static bool fail_with_verb_hint(const Arguments *arguments, const char *name, Error *error)
{
    Spelling spelling = {.wanted = name};
    for (const Verb *verb = verbs; verb->name && !arguments->names_verb; verb++)
        spelling_offer(&spelling, verb->name);
    if (spelling.best)
        error_set(error, error->status, "%s\n  if you meant the verb '%s', it must be the first argument",
                  error->message, spelling.best);
    return false;
}

/* The engine looks the program up again, from `cwd` and with the program's PATH, and must find the same file. */
static bool find_program(Arena *arena, const Arguments *arguments, Setup *setup, Error *error)
{
    Program *program = &setup->program;
    const char *name = setup->job.command.items[0], *search = environment_get(program->environment, "PATH");
    bool is_path = strchr(name, '/') != NULL;
    Error ignored;
    const char *in_run = search || is_path ? find_command(arena, name, search, program->cwd, &ignored) : NULL;
    const char *here = find_command(arena, name, getenv("PATH"), NULL, error);
    program->name = name;
    program->path = is_path ? here ? here : in_run : in_run ? in_run : here;
    if (!program->path)
        return fail_with_verb_hint(arguments, name, error);
    const char *real = path_real(arena, program->path), *real_in_run = in_run ? path_real(arena, in_run) : NULL;
    if (!real || !real_in_run || !equal(real, real_in_run))
        setup->job.command.items[0] = path_from(arena, program->cwd ? program->cwd : ".", program->path);
    return true;
}

static bool check_paths(const Profile *profile, Word input, Error *error)
{
    if (profile->cwd.text && !is_folder(profile->cwd.text))
        return FAIL_AT(error, profile->cwd.place, "'cwd' is %s, which is not a folder", profile->cwd.text);
    if (input.text && (access(input.text, R_OK) != 0 || is_folder(input.text)))
        return FAIL_AT(error, input.place, "'stdin' is %s, which cannot be read: %s", input.text,
                       is_folder(input.text) ? "it is a folder" : strerror(errno));
    return true;
}

bool setup_resolve(Arena *arena, const Arguments *arguments, const Profile *profile, const Case *chosen, Setup *setup,
                   Error *error)
{
    Word input = chosen && chosen->input.text ? chosen->input : profile->input;
    Strings environment = environment_for(arena, profile, chosen);
    *setup = (Setup){
        .program = {.cwd = profile->cwd.text, .environment = environment},
        .engine = engine_find(arena, profile->engine, error),
        .job = {arena, profile, &setup->program, &setup->targets, command_of(arena, arguments, profile, chosen),
                .launch = {environment, profile->cwd.text, input.text, profile->timeout, .say = say}},
    };
    if (setup->job.command.count == 0)
        return FAIL(error, "no program to run: name it after the options, or in the profile's `command`");
    return setup->engine && check_paths(profile, input, error) && find_program(arena, arguments, setup, error) &&
           program_open(arena, &setup->program, error) &&
           targets_resolve(arena, profile, &setup->program, &setup->targets, error);
}

bool setup_plan(Setup *setup, Error *error)
{
    const Profile *profile = setup->job.profile;
    const Object *executable = setup->program.executable;
    if (executable && !executable->is_executable && !executable->interpreter)
        return FAIL_WITH(error, STATUS_CANNOT_RUN, "cannot run %s: it is a shared library; run a program that uses it",
                         setup->program.name);
    if (profile->regions.count > 1 && !strstr(profile->output_name.text, "{region}"))
        return FAIL_AT(error, profile->output_name.place, "'name' needs {region}, since there are several regions");
    return engine_plan(setup->engine, &setup->job, &setup->plan, error);
}

void print_warnings(const Arguments *arguments, const Setup *setup)
{
    EACH (warning, setup->plan.warnings)
        warn(arguments, *warning);
    InlineCheck inlines;
    inline_check_start(&inlines, &setup->program, &setup->targets);
    inline_check_wait(&inlines);
    EACH (inlined, inlines.found)
        warn(arguments, inlined_warning(setup->job.arena, inlined));
    arena_release(&inlines.arena);
}

void setup_close(Setup *setup)
{
    program_close(&setup->program);
}
