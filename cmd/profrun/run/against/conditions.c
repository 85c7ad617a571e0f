#include "run/against/conditions.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/version.h"
#include "run/setup.h"

static void describe(Conditions *conditions, const char *text)
{
    text_add_bytes(&conditions->described, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void describe_all(Conditions *conditions, Strings texts)
{
    EACH (text, texts)
        describe(conditions, *text);
    describe(conditions, "\n");
}

/* A checkout gives every file a new time, so only the content tells. */
static void describe_content(Conditions *conditions, int fd)
{
    char block[1 << 16];
    uint64_t hash = 0;
    ssize_t length;
    for (off_t at = 0; (length = pread(fd, block, sizeof block, at)) > 0; at += length)
        hash = hash * 31 + hash_bytes(block, (size_t)length);
    text_printf(&conditions->described, "%" PRIx64 "\n", hash);
}

/* Code is never lent, or the base would run the work tree's. */
static void add_input(const Repository *repository, const char *folder, const char *word, Conditions *conditions)
{
    Arena *arena = repository->arena;
    const char *value = *word == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
    const char *path = path_normal(arena, path_absolute(arena, folder ? path_join(arena, folder, value) : value));
    char magic[SELFMAG] = "";
    int fd = is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0 && pread(fd, magic, SELFMAG, 0) >= 0 && memcmp(magic, ELFMAG, SELFMAG) != 0) {
        describe_content(conditions, fd);
        if (path_below(path, repository->top))
            PUSH(arena, conditions->inputs, path);
    }
    if (fd >= 0)
        close(fd);
}

static void add_inputs(const Repository *repository, const Setup *setup, Conditions *conditions)
{
    const Profile *profile = &setup->profile;
    for (size_t i = 1; i < setup->job.command.count; i++)
        add_input(repository, profile->cwd.text, setup->job.command.items[i], conditions);
    if (profile->input.text)
        add_input(repository, NULL, profile->input.text, conditions);
    else
        describe_content(conditions, STDIN_FILENO);
    EACH (listed, profile->cases) {
        EACH (word, listed->args)
            add_input(repository, profile->cwd.text, word->text, conditions);
        if (listed->input.text)
            add_input(repository, NULL, listed->input.text, conditions);
    }
}

/* Under `reproducible`, the program has few variables, but its build has all. */
static void describe_build(Arena *arena, const Profile *profile, Conditions *conditions)
{
    Strings patterns = split(arena,
                             "CC=* CXX=* FC=* DC=* LD=* AR=* *FLAGS=* CPATH=* *_INCLUDE_PATH=* LIBRARY_PATH=* CMAKE_* "
                             "PKG_CONFIG* RUST* CARGO_BUILD_* CARGO_PROFILE_*",
                             ' ');
    for (char **variable = environ; *variable; variable++)
        EACH (pattern, patterns)
            if (glob_match(*pattern, *variable) && !starts_with(*variable, "MAKEFLAGS="))
                describe(conditions, *variable);
    EACH (word, profile->build)
        describe(conditions, word->text);
}

/* What the command line can change of a profile. */
static void describe_profile(const Profile *profile, Conditions *conditions)
{
    text_printf(&conditions->described, "%" PRIx64 " %d %d\n", profile->digest, profile->one_process, profile->start);
    describe(conditions, profile->harness.text);
    EACH (region, profile->regions)
        describe(conditions, region->name.text);
}

/* libc buffers by the kind of a stream. */
static void describe_streams(Conditions *conditions)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat status;
        text_printf(&conditions->described, "%o %d\n", fstat(fd, &status) == 0 ? status.st_mode & S_IFMT : 0,
                    isatty(fd));
    }
}

static bool describe_program(const Repository *repository, const Program *program, Conditions *conditions, Error *error)
{
    Arena *arena = repository->arena;
    const char *path = path_real(arena, program->path);
    if (path && !path_below(path, repository->top) && !starts_with(path, "/usr/bin/") &&
        !starts_with(path, "/usr/sbin/") && !is_system_path(path))
        return FAIL(error,
                    "%s is outside the work tree %s, so both sides would run the same program\n  build it in "
                    "the tree; or if it only runs the tree's code, start it from a script there",
                    path, repository->top);
    EACH (object, program->objects)
        if (!path_below((*object)->path, repository->top))
            describe(conditions, object_build_id(arena, *object));
    describe_all(conditions, program->environment);
    return true;
}

bool conditions_open(const Repository *repository, const Profile *profile, const RunOptions *options,
                     Conditions *conditions, Error *error)
{
    Arena *arena = repository->arena;
    *conditions = (Conditions){.described.arena = arena};
    Setup setup;
    bool ok = setup_open(arena, profile, NULL, options, &setup, error) &&
              describe_program(repository, &setup.program, conditions, error);
    if (ok) {
        describe_all(conditions, setup.job.command);
        add_inputs(repository, &setup, conditions);
    }
    setup_close(&setup);
    describe(conditions, PROFRUN_VERSION);
    describe(conditions, path_real(arena, "."));
    describe_all(conditions, options->cases);
    describe_profile(profile, conditions);
    describe_build(arena, profile, conditions);
    describe_streams(conditions);
    return ok;
}

uint64_t conditions_key(Conditions *conditions, const Record *head, Strings chosen)
{
    text_printf(&conditions->described, "%" PRId64 "/%" PRId64 "\n", head->shard.index, head->shard.size);
    describe_all(conditions, chosen);
    for (size_t i = 0; i < FINGERPRINT_PARTS; i++)
        describe(conditions, AT(head->regions, 0)->fingerprint.parts[i]);
    return hash_bytes(conditions->described.data, conditions->described.length);
}
