#include "run/against/inputs.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/against/file_kinds.h"
#include "run/against/mapped_profile.h"
#include "run/against/work_files.h"
#include "run/setup.h"

static void add_named(Arena *arena, const char *folder, const char *word, Strings *paths)
{
    const char *value = word ? path_in_word(word) : "";
    if (*value)
        PUSH(arena, *paths, path_normal(arena, path_absolute(arena, folder ? path_join(arena, folder, value) : value)));
}

Strings named_paths(Arena *arena, const Profile *profile, const RunOptions *options)
{
    Strings paths = {0};
    add_named(arena, NULL, profile->input.text, &paths);
    for (size_t i = 0; i < MAX(profile->cases.count, 1); i++) {
        const Case *listed = profile->cases.count ? &profile->cases.items[i] : NULL;
        Strings command = command_of(arena, options, profile, listed);
        EACH (word, command)
            add_named(arena, folder_of_case(profile, listed).text, *word, &paths);
        add_named(arena, NULL, listed ? listed->input.text : NULL, &paths);
    }
    return paths;
}

uint64_t digest_of_open_file(int fd)
{
    char block[1 << 16];
    uint64_t hash = 0;
    ssize_t length;
    for (off_t at = 0; (length = pread(fd, block, sizeof block, at)) > 0; at += length)
        hash = hash * 31 + hash_bytes(block, (size_t)length);
    return hash;
}

/* A checkout gives every file a new time, so only the content shows whether it has changed. */
Name digest_of(const char *path)
{
    SCRATCH(arena);
    const char *names = is_folder(path) ? join(&arena, list_folder(&arena, path), "/") : NULL;
    int fd = is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0 && !names)
        return intern("");
    uint64_t hash = names ? hash_bytes(names, strlen(names)) : digest_of_open_file(fd);
    if (fd >= 0)
        close(fd);
    return intern(format(&arena, "%016" PRIx64, hash));
}

/* Resolves symbolic links, even if the last component of the path does not exist. */
static const char *real_path(Arena *arena, const char *path)
{
    const char *real = path_real(arena, path), *folder = real ? NULL : path_real(arena, path_folder(arena, path));
    return real ? real : folder ? path_join(arena, folder, path_base(path)) : path_normal(arena, path);
}

typedef struct {
    Table opened; /* Names, relative to the top */
    Strings named;
    bool knows_code; /* false if none of the tree's files that ran is known as code; any file may then be a script */
} Use;

static Use use_of(Arena *arena, const Side *head)
{
    Use use = {.opened = TABLE(Name, Name)};
    Strings named = named_paths(arena, head->profile, head->options);
    EACH (object, head->run.record.objects)
        use.knows_code |= path_below(*object, head->tree.top) != NULL;
    EACH_ROW (const Input, input, head->run.record.inputs) {
        const char *file = path_below(real_path(arena, input->path), head->tree.top);
        if (file)
            table_add(arena, &use.opened, &(Name){intern(*file ? file : ".")});
        use.knows_code = use.knows_code || (file && is_file(input->path) && is_code(input->path));
    }
    EACH (path, named) {
        const char *file = path_below(real_path(arena, *path), head->repository->top);
        if (file && *file)
            PUSH(arena, use.named, file);
        use.knows_code = use.knows_code || (file && is_file(*path) && is_code(*path));
    }
    return use;
}

static bool is_used(const Use *use, const char *file)
{
    SCRATCH(arena);
    bool is_named = false;
    EACH (named, use->named)
        is_named |= path_below(file, *named) != NULL;
    return is_named || table_get(&use->opened, &(Name){intern(file)}) ||
           table_get(&use->opened, &(Name){intern(path_folder(&arena, file))});
}

/* A build often copies a test's inputs to its own folder. */
static void add_copies(const Side *head, const Use *use, const char *file, OwnData *data)
{
    SCRATCH(scratch);
    struct stat original, other;
    const char *path = path_join(&scratch, head->repository->top, file);
    if (stat(path, &original) != 0 || original.st_size == 0)
        return;
    EACH_ROW (const Name, opened, use->opened) {
        const char *copied = path_join(&scratch, head->tree.top, *opened);
        if (equal(path_base(*opened), path_base(file)) && !equal(*opened, file) && stat(copied, &other) == 0 &&
            other.st_size == original.st_size && digest_of(copied) == digest_of(path))
            PUSH(head->repository->arena, *data, (OwnDatum){*opened, file, true});
    }
}

static void add_data(const Side *head, const Use *use, const char *file, bool is_tracked, OwnData *data)
{
    SCRATCH(scratch);
    Arena *arena = head->repository->arena;
    const char *path = path_join(&scratch, head->repository->top, file);
    if (ends_with(file, "/")) {
        EACH_ROW (const Name, opened, use->opened)
            if (starts_with(path_join(&scratch, *opened, ""), file) &&
                !is_compiled(path_join(&scratch, head->repository->top, *opened)))
                PUSH(arena, *data, (OwnDatum){*opened, *opened, false});
    } else if ((is_tracked || is_used(use, file)) && !is_folder(path) && !is_code(path)) {
        if (is_used(use, file))
            PUSH(arena, *data, (OwnDatum){file, file, is_tracked});
        if (is_tracked)
            add_copies(head, use, file, data);
    }
}

bool find_own_data(const Side *head, OwnData *data, Error *error)
{
    const Repository *repository = head->repository;
    Use use = use_of(repository->arena, head);
    Strings lists[] = {[FILES_TRACKED] = use.knows_code ? repository->changed : (Strings){0}, [FILES_IGNORED] = {0}};
    *data = (OwnData){0};
    for (FileKind kind = FILES_TRACKED; kind <= FILES_IGNORED; kind++) {
        if (kind != FILES_TRACKED && !repository_list(repository, kind, &lists[kind], error))
            return false;
        EACH (file, lists[kind])
            add_data(head, &use, *file, kind == FILES_TRACKED, data);
    }
    SORT(*data, compare_strings);
    return true;
}

/* The base has the untracked files already. */
bool share_data(const Side *base, OwnData data, Strings *replaced, Error *error)
{
    const Repository *repository = base->repository;
    Arena *arena = repository->arena;
    *replaced = (Strings){0};
    EACH (datum, data) {
        const char *own = path_join(arena, base->tree.top, datum->place);
        if (!datum->is_tracked || is_code(own) ||
            digest_of(own) == digest_of(path_join(arena, repository->top, datum->file)))
            continue;
        strings_add_once(arena, replaced, datum->file);
        if (!copy_work_file(&base->tree, datum->file, datum->place, error))
            return false;
    }
    return true;
}

bool check_relative_inputs(const Side *side, Error *error)
{
    SCRATCH(arena);
    EACH_ROW (const Input, input, side->run.record.inputs) {
        if (input->modified || !path_below(input->path, side->tree.top) || !strstr(input->path, "/../"))
            continue;
        const char *meant = path_real(&arena, path_in_original(&arena, tree_as_copy(&side->tree), input->path));
        if (meant && !path_below(meant, side->repository->top))
            return FAIL(error,
                        "the program looks for %s by a path that leaves the tree, and each side has a tree of its "
                        "own\n  give it the absolute path",
                        meant);
    }
    return true;
}

Table outer_inputs(const Side *side)
{
    Arena *arena = side->repository->arena;
    Table outer = INPUTS;
    EACH_ROW (const Input, input, side->run.record.inputs) {
        SCRATCH(scratch);
        const char *path = real_path(&scratch, input->path);
        if (!path_below(path, side->tree.workspace.path) && input->modified < side->began)
            inputs_add(arena, &outer, (Input){intern(path), input->size, input->modified, NULL});
    }
    return outer;
}

bool check_same_inputs(const Table *of_head, const Table *of_base, Error *error)
{
    EACH_ROW (const Input, first, *of_head) {
        const Input *second = table_get(of_base, &first->path);
        if (second && !is_folder(first->path) &&
            (first->size != second->size || (first->size && first->modified != second->modified)))
            return FAIL(error,
                        "%s changed between the two runs, so they had different inputs\n  if the program writes it, "
                        "keep it in the tree, and not in a large ignored folder: each side then gets a copy",
                        first->path);
    }
    return true;
}

bool return_outputs(const Side *head, Error *error)
{
    SCRATCH(arena);
    Strings named = named_paths(&arena, head->profile, head->options);
    EACH (path, named) {
        const char *file = path_below(real_path(&arena, *path), head->repository->top),
                   *own = file ? path_join(&arena, head->tree.top, file) : NULL;
        if (own && is_file(own) && time_modified(own) >= head->began && !is_same_file(own, *path) &&
            !(make_folders(path_folder(&arena, *path), error) && copy_file(own, *path, error)))
            return false;
    }
    return true;
}
