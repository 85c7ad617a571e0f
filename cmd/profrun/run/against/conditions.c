#include "run/against/conditions.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/version.h"
#include "launch/environment.h"
#include "launch/workspace.h"

static void describe(Text *described, const char *text)
{
    text_add_bytes(described, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void describe_all(Text *described, Strings texts)
{
    EACH (text, texts)
        describe(described, *text);
    describe(described, "\n");
}

/* `reproducible` hides most variables from the program, but the build still sees them all. */
static void describe_build(Arena *arena, const Profile *profile, Text *described)
{
    Strings patterns = split(arena,
                             "CC=* CXX=* FC=* DC=* LD=* AR=* *FLAGS=* CPATH=* *_INCLUDE_PATH=* LIBRARY_PATH=* CMAKE_* "
                             "PKG_CONFIG* RUST* CARGO_BUILD_* CARGO_PROFILE_*",
                             ' ');
    for (char **variable = environ; *variable; variable++)
        EACH (pattern, patterns)
            if (glob_match(*pattern, *variable) && !starts_with(*variable, "MAKEFLAGS="))
                describe(described, *variable);
    EACH (word, profile->configure)
        describe(described, word->text);
    EACH (word, profile->build)
        describe(described, word->text);
}

/* The profile's digest, and the settings that the command line can override. */
static void describe_profile(const Profile *profile, Text *described)
{
    text_printf(described, "%" PRIx64 " %d %d %d\n", profile->digest, profile->one_process, profile->start,
                profile->has_functions_asked);
    describe(described, profile->harness.text);
    describe(described, profile->engine.text);
    EACH (function, profile->start_functions)
        describe(described, function->text);
    EACH (region, profile->regions)
        describe(described, region->name.text);
    EACH (listed, profile->cases)
        describe(described, listed->name.text);
}

/* libc buffers a stream differently for a terminal, a pipe and a file, which changes counts. */
static void describe_streams(Text *described)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat status;
        text_printf(described, "%o %d\n", fstat(fd, &status) == 0 ? status.st_mode & S_IFMT : 0, isatty(fd));
    }
}

/* profrun opens standard input for the program, so it is not among the files that the run has read. */
static void describe_input(const Profile *profile, Text *described)
{
    if (!profile->input.text)
        text_printf(described, "%" PRIx64 " %lld\n", digest_of_open_file(STDIN_FILENO),
                    (long long)lseek(STDIN_FILENO, 0, SEEK_CUR));
    describe(described, profile->input.text ? digest_of(profile->input.text) : NULL);
    EACH (listed, profile->cases)
        describe(described, listed->input.text ? digest_of(listed->input.text) : NULL);
}

uint64_t conditions_key(const Repository *repository, const Profile *profile, const RunOptions *options)
{
    Arena *arena = repository->arena;
    Text described = {.arena = arena};
    text_printf(&described, PROFRUN_VERSION " %zu %" PRId64 "/%" PRId64 "\n", strlen(workspace_root(arena)),
                options->shard.index, options->shard.size);
    describe(&described, path_real(arena, "."));
    describe_all(&described, options->command);
    describe_all(&described, options->cases);
    describe_all(&described, profile->chosen);
    describe_all(&described, environment_for(arena, profile, NULL));
    describe_profile(profile, &described);
    describe_build(arena, profile, &described);
    describe_input(profile, &described);
    if (options->output != STREAM_NULL)
        describe_streams(&described);
    return hash_bytes(described.data, described.length);
}

bool seal_inputs(Table *inputs)
{
    EACH_ROW (Input, input, *inputs) {
        input->digest = digest_of(input->path);
        if (time_modified(input->path) != input->modified)
            return false;
    }
    return true;
}

bool are_inputs_unchanged(const Table *inputs)
{
    EACH_ROW (const Input, input, *inputs)
        if (input->digest != digest_of(input->path))
            return false;
    return true;
}

OutsideCode outside_code_of(const Side *side)
{
    Arena *arena = side->repository->arena;
    Strings trees = {0};
    PUSH(arena, trees, side->tree.workspace.path);
    PUSH(arena, trees, side->repository->top);
    return find_outside_code(arena, side->run.record.objects, trees);
}

/* The work tree's side is built each time, so it shows what a build of the base would find on the machine today. */
static void describe_outside_code(const Side *head, Text *described)
{
    OutsideCode outside = outside_code_of(head);
    EACH (source, outside.sources)
        describe(described, digest_of(*source));
    text_printf(described, "%" PRIx64 "\n", outside.digest);
}

const char *conditions_of_run(const Side *head, OwnData data, Strings chosen)
{
    const Repository *repository = head->repository;
    Arena *arena = repository->arena;
    Text described = {.arena = arena};
    describe_outside_code(head, &described);
    describe_all(&described, chosen);
    EACH (datum, data) {
        describe(&described, datum->place);
        describe(&described, digest_of(path_join(arena, repository->top, datum->file)));
    }
    for (size_t i = 0; i < FINGERPRINT_ITEMS; i++)
        describe(&described, AT(head->run.record.regions, 0)->fingerprint.items[i]);
    return format(arena, "%016" PRIx64, hash_bytes(described.data, described.length));
}
