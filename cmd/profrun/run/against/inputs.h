/* Both sides must read the same data, or a smaller input could hide a rise.
 *
 * In the tree, the base gets the work tree's version of any data that the work tree's run has used: what it opened,
 * what is in a folder that it listed, and what its command names. Outside, both must find each file as the other did.
 */
#pragma once

#include "run/against/side.h"

/* Absolute: each that a word of the command may mean, and each standard input. */
Strings named_paths(Arena *arena, const Profile *profile, const RunOptions *options);
/* "" for a file that does not exist. That of a folder is of its names. */
Name digest_of(const char *path);
uint64_t digest_of_open_file(int fd);

/* Data that the work tree's run has used, and that the base's commit does not have just so. Paths are relative to the
 * top. */
typedef struct {
    const char *place; /* where it was read: the file itself, or where the build has copied it to */
    const char *file;
    bool is_tracked;
} OwnDatum;
typedef VECTOR(OwnDatum) OwnData;

/* They are sorted. */
bool find_own_data(const Side *head, OwnData *data, Error *error);
/* `replaced` gets those of which the base had another version. */
bool share_data(const Side *base, OwnData data, Strings *replaced, Error *error);

/* Refuses a relative path that led out of the side's tree to nothing, where from the user's it leads to a file. */
bool check_relative_inputs(const Side *side, Error *error);
/* The files outside its tree that the side has read, and not made itself, by their real paths. */
Table outer_inputs(const Side *side);
bool check_same_inputs(const Table *of_head, const Table *of_base, Error *error);
/* The files that the command names, and that the work tree's run has written, go to the user's tree. */
bool return_outputs(const Side *head, Error *error);
