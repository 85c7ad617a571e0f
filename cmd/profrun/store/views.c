#include "store/views.h"

#include "base/files.h"

/* Regions and labels never put a comma in a file's name, so the link's name cannot be a prefix of another. */
const char *view_path(Arena *arena, const char *path)
{
    const char *base = path_base(path);
    return format(arena, "%.*sview.%s,alone", (int)(base - path), path, base);
}

Strings names_needing_views(Arena *arena, Strings names)
{
    Strings sorted = {0}, needy = {0};
    EACH (name, names)
        PUSH(arena, sorted, *name);
    SORT(sorted, compare_strings);
    for (size_t i = 0; i + 1 < sorted.count; i++)
        if (starts_with(sorted.items[i + 1], sorted.items[i]))
            PUSH(arena, needy, sorted.items[i]);
    return needy;
}
