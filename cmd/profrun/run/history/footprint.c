#include "run/history/footprint.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/against/inputs.h"
#include "symbols/elf_file.h"

void footprint_take_build(const Side *side, Footprint *footprint)
{
    for (size_t i = 0; side->sightings && i < side->watched.count; i++)
        if (side->sightings[i] == SEEN_UNOPENED)
            table_add(side->repository->arena, &footprint->unbuilt, &(Name){intern(side->watched.items[i])});
}

static uint64_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

static void add_folder(TreeSurvey *survey, const char *folder)
{
    Arena *arena = survey->side->repository->arena;
    const char *top = survey->side->tree.top;
    Strings names = list_folder(arena, path_join(arena, top, folder));
    PUSH(arena, survey->folders, folder);
    EACH (name, names) {
        const char *path = equal(folder, ".") ? *name : path_join(arena, folder, *name),
                   *whole = path_join(arena, top, path);
        struct stat status;
        char target[PATH_MAX] = "";
        if (equal(*name, ".git") || lstat(whole, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            add_folder(survey, path);
        else
            survey->names += hash_text(path);
        if (S_ISREG(status.st_mode))
            PUSH(arena, survey->files, path);
        if (S_ISLNK(status.st_mode) && readlink(whole, target, sizeof target - 1) > 0)
            survey->names += hash_text(format(arena, "%s/%s", path, replaced(arena, target, top, "")));
    }
}

TreeSurvey survey_tree(const Side *side)
{
    TreeSurvey survey = {.side = side};
    PUSH(side->repository->arena, survey.files, GIT_HEAD);
    add_folder(&survey, ".");
    return survey;
}

void survey_begin_run(TreeSurvey *survey)
{
    const PrivateTree *tree = &survey->side->tree;
    survey->of_files = watch_files(tree->repository->arena, tree_paths(tree, survey->files));
    survey->of_folders = watch_folders(tree->repository->arena, tree_paths(tree, survey->folders));
}

/* Hashes the bytes without the tree's path, which differs from tree to tree. */
static uint64_t hash_without(const char *bytes, size_t length, const char *top)
{
    uint64_t hash = 0;
    for (const char *found; (found = memmem(bytes, length, top, strlen(top)));) {
        hash = hash * 31 + hash_bytes(bytes, (size_t)(found - bytes));
        length -= (size_t)(found - bytes) + strlen(top);
        bytes = found + strlen(top);
    }
    return hash * 31 + hash_bytes(bytes, length);
}

/* Debug information and the build ID depend on the tree's path too, so they are not hashed. An edit to a source that
 * ran is still noticed, since those sources are among the used files. */
static uint64_t hash_object(Elf *elf, const char *top)
{
    uint64_t hash = 0;
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || header.sh_type == SHT_NOTE || (!(header.sh_flags & SHF_ALLOC) && strstr(name, "debug")))
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        hash = hash * 31 + header.sh_size + (data && data->d_buf ? hash_without(data->d_buf, data->d_size, top) : 0);
    }
    return hash;
}

static Name digest_in_tree(const char *top, const char *file)
{
    enum { MAX_TEXT_SIZE = 16 << 20 };
    SCRATCH(arena);
    const char *path = path_join(&arena, top, file);
    Text content;
    Error ignored;
    Elf *elf = is_file(path) ? open_elf(path) : NULL;
    if (!elf && (!is_file(path) || !read_file(&arena, path, MAX_TEXT_SIZE, &content, &ignored)))
        return digest_of(path);
    uint64_t hash = elf ? hash_object(elf, top) : hash_without(text_string(&content), content.length, top);
    elf_end(elf);
    return intern(format(&arena, "%016" PRIx64, hash));
}

static void add_used(Arena *arena, Footprint *footprint, const char *path, Name digest)
{
    UsedFile *file = table_put(arena, &footprint->used, &(Name){intern(path)});
    file->digest = file->digest ? file->digest : digest;
}

/* inotify cannot report the files that the program looked for and did not find. Those come from the engine. */
void survey_end_run(TreeSurvey *survey, Footprint *footprint)
{
    const Side *side = survey->side;
    Arena *arena = side->repository->arena;
    const char *top = side->tree.top;
    const Sighting *of_files = watch_end(arena, &survey->of_files), *of_folders = watch_end(arena, &survey->of_folders);
    for (size_t i = 0; i < survey->files.count; i++)
        if (of_files[i] != SEEN_UNOPENED)
            add_used(arena, footprint, survey->files.items[i], digest_in_tree(top, survey->files.items[i]));
    for (size_t i = 0; i < survey->folders.count; i++)
        if (of_folders[i] != SEEN_UNOPENED)
            table_add(arena, &footprint->listed, &(Name){intern(survey->folders.items[i])});
    EACH_ROW (const Input, input, side->run.record.inputs) {
        const char *file = input->modified ? NULL : path_below(path_normal(arena, input->path), top);
        if (file)
            add_used(arena, footprint, file, intern(""));
    }
    footprint->names = side->run.record.inputs.count ? survey->names : 0;
}

bool footprint_is_untouched(const Footprint *footprint, const Commit *commit)
{
    EACH (change, commit->changes)
        if (change->kind != FILE_EDITED || !table_get(&footprint->unbuilt, &change->path) ||
            table_get(&footprint->used, &change->path))
            return false;
    return true;
}

/* Whether the run listed any folder above the path. A file in a new folder changes the listing of a folder further
 * up. */
static bool would_be_listed(const Footprint *footprint, const char *path)
{
    SCRATCH(arena);
    do
        path = path_folder(&arena, path);
    while (!equal(path, ".") && !table_get(&footprint->listed, &(Name){intern(path)}));
    return table_get(&footprint->listed, &(Name){intern(path)}) != NULL;
}

bool footprint_fits_tree(const Footprint *footprint, Commits since, const TreeSurvey *survey)
{
    uint64_t names = footprint->names;
    EACH (commit, since)
        EACH (change, commit->changes) {
            if (change->kind == FILE_RESHAPED ||
                (change->kind == FILE_ADDED && would_be_listed(footprint, change->path)))
                return false;
            names += change->kind == FILE_ADDED ? hash_text(change->path) : 0;
        }
    if (!footprint->names || names != survey->names)
        return false;
    EACH_ROW (const UsedFile, file, footprint->used)
        if (digest_in_tree(survey->side->tree.top, file->path) != file->digest)
            return false;
    return true;
}
