#include "cli/outputs.h"

#include <elf.h>
#include <sys/stat.h>

#include "base/files.h"
#include "store/ownership.h"
#include "store/record_json.h"
#include "store/upgrade.h"

/* An argument may be an option with a file as its value. */
static void add_word(Arena *arena, const char *cwd, const char *word, Strings *files)
{
    const char *value = strchr(word, '=');
    const char *const spellings[] = {word, value ? value + 1 : NULL};
    for (size_t i = 0; i < COUNT_OF(spellings) && spellings[i]; i++) {
        PUSH(arena, *files, spellings[i]);
        if (cwd)
            PUSH(arena, *files, path_join(arena, cwd, spellings[i]));
    }
}

static void add_files_of_profile(Arena *arena, const Profile *profile, Strings *files)
{
    EACH (file, profile->files)
        PUSH(arena, *files, *file);
    EACH (word, profile->command)
        add_word(arena, profile->cwd.text, word->text, files);
    if (profile->input.text)
        PUSH(arena, *files, profile->input.text);
    EACH (listed, profile->cases) {
        LocatedTexts own = words_of_case(arena, listed);
        EACH (word, own)
            add_word(arena, folder_of_case(profile, listed).text, word->text, files);
        if (listed->input.text)
            PUSH(arena, *files, listed->input.text);
    }
}

Strings command_files(Arena *arena, const Arguments *arguments, const Profile *profile)
{
    static const OptionId with_files[] = {OPTION_PROFILE, OPTION_BASELINE, OPTION_SAVE_BASELINE};
    Strings files = {0};
    PUSH(arena, files, "/dev/stdin");
    EACH (word, arguments->operands)
        add_word(arena, profile ? profile->cwd.text : NULL, *word, &files);
    for (size_t i = 0; i < COUNT_OF(with_files); i++)
        EACH (value, arguments->values[with_files[i]])
            PUSH(arena, files, *value);
    if (profile)
        add_files_of_profile(arena, profile, &files);
    return files;
}

/* Mode 777 does not count as executable, since some file systems give every file every permission. */
static bool is_program(const char *path, const char *beginning)
{
    struct stat status;
    return starts_with(beginning, ELFMAG) || starts_with(beginning, "#!") ||
           (stat(path, &status) == 0 && status.st_mode & S_IXUSR && (status.st_mode & ACCESSPERMS) != ACCESSPERMS);
}

static bool is_in_run(Arena *arena, const char *path)
{
    Table owned;
    const Record *record;
    Error ignored;
    return equal(path_base(path), RUN_RECORD) ||
           (find_owned(arena, path_folder(arena, path), &owned, &record, &ignored) &&
            table_get(&owned, &(Name){intern(path_base(path))}));
}

static bool is_baseline(const char *path)
{
    Error ignored;
    json_t *stored = json_read(path, 0, &ignored);
    bool has_kind = json_is_baseline(stored);
    json_decref(stored);
    return has_kind;
}

/* What kind of protected file this is, or NULL if it may be replaced. */
static const char *kind_of(Arena *arena, const char *path)
{
    const char *beginning = file_beginning(arena, path);
    if (!*beginning)
        return NULL;
    if (is_program(path, beginning))
        return "a program";
    if (is_in_run(arena, path))
        return "part of a run";
    if (starts_with(beginning, "# callgrind format"))
        return "a callgrind file";
    if (ends_with(path, ".yaml") || ends_with(path, ".yml"))
        return "a profile";
    return is_baseline(path) ? "a baseline" : NULL;
}

bool output_check(const Arguments *arguments, OptionId option, Strings inputs, Error *error)
{
    SCRATCH(arena);
    const char *path = option_text(arguments, option), *saved = option_text(arguments, OPTION_SAVE_BASELINE);
    if (!path)
        return true;
    if (saved &&
        equal(path_normal(&arena, path_absolute(&arena, path)), path_normal(&arena, path_absolute(&arena, saved))))
        return FAIL(error, "--%s and --save-baseline both name %s; give each a file of its own", options[option].name,
                    path);
    const char *real = is_file(path) ? path_real(&arena, path) : NULL, *kind = real ? kind_of(&arena, real) : NULL;
    EACH (input, inputs)
        if (real && !kind && is_same_file(real, *input))
            kind = "an input of this command";
    return !kind ||
           FAIL(error, "--%s would replace %s, which is %s; give it another file", options[option].name, path, kind);
}
