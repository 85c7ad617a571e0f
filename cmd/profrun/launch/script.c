#include "launch/script.h"

#include "base/files.h"
#include "base/process.h"
#include "launch/environment.h"

/* Linux reads this much of a script, and lets this many scripts interpret one another. */
enum { HEAD_SIZE = 256, MAX_SCRIPTS = 5 };

static const char blanks[] = " \t";

/* The interpreter, and all the rest of the line as one argument, if there is any. Empty if the file is no script. */
static Strings read_first_line(Arena *arena, const char *path)
{
    char head[HEAD_SIZE] = {0};
    Strings words = {0};
    FILE *file = fopen(path, "re");
    if (!file)
        return words;
    size_t size = fread(head, 1, sizeof head - 1, file);
    fclose(file);
    if (size == 0 || !starts_with(head, "#!"))
        return words;
    size_t end = strcspn(head, "\n");
    while (strchr(blanks, head[end - 1]))
        end--;
    head[end] = '\0';
    const char *interpreter = head + 2 + strspn(head + 2, blanks), *rest = interpreter + strcspn(interpreter, blanks);
    PUSH(arena, words, copy_bytes(arena, interpreter, (size_t)(rest - interpreter)));
    if (*rest)
        PUSH(arena, words, copy(arena, rest + strspn(rest, blanks)));
    return words;
}

/* The path that execvp would give to the kernel, which may be relative to `cwd`. */
static const char *path_to_execute(Arena *arena, const char *name, const char *search, const char *cwd)
{
    Error ignored;
    Strings folders = search && !strchr(name, '/') ? split(arena, format(arena, "%s:", search), ':') : (Strings){0};
    EACH (folder, folders)
        if (find_command(arena, name, *folder, cwd, &ignored))
            return **folder ? path_join(arena, *folder, name) : name;
    return name;
}

Strings with_interpreter(Arena *arena, Strings command, Strings environment, const char *cwd)
{
    Error ignored;
    Strings result = command;
    const char *path = path_to_execute(arena, command.items[0], environment_get(environment, "PATH"), cwd);
    for (int scripts = 0; scripts <= MAX_SCRIPTS; scripts++) {
        Strings words = read_first_line(arena, cwd ? path_join(arena, cwd, path) : path);
        if (words.count == 0)
            return result;
        /* A name with no slash would be looked for on PATH, which the kernel does not do. */
        if (!strchr(words.items[0], '/') || !find_command(arena, words.items[0], NULL, cwd, &ignored))
            break;
        PUSH(arena, words, path);
        for (size_t i = 1; i < result.count; i++)
            PUSH(arena, words, result.items[i]);
        result = words;
        path = result.items[0];
    }
    return command;
}
