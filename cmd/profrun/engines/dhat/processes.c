#include "engines/dhat/processes.h"

#include "base/files.h"
#include "engines/valgrind/notes.h"

typedef struct {
    int64_t pid;
    Image *image;         /* the present one; NULL for a snapshot, or once it has ended */
    const Image *forking; /* the last image that forked; it may have ended before its child writes to the log */
    Name reading;         /* the object whose load address the log gives next */
    const char *file;     /* a file that no image owns, such as a snapshot's */
    bool only_spawns;
} LoggedPid;

HeapProcesses heap_processes_open(Arena *arena, const char *workspace, LoadedObjects *loaded)
{
    return (HeapProcesses){arena, workspace, loaded, .by_pid = TABLE(int64_t, LoggedPid)};
}

static LoggedPid *logged(HeapProcesses *processes, int64_t pid)
{
    return table_put(processes->arena, &processes->by_pid, &pid);
}

static void begin_image(HeapProcesses *processes, pid_t pid, const Image *parent)
{
    Image *image = NEW(processes->arena, Image, 1);
    *image = (Image){pid, .is_forked = parent != NULL};
    for (size_t i = 0; parent && i < parent->objects.count; i++)
        PUSH(processes->arena, image->objects, parent->objects.items[i]);
    PUSH(processes->arena, processes->images, image);
    LoggedPid *process = logged(processes, pid);
    process->image = image;
    process->only_spawns = false;
}

static void place_object(HeapProcesses *processes, const LoggedPid *process, const char *addresses)
{
    SCRATCH(arena);
    const char *actual = strstr(addresses, "avma "),
               *path = process->reading ? path_real(&arena, process->reading) : NULL;
    const Object *object = actual && path && process->image ? loaded_object(processes->loaded, path) : NULL;
    if (object)
        PUSH(processes->arena, process->image->objects,
             (PlacedObject){object, strtoull(actual + strlen("avma "), NULL, 16) - strtoull(addresses, NULL, 16)});
}

/* The file gets a name of its own, since the pid may be used again. */
static void take_file(HeapProcesses *processes, LoggedPid *process)
{
    Arena *arena = processes->arena;
    const char *path = format(arena, "%s/file.%zu", processes->workspace, processes->file_count++);
    rename(format(arena, "%s/out.%lld", processes->workspace, (long long)process->pid), path);
    if (process->image) {
        process->image->file = path;
        process->image->has_ended = true;
    } else if (!process->only_spawns) {
        process->file = path;
        processes->unclaimed_files++;
    }
    process->image = NULL;
    process->only_spawns = false;
}

static const char *claim_snapshot(HeapProcesses *processes, const char *pid)
{
    LoggedPid *snapshot = logged(processes, strtol(pid, NULL, 10));
    const char *file = snapshot->file;
    processes->unclaimed_files -= file != NULL;
    snapshot->file = NULL;
    return file;
}

static void take_note(HeapProcesses *processes, pid_t pid, const char *note)
{
    Image *image = logged(processes, pid)->image;
    const char *number;
    if (starts_with(note, NOTE_FORKS)) {
        logged(processes, pid)->forking = image;
    } else if ((number = after(note, NOTE_CHILD_OF))) {
        const Image *parent = logged(processes, strtol(number, NULL, 10))->forking;
        if (parent)
            begin_image(processes, pid, parent);
    } else if (starts_with(note, NOTE_SPAWNS)) {
        logged(processes, pid)->only_spawns = processes->starts_programs = true;
    } else if (image && (number = after(note, NOTE_INHERITS))) {
        image->inherited = claim_snapshot(processes, number);
    } else if (image && (number = after(note, NOTE_EXECS))) {
        image->file = claim_snapshot(processes, number);
        processes->starts_programs |= image->is_forked;
    } else if (image && (number = after(note, NOTE_MAPS))) {
        PUSH(processes->arena, image->mappers, strtoull(number, NULL, 10));
    }
}

void heap_processes_follow(HeapProcesses *processes, const LogEvent *event)
{
    if (event->kind == LOG_BEGAN)
        begin_image(processes, event->pid, NULL);
    else if (event->kind == LOG_LOADED)
        logged(processes, event->pid)->reading = intern(event->text);
    else if (event->kind == LOG_PLACED)
        place_object(processes, logged(processes, event->pid), event->text);
    else if (event->kind == LOG_SUMMED)
        take_file(processes, logged(processes, event->pid));
    else if (event->kind == LOG_NOTE)
        take_note(processes, event->pid, event->text);
}
