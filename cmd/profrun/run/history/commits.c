#include "run/history/commits.h"

#include "base/files.h"

/* `entry` is as in ":100644 100644 1a2b3c4 5d6e7f8 M". */
static FileChange change_of(const char *entry, const char *path)
{
    bool is_plain = !equal(path_base(path), ".gitattributes") && !equal(path, ".gitmodules");
    if (is_plain && starts_with(entry, ":000000 100"))
        return (FileChange){intern(path), FILE_ADDED};
    is_plain &= starts_with(entry, ":100644 100644") || starts_with(entry, ":100755 100755");
    return (FileChange){intern(path), is_plain ? FILE_EDITED : FILE_RESHAPED};
}

/* `heading` has four lines: the commit's ID, its parents, its time and its subject. */
static void add_commit(Arena *arena, const char *heading, Commits *commits)
{
    Strings fields = split(arena, heading, '\n');
    if (fields.count < 4)
        return;
    Commit commit = {.id = fields.items[0],
                     .parent = copy_bytes(arena, fields.items[1], strcspn(fields.items[1], " ")),
                     .subject = fields.items[3],
                     .time = strtoll(fields.items[2], NULL, 10)};
    PUSH(arena, commit.changes, (FileChange){intern(GIT_HEAD), FILE_EDITED});
    PUSH(arena, *commits, commit);
}

bool commits_list(const Repository *repository, const char *range, Commits *commits, Error *error)
{
    Strings entries;
    *commits = (Commits){0};
    if (!git_entries(repository,
                     GIT(GIT_LOG, "--raw", "-z", "--no-renames", "--ignore-submodules=none", "--encoding=UTF-8",
                         "--format=%H%n%P%n%ct%n%s", "--end-of-options", range, "--"),
                     &entries, error))
        return false;
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i] + (*entries.items[i] == '\n');
        if (*entry == ':' && commits->count && i + 1 < entries.count)
            PUSH(repository->arena, commits->items[commits->count - 1].changes, change_of(entry, entries.items[++i]));
        else
            add_commit(repository->arena, entry, commits);
    }
    return true;
}

static bool check_ends(const Repository *repository, const char *range, Error *error)
{
    Arena *arena = repository->arena;
    if (strstr(range, "..."))
        return FAIL(error, "'%s' has three dots, which selects the commits of both branches; write it with two dots",
                    range);
    Strings ends = split(arena, replaced(arena, range, "..", "\n"), '\n');
    EACH (end, ends)
        if (**end && !ends_with(*end, "^!") && !repository_check_ref(repository, *end, error))
            return false;
    return true;
}

bool commits_of_range(const Repository *repository, const char *range, Commits *commits, bool *has_base, Error *error)
{
    Arena *arena = repository->arena;
    Commits listed;
    if (!check_ends(repository, range, error) || !commits_list(repository, range, &listed, error))
        return false;
    if (!listed.count)
        return FAIL(error, "there is no commit in %s; the older end comes first, as in v1.0..main", range);
    *commits = (Commits){0};
    *has_base = *listed.items[0].parent != '\0';
    if (!*has_base && repository_is_shallow(repository))
        return FAIL(error, "this is a shallow clone, and it lacks the first commits of %s\n  " FETCH_HISTORY, range);
    if (*has_base && !commits_list(repository, format(arena, "%s^!", listed.items[0].parent), commits, error))
        return false;
    EACH (commit, listed)
        PUSH(arena, *commits, *commit);
    return true;
}
