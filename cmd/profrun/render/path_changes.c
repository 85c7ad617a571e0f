#include "render/path_changes.h"

typedef struct {
    Name name, file;
} Identity;

typedef struct {
    Identity identity;
    uint64_t parent; /* its row, plus 1 */
} PathKey;

typedef struct {
    PathKey key;
    Change total;
} Path;

/* A file is NULL where it is not known. */
static Identity *identities_of(Arena *arena, Paths paths)
{
    typedef struct {
        Name name, file, object;
    } Raw;
    typedef struct {
        Raw raw;
        Identity identity;
    } Known;
    SCRATCH(scratch);
    Table known = TABLE(Raw, Known);
    Identity *identities = NEW(arena, Identity, paths.stacks->frames.count);
    EACH (frame, paths.stacks->frames) {
        const FunctionKey *key = frame->function == NO_ROW ? NULL : &costs_function(paths.costs, frame->function)->key;
        Raw raw = {frame->name, frame->file ? frame->file : key ? key->file : NULL, key ? key->object : "???"};
        Known *row = table_put(&scratch, &known, &raw);
        if (!row->identity.name)
            row->identity = (Identity){outline_name(raw.name, raw.object), raw.file ? outline_file(raw.file) : NULL};
        identities[frame - paths.stacks->frames.items] = row->identity;
    }
    return identities;
}

static void apply_renames(const RegionChange *change, Identity *old, size_t count)
{
    typedef struct {
        Identity old;
        Name name;
    } Rename;
    SCRATCH(scratch);
    Table renames = TABLE(Identity, Rename);
    EACH (function, change->functions)
        if (function->old_name)
            ((Rename *)table_put(&scratch, &renames, &(Identity){function->old_name, function->file}))->name =
                function->name;
    for (size_t i = 0; i < count; i++) {
        const Rename *rename = table_get(&renames, &old[i]);
        old[i].name = rename ? rename->name : old[i].name;
    }
}

/* Adds the names that have several files to a table of Names. */
static void find_namesakes(Arena *arena, const Identity *identities, size_t count, Table *namesakes)
{
    Table seen = TABLE(Name, Identity);
    for (size_t i = 0; i < count; i++) {
        Identity *first = table_put(arena, &seen, &identities[i].name);
        first->file = first->file ? first->file : identities[i].file;
        if (identities[i].file && identities[i].file != first->file)
            table_add(arena, namesakes, &identities[i].name);
    }
}

/* Returns the row of each frame's path. */
static uint32_t *add_paths(Arena *arena, Table *paths, const Stacks *stacks, const Identity *identities,
                           const Table *namesakes)
{
    uint32_t *rows = NEW(arena, uint32_t, stacks->frames.count);
    for (size_t i = 0; i < stacks->frames.count; i++) {
        PathKey key = {identities[i], i ? 1 + (uint64_t)rows[stacks->frames.items[i].parent] : 0};
        key.identity.file = table_get(namesakes, &key.identity.name) ? key.identity.file : NULL;
        rows[i] = table_add(arena, paths, &key);
    }
    return rows;
}

Change *changes_by_path(Arena *arena, Paths old, Paths new, const RegionChange *change)
{
    SCRATCH(scratch);
    size_t old_count = old.stacks->frames.count, new_count = new.stacks->frames.count;
    Identity *old_identities = identities_of(&scratch, old), *new_identities = identities_of(&scratch, new);
    Table namesakes = TABLE(Name, Name), paths = TABLE(PathKey, Path);
    apply_renames(change, old_identities, old_count);
    find_namesakes(&scratch, old_identities, old_count, &namesakes);
    find_namesakes(&scratch, new_identities, new_count, &namesakes);
    const uint32_t *old_rows = add_paths(&scratch, &paths, old.stacks, old_identities, &namesakes),
                   *new_rows = add_paths(&scratch, &paths, new.stacks, new_identities, &namesakes);
    for (size_t i = 0; i < old_count; i++)
        counts_add(&((Path *)table_row(&paths, old_rows[i]))->total.old, &old.stacks->frames.items[i].total, 1);
    for (size_t i = 0; i < new_count; i++)
        counts_add(&((Path *)table_row(&paths, new_rows[i]))->total.new, &new.stacks->frames.items[i].total, 1);
    Change *changes = NEW(arena, Change, new_count);
    for (size_t i = 0; i < new_count; i++)
        changes[i] = ((const Path *)table_row(&paths, new_rows[i]))->total;
    return changes;
}

Change *changes_by_function(Arena *arena, Paths new, const RegionChange *change)
{
    typedef struct {
        Identity identity;
        size_t frame, frame_count;
    } Shown;
    SCRATCH(scratch);
    Table shown = TABLE(Identity, Shown);
    const Identity *identities = identities_of(&scratch, new);
    for (uint32_t index = 0; (index = stacks_next(new.stacks, index, true));) {
        Shown *row = table_put(&scratch, &shown, &identities[index]);
        row->frame = index;
        row->frame_count++;
    }
    Change *changes = NEW(arena, Change, new.stacks->frames.count);
    changes[0] = change->total;
    EACH (function, change->functions) {
        const Shown *row = table_get(&shown, &(Identity){function->name, function->file});
        if (row && row->frame_count == 1)
            changes[row->frame] = function->self;
    }
    return changes;
}
