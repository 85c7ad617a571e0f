/* Paths and files. Paths are bytes, and are never expanded. A file that profrun writes goes through
 * NewFile, so it is never seen half written. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

/* `path` if it is absolute, or else `folder`/`path`. */
const char *path_join(Arena *arena, const char *folder, const char *path);
const char *path_base(const char *path);
const char *path_folder(Arena *arena, const char *path);
const char *path_absolute(Arena *arena, const char *path);
/* Removes the `.` and `..` components, without looking at the file system. */
const char *path_normal(Arena *arena, const char *path);
/* With links followed; NULL if there is no such file. */
const char *path_real(Arena *arena, const char *path);
/* Any text as one harmless file name: no slash, no leading dot, and short enough. */
const char *safe_file_name(Arena *arena, const char *text);
/* The path relative to `folder`: "" for the folder itself, and NULL for a path outside it. */
const char *path_below(const char *path, const char *folder);
/* Whether a path stays below the folder that it is relative to. */
bool path_stays_inside(const char *path);

/* A copy, at `path`, of the folder `original`. A zeroed TreeCopy means that there is no copy. */
typedef struct {
    const char *path, *original;
} TreeCopy;
/* Maps a path inside the copy to the same file in the original. Any other path is returned unchanged. */
const char *path_in_original(Arena *arena, TreeCopy copied, const char *path);

bool is_file(const char *path);
bool is_folder(const char *path);
/* In nanoseconds since 1970; 0 if there is no such file. */
int64_t time_modified(const char *path);
/* Compares inodes, so links to one file are the same. False if either path does not exist. */
bool is_same_file(const char *a, const char *b);
/* Whether anything has this name, even a dangling link. */
bool path_taken(const char *path);
bool make_folders(const char *path, Error *error);
/* Sorted names, without `.` and `..`; none if it cannot be read. */
Strings list_folder(Arena *arena, const char *path);
/* Does not follow links. Read-only folders are removed too. */
void remove_tree(const char *path);
/* Refuses a file of more than `limit` bytes. */
bool read_file(Arena *arena, const char *path, size_t limit, Text *content, Error *error);
/* The first 64 bytes of a file, or "" if it is not a regular file. */
const char *file_beginning(Arena *arena, const char *path);
/* Appends `from` to `to`, which need not exist. */
bool append_file(const char *from, const char *to, Error *error);
bool copy_file(const char *from, const char *to, Error *error);

/* A file that is replaced atomically: it is written under a temporary name, then renamed. If the path is a symbolic
 * link, the link's target is replaced. The new file keeps the old one's permissions. */
typedef struct {
    FILE *stream;
    const char *path;
    char *draft;
} NewFile;

bool new_file_open(Arena *arena, NewFile *file, const char *path, Error *error);
bool new_file_commit(NewFile *file, Error *error);
/* Locks the file's folder, so that only one process at a time reads and then replaces the file. Returns a descriptor,
 * which the caller closes to unlock; or -1 if the folder cannot be opened. */
int lock_for_update(const char *path);

/* Finds a file or folder that comes with profrun. `installed` is relative to the installation prefix, and is tried
 * first. `built` is relative to the executable's folder in the build tree. NULL if neither exists. */
const char *own_file(Arena *arena, const char *built, const char *installed);
