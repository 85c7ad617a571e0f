/* Both sides must read the same data, or a smaller input could hide a rise in cost.
 *
 * Inside the tree, the base gets the work tree's version of any data that the work tree's run has used: the files that
 * it opened, those in a folder that it listed, and those that its command names. A file outside the tree must not
 * change between the two runs. */
#pragma once

#include "run/against/side.h"

/* The absolute paths that the words of each command may name, and the path of each standard input. */
Strings named_paths(Arena *arena, const Profile *profile, const RunOptions *options);
/* A hash of a file's content, or of the names in a folder; "" if the path does not exist. */
Name digest_of(const char *path);
uint64_t digest_of_open_file(int fd);

/* A data file that the work tree's run has used, and that the base's commit lacks or has with other content. Paths are
 * relative to the top. */
typedef struct {
    const char *place; /* where it was read: the file itself, or where the build has copied it to */
    const char *file;
    bool is_tracked;
} OwnDatum;
typedef VECTOR(OwnDatum) OwnData;

/* `data` is sorted by place. */
bool find_own_data(const Side *head, OwnData *data, Error *error);
/* Copies the data into the base's tree. `replaced` gets the files of which the base had another version. */
bool share_data(const Side *base, OwnData data, Strings *replaced, Error *error);

/* Fails if the program looked in vain for a relative path that leaves the side's tree, while the same path from the
 * user's tree leads to a file. */
bool check_relative_inputs(const Side *side, Error *error);
/* The files outside its tree that the side has read, and not made itself, by their real paths. */
Table outer_inputs(const Side *side);
bool check_same_inputs(const Table *of_head, const Table *of_base, Error *error);
/* Copies back to the user's tree the files that the command names and that the work tree's run has written. */
bool return_outputs(const Side *head, Error *error);
