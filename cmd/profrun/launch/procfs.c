#include "launch/procfs.h"

#include <unistd.h>

#include "base/files.h"
#include "base/table.h"

enum { MAX_FILE_SIZE = 64 << 20 };

Text procfs_read(Arena *arena, pid_t pid, const char *file)
{
    Text content;
    Error ignored;
    read_file(arena, format(arena, "/proc/%d/%s", pid, file), MAX_FILE_SIZE, &content, &ignored);
    text_string(&content);
    return content;
}

bool procfs_mentions(pid_t pid, const char *file, const char *text)
{
    SCRATCH(arena);
    Text content = procfs_read(&arena, pid, file);
    return memmem(content.data, content.length, text, strlen(text)) != NULL;
}

static void add_processes(Arena *arena, Strings names, Processes *processes)
{
    SCRATCH(scratch);
    EACH (name, names) {
        int64_t pid;
        /* "PID (NAME) STATE PARENT GROUP ...", and NAME may hold anything. */
        char *rest = parse_integer(*name, &pid) ? strrchr(procfs_read(&scratch, (pid_t)pid, "stat").data, ')') : NULL;
        if (!rest || strlen(rest) < 4 || rest[2] == 'Z')
            continue;
        pid_t parent = (pid_t)strtol(rest + 3, &rest, 10);
        PUSH(arena, *processes, (ProcessInfo){(pid_t)pid, parent, (pid_t)strtol(rest, NULL, 10)});
    }
}

pid_t procfs_parent(pid_t pid)
{
    SCRATCH(arena);
    Processes found = {0};
    add_processes(&arena, (Strings){&(const char *){format(&arena, "%d", pid)}, 1, 1}, &found);
    return found.count ? found.items[0].parent : 0;
}

bool procfs_has_thread(pid_t pid, pid_t thread)
{
    SCRATCH(arena);
    return access(format(&arena, "/proc/%d/task/%d", pid, thread), F_OK) == 0;
}

Processes procfs_all(Arena *arena)
{
    Processes processes = {0};
    add_processes(arena, list_folder(arena, "/proc"), &processes);
    return processes;
}

static void add_children(Arena *arena, pid_t parent, Processes *processes)
{
    Strings threads = list_folder(arena, format(arena, "/proc/%d/task", parent));
    EACH (thread, threads)
        add_processes(arena,
                      split(arena, procfs_read(arena, parent, format(arena, "task/%s/children", *thread)).data, ' '),
                      processes);
}

/* For kernels that do not list a process's children. */
static Processes search_for_descendants(Arena *arena)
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

Processes procfs_descendants(Arena *arena)
{
    if (access("/proc/thread-self/children", R_OK) != 0)
        return search_for_descendants(arena);
    Processes found = {0};
    add_children(arena, getpid(), &found);
    for (size_t i = 0; i < found.count; i++)
        add_children(arena, found.items[i].pid, &found);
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
