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
/* Without its `.` and `..` parts, by their spelling alone. */
const char *path_normal(Arena *arena, const char *path);
/* With links followed; NULL if there is no such file. */
const char *path_real(Arena *arena, const char *path);
/* Any text as one harmless file name: no slash, no leading dot, and short enough. */
const char *safe_file_name(Arena *arena, const char *text);
/* What follows the folder and its slash, or "" for the folder itself; NULL for a path that is not in it. */
const char *path_below(const char *path, const char *folder);
/* Whether a path stays below the folder that it is relative to. */
bool path_stays_inside(const char *path);

/* A folder that stands in for another. A zeroed one stands for none. */
typedef struct {
    const char *path, *original;
} TreeCopy;
/* A path in the copy as the original has it; any other as it is. */
const char *path_in_original(Arena *arena, TreeCopy copied, const char *path);

bool is_file(const char *path);
bool is_folder(const char *path);
/* In nanoseconds since 1970; 0 if there is no such file. */
int64_t time_modified(const char *path);
/* By whatever links. False if either does not exist. */
bool is_same_file(const char *a, const char *b);
/* Whether anything has this name, be it a dangling link. */
bool path_taken(const char *path);
bool make_folders(const char *path, Error *error);
/* Sorted names, without `.` and `..`; none if it cannot be read. */
Strings list_folder(Arena *arena, const char *path);
/* Follows no link. A folder that is read-only goes too. */
void remove_tree(const char *path);
/* Refuses a file of more than `limit` bytes. */
bool read_file(Arena *arena, const char *path, size_t limit, Text *content, Error *error);
/* Its first few bytes; none if it is no regular file. */
const char *file_beginning(Arena *arena, const char *path);
/* Adds one file to the end of another, which need not exist. */
bool append_file(const char *from, const char *to, Error *error);
bool copy_file(const char *from, const char *to, Error *error);

/* A file that appears whole or not at all: it is written under another name, then renamed. A link to it stays a link,
 * and it keeps the permissions of the file that it replaces. */
typedef struct {
    FILE *stream;
    const char *path;
    char *draft;
} NewFile;

bool new_file_open(Arena *arena, NewFile *file, const char *path, Error *error);
bool new_file_commit(NewFile *file, Error *error);
/* For reading a file and then replacing it: waits until no other process does so in that file's folder. Closing the
 * descriptor ends the lock. It is -1 if the folder cannot be opened. */
int lock_for_update(const char *path);

/* A file or folder of profrun's own: `built` from the executable's folder in the build tree, or
 * `installed` from the prefix. NULL if neither exists. */
const char *own_file(Arena *arena, const char *built, const char *installed);
