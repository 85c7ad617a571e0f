#include "symbols/loaded.h"

#include "symbols/code.h"

typedef struct {
    Name symbol, path;
} LoopKey;

typedef struct {
    LoopKey key;
    bool is_known, loops;
} Loop;

typedef struct {
    Name path;
    FrameIndex *index;
} KnownFrames;

LoadedObjects loaded_open(const Program *program)
{
    return (LoadedObjects){.program = program, .frames = TABLE(Name, KnownFrames), .loops = TABLE(LoopKey, Loop)};
}

void loaded_close(LoadedObjects *loaded)
{
    EACH_ROW (const KnownFrames, known, loaded->frames)
        if (known->index)
            frame_index_close(known->index);
    EACH (object, loaded->opened)
        object_close(*object);
    arena_release(&loaded->arena);
}

const Object *loaded_object(LoadedObjects *loaded, const char *path)
{
    EACH (object, loaded->program->objects)
        if (equal((*object)->path, path))
            return *object;
    EACH (object, loaded->opened)
        if (equal((*object)->path, path))
            return *object;
    Error ignored;
    Object *object = is_elf_file(path) ? object_open(&loaded->arena, path, &ignored) : NULL;
    if (object)
        PUSH(&loaded->arena, loaded->opened, object);
    return object;
}

/* Static functions in several files may share the name. Then all of them must loop. */
static bool all_loop(const Object *object, const char *name)
{
    bool any = false;
    EACH (symbol, object->functions)
        if (equal(symbol->name, name) && !(any = code_loops_to_entry(object, symbol)))
            return false;
    return any;
}

bool loaded_function_loops(LoadedObjects *loaded, Name symbol, Name path)
{
    Loop *loop = table_put(&loaded->arena, &loaded->loops, &(LoopKey){symbol, path});
    if (!loop->is_known) {
        const Object *object = path ? loaded_object(loaded, path) : NULL;
        *loop = (Loop){loop->key, true, object && all_loop(object, symbol)};
    }
    return loop->loops;
}

FrameIndex *loaded_frames(LoadedObjects *loaded, Name path)
{
    const KnownFrames *known = table_get(&loaded->frames, &path);
    if (known)
        return known->index;
    const Object *object = path && !is_system_path(path) ? loaded_object(loaded, path) : NULL;
    FrameIndex *index = object ? frame_index_open(&loaded->arena, object) : NULL;
    ((KnownFrames *)table_put(&loaded->arena, &loaded->frames, &path))->index = index;
    return index;
}
