#include "launch/procfs.h"

#include <unistd.h>

#include "base/files.h"
#include "base/table.h"

enum { LARGEST_FILE = 64 << 20 };

Text procfs_read(Arena *arena, pid_t pid, const char *file)
{
    Text content;
    Error ignored;
    read_file(arena, format(arena, "/proc/%d/%s", pid, file), LARGEST_FILE, &content, &ignored);
    text_string(&content);
    return content;
}

bool procfs_mentions(pid_t pid, const char *file, const char *text)
{
    SCRATCH(arena);
    Text content = procfs_read(&arena, pid, file);
    return memmem(content.data, content.length, text, strlen(text)) != NULL;
}

Processes procfs_all(Arena *arena)
{
    SCRATCH(scratch);
    Processes processes = {0};
    Strings names = list_folder(&scratch, "/proc");
    EACH (name, names) {
        int64_t pid;
        /* "PID (NAME) STATE PARENT GROUP ...", and NAME may hold anything. */
        char *rest = parse_integer(*name, &pid) ? strrchr(procfs_read(&scratch, (pid_t)pid, "stat").data, ')') : NULL;
        if (!rest || strlen(rest) < 4 || rest[2] == 'Z')
            continue;
        pid_t parent = (pid_t)strtol(rest + 3, &rest, 10);
        PUSH(arena, processes, (ProcessInfo){(pid_t)pid, parent, (pid_t)strtol(rest, NULL, 10)});
    }
    return processes;
}

Processes procfs_descendants(Arena *arena)
{
    Processes all = procfs_all(arena), found = {0};
    Table family = TABLE(int64_t, int64_t);
    table_add(arena, &family, &(int64_t){getpid()});
    for (size_t known = SIZE_MAX; known != found.count;) {
        known = found.count;
        EACH (process, all)
            if (table_get(&family, &(int64_t){process->parent}) && !table_get(&family, &(int64_t){process->pid})) {
                table_add(arena, &family, &(int64_t){process->pid});
                PUSH(arena, found, *process);
            }
    }
    return found;
}

Mappings procfs_mappings(Arena *arena, pid_t pid)
{
    Mappings mappings = {0};
    Strings lines = split(arena, procfs_read(arena, pid, "maps").data, '\n');
    EACH (line, lines) {
        char *next;
        Mapping mapping = {.start = strtoull(*line, &next, 16), .path = strchr(*line, '/')};
        if (!mapping.path)
            continue;
        mapping.end = strtoull(next + 1, &next, 16);
        mapping.offset = strtoull(next + strlen(" r-xp"), NULL, 16);
        mapping.path = replaced(arena, mapping.path, "\\012", "\n");
        PUSH(arena, mappings, mapping);
    }
    return mappings;
}
