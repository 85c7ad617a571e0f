#include "run/against/runner_builds.h"

#include "base/json.h"
#include "base/text_file.h"
#include "run/against/cmake_cache.h"
#include "run/runners/cargo.h"
#include "run/runners/ctest.h"
#include "run/runners/meson.h"
#include "run/runners/runners.h"
#include "run/runners/words.h"
#include "run/setup.h"

#define MOVED_FOLDER "profrun-build"
#define OR_GIVE_BUILD "; configure it first, or give --build"

typedef struct {
    Arena *arena;
    const Repository *repository;
    const char *here; /* where the runner starts */
    Strings command, configure, build;
} Planning;

static const char *named_folder(const Planning *planning, const char *options)
{
    const char *given = option_value(planning->command, options);
    const char *path = path_join(planning->arena, planning->here, given ? given : "."),
               *real = path_real(planning->arena, path);
    return real ? real : path;
}

static const char *folder_in_tree(const Planning *planning, const char *folder)
{
    const char *top = planning->repository->top;
    return path_below(folder, top) ? folder : path_join(planning->arena, top, MOVED_FOLDER);
}

static bool check_source(const Planning *planning, const char *folder, const char *source, Error *error)
{
    const char *real = source ? path_real(planning->arena, source) : NULL;
    return (real && path_below(real, planning->repository->top)) ||
           FAIL(error, "%s is not configured for the sources in %s" OR_GIVE_BUILD, folder, planning->repository->top);
}

static bool plan_cargo(Planning *planning)
{
    Arena *arena = planning->arena;
    Strings command = without_options(arena, planning->command, "--target-dir", true);
    const char *target = format(arena, "--target-dir=%s/" MOVED_FOLDER, planning->repository->top);
    planning->command = with_words(arena, command, cargo_place_of_verb(command) + 1, WORDS(target));
    planning->build = cargo_command(arena, planning->command, WORDS("--no-run"));
    return true;
}

static bool plan_cmake(Planning *planning, Error *error)
{
    Arena *arena = planning->arena;
    const char *tested = named_folder(planning, "--test-dir"),
               *configuration = option_value(planning->command, "-C --build-config");
    CmakeCache cache;
    if (!cmake_cache_find(arena, tested, &cache))
        return FAIL(error, "%s is not a CMake build folder" OR_GIVE_BUILD, tested);
    const char *folder = folder_in_tree(planning, cache.folder), *cmake = cmake_cache_value(&cache, "CMAKE_COMMAND");
    if (!check_source(planning, cache.folder, cmake_cache_value(&cache, "CMAKE_HOME_DIRECTORY"), error) ||
        !cmake_configuring(planning->repository, &cache, folder, &planning->configure, error))
        return false;
    planning->build = with_words(arena,
                                 WORDS(cmake ? cmake : "cmake", "--build", folder, "--parallel",
                                       format(arena, "%lld", (long long)processor_count())),
                                 3, configuration ? WORDS("--config", configuration) : (Strings){0});
    if (folder != cache.folder)
        planning->command = with_words(arena, without_options(arena, planning->command, "--test-dir", true), 1,
                                       WORDS("--test-dir", path_join(arena, folder, path_below(tested, cache.folder))));
    return true;
}

/* meson records its command line in cmd_line.txt: each option as `NAME = VALUE`, and its machine files as lists. */
static void add_given_options(Planning *planning, const char *folder)
{
    Arena *arena = planning->arena;
    Strings lines = split_lines(arena, read_output(arena, path_join(arena, folder, "meson-private/cmd_line.txt")));
    EACH (line, lines) {
        const char *sign = strstr(*line, " = "), *name = sign ? copy_bytes(arena, *line, (size_t)(sign - *line)) : "";
        bool has_files = equal(name, "native_file") || equal(name, "cross_file");
        Strings pieces = split(arena, has_files ? sign : "", '\'');
        for (size_t i = 1; i < pieces.count; i += 2)
            PUSH(arena, planning->configure,
                 format(arena, "--%s=%s", replaced(arena, name, "_", "-"), pieces.items[i]));
        if (sign && !has_files && !equal(name, "debug"))
            PUSH(arena, planning->configure, format(arena, "-D%s=%s", name, sign + strlen(" = ")));
    }
}

/* CFLAGS and the like are read only when a folder is first configured. */
static void add_flags(Planning *planning, const char *folder)
{
    Arena *arena = planning->arena;
    json_t *options = meson_introspect(folder, "buildoptions");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *option = json_array_get(options, i), *value = json_object_get(option, "value");
        const char *name = json_string_value(json_object_get(option, "name"));
        if (name && ends_with(name, "_args") && !strchr(name, '.') && json_array_size(value) &&
            equal_or_null(json_string_value(json_object_get(option, "section")), "compiler"))
            PUSH(arena, planning->configure,
                 format(arena, "-D%s=%s", name, shell_words(arena, json_strings(arena, value))));
    }
    json_decref(options);
}

/* CC and the like, too, are read only when a folder is first configured. */
static Strings compiler_variables(Arena *arena, const char *folder)
{
    static const char *const names[][2] = {{"c", "CC"}, {"cpp", "CXX"}, {"fortran", "FC"}, {"d", "DC"}};
    json_t *targets = meson_introspect(folder, "targets");
    Strings settings = {0};
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *sources = json_array_get(json_object_get(json_array_get(targets, i), "target_sources"), 0);
        Strings compiler = json_strings(arena, json_object_get(sources, "compiler"));
        for (size_t k = 0; compiler.count && k < COUNT_OF(names); k++)
            if (equal_or_null(json_string_value(json_object_get(sources, "language")), names[k][0]))
                strings_add_once(arena, &settings, format(arena, "%s=%s", names[k][1], shell_words(arena, compiler)));
    }
    json_decref(targets);
    return settings;
}

static bool plan_meson(Planning *planning, Error *error)
{
    Arena *arena = planning->arena;
    const char *configured = named_folder(planning, "-C"), *folder = folder_in_tree(planning, configured),
               *meson = planning->command.items[0];
    json_t *information = json_load_file(path_join(arena, configured, "meson-info/meson-info.json"), 0, NULL);
    const char *found = json_string_value(json_object_get(json_object_get(information, "directories"), "source")),
               *source = found ? copy(arena, found) : NULL;
    json_decref(information);
    if (!check_source(planning, configured, source, error))
        return false;
    planning->configure =
        with_words(arena, WORDS("env", meson, "setup", folder, source), 1, compiler_variables(arena, configured));
    add_given_options(planning, configured);
    add_flags(planning, configured);
    PUSH(arena, planning->configure, "-Ddebug=true");
    planning->build = with_words(arena, WORDS(meson, "compile", "-C", folder), 0, (Strings){0});
    Strings command =
        without_options(arena, without_options(arena, planning->command, "--no-rebuild", false), "-C", true);
    planning->command = with_words(arena, command, 2, WORDS("-C", folder));
    return true;
}

static LocatedTexts as_written(Arena *arena, Strings words)
{
    LocatedTexts texts = {0};
    EACH (word, words)
        PUSH(arena, texts, (LocatedText){.text = *word});
    return texts;
}

static bool plan_runner_build(const Repository *repository, Profile *profile, RunOptions *options, Error *error)
{
    Arena *arena = repository->arena;
    const Runner *runner = runner_for(arena, profile, options);
    if (!runner)
        return true;
    Planning planning = {arena, repository, path_absolute(arena, profile->cwd.text ? profile->cwd.text : "."),
                         .command = command_of(arena, options, profile, NULL)};
    if (!(runner == &cargo_runner   ? plan_cargo(&planning)
          : runner == &ctest_runner ? plan_cmake(&planning, error)
                                    : plan_meson(&planning, error)))
        return false;
    options->command = planning.command;
    profile->is_build_implied = true;
    profile->configure = as_written(arena, planning.configure);
    profile->build = as_written(arena, planning.build);
    return true;
}

bool plan_build(const Repository *repository, Profile *profile, RunOptions *options, Error *error)
{
    if (profile->build.count)
        return true;
    if (starts_tests(repository->arena, profile, options))
        return plan_runner_build(repository, profile, options, error);
    return FAIL(
        error,
        "%s must build each commit that it measures, and there is no `build`\n  add one to the profile, such as "
        "`build: [make, -j2]`, or give --build 'make -j2'",
        repository->purpose);
}
