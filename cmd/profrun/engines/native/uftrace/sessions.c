#include "engines/native/uftrace/sessions.h"

#include <sys/mman.h>

#include "base/files.h"

typedef struct {
    int64_t id, parent;
    uint64_t born; /* UINT64_MAX for a thread, which follows its process through exec */
} Parent;

/* The lines of task.txt are like: SESS timestamp=12.000000345 pid=7 sid=a1b2 exename="/bin/app" */
static const char *field(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found ? found + strlen(key) : "";
}

static int64_t number(const char *line, const char *key)
{
    return strtoll(field(line, key), NULL, 10);
}

static uint64_t time_of(const char *line)
{
    char *fraction;
    uint64_t seconds = strtoull(field(line, " timestamp="), &fraction, 10);
    return seconds * 1000000000 + strtoull(fraction + (*fraction == '.'), NULL, 10);
}

static const char *id_of(Arena *arena, const char *line)
{
    const char *id = field(line, " sid=");
    return copy_bytes(arena, id, strspn(id, "0123456789abcdef"));
}

static const Object *object_at(Arena *arena, LoadedObjects *loaded, const char *path)
{
    const char *real = path_real(arena, path_join(arena, loaded->program->cwd ? loaded->program->cwd : ".", path));
    return real ? loaded_object(loaded, real) : NULL;
}

/* A map is like /proc's, with one line for each file, and perhaps " build-id:ID" after the path. */
static bool read_map(Arena *arena, const char *data, LoadedObjects *loaded, TraceSession *session, Error *error)
{
    Text content;
    if (!read_file(arena, format(arena, "%s/sid-%s.map", data, session->id), SIZE_MAX - 1, &content, error))
        return false;
    Strings lines = split(arena, content.data, '\n');
    EACH (line, lines) {
        const char *path = strchr(*line, '/'), *id = path ? strstr(path, " build-id:") : NULL;
        const Object *object =
            path ? object_at(arena, loaded, id ? copy_bytes(arena, path, (size_t)(id - path)) : path) : NULL;
        if (object)
            PUSH(arena, session->objects,
                 (SessionObject){0, strtoull(*line, NULL, 16) - object->first_address, object});
    }
    return true;
}

static void add_loaded(Arena *arena, LoadedObjects *loaded, const char *line, TraceSessions *sessions)
{
    const char *name = field(line, " libname=\""), *id = id_of(arena, line);
    const Object *object = *name ? object_at(arena, loaded, copy_bytes(arena, name, strlen(name) - 1)) : NULL;
    EACH (session, sessions->all)
        if (object && equal(session->id, id))
            PUSH(arena, session->objects,
                 (SessionObject){time_of(line), strtoull(field(line, " base="), NULL, 16), object});
}

static void add_parent(Arena *arena, TraceSessions *sessions, Parent parent)
{
    if (parent.id != parent.parent)
        *(Parent *)table_put(arena, &sessions->parents, &parent.id) = parent;
}

bool sessions_read(Arena *arena, const char *data, LoadedObjects *loaded, TraceSessions *sessions, Error *error)
{
    Text content;
    *sessions = (TraceSessions){.parents = TABLE(int64_t, Parent)};
    if (!read_file(arena, path_join(arena, data, "task.txt"), SIZE_MAX - 1, &content, error))
        return false;
    Strings lines = split(arena, content.data, '\n');
    EACH (item, lines) {
        const char *line = *item;
        if (starts_with(line, "SESS ")) {
            TraceSession session = {time_of(line), number(line, " pid="), .id = id_of(arena, line)};
            if (!read_map(arena, data, loaded, &session, error))
                return false;
            PUSH(arena, sessions->all, session);
        } else if (starts_with(line, "TASK ")) {
            add_parent(arena, sessions, (Parent){number(line, " tid="), number(line, " pid="), UINT64_MAX});
        } else if (starts_with(line, "FORK ")) {
            add_parent(arena, sessions, (Parent){number(line, " pid="), number(line, " ppid="), time_of(line)});
        } else if (starts_with(line, "DLOP ")) {
            add_loaded(arena, loaded, line, sessions);
        }
    }
    return true;
}

static const TraceSession *session_of(const TraceSessions *sessions, int64_t id, uint64_t time, uint64_t *until)
{
    const TraceSession *found = NULL;
    EACH (session, sessions->all)
        if (session->pid == id && session->since > time)
            *until = MIN(*until, session->since);
        else if (session->pid == id && (!found || session->since > found->since))
            found = session;
    return found;
}

const TraceSession *sessions_find(const TraceSessions *sessions, int64_t thread, uint64_t time, uint64_t *until)
{
    uint64_t then = time, ignored = UINT64_MAX;
    *until = UINT64_MAX;
    const TraceSession *found = session_of(sessions, thread, then, until);
    const Parent *parent = table_get(&sessions->parents, &thread);
    /* A reused id could make a cycle of parents, so the steps are bounded. */
    for (uint32_t steps = 0; !found && parent && steps < sessions->parents.count; steps++) {
        then = MIN(then, parent->born);
        found = session_of(sessions, parent->parent, then, then == time ? until : &ignored);
        parent = table_get(&sessions->parents, &parent->parent);
    }
    for (size_t i = 0; found && i < found->objects.count; i++)
        if (found->objects.items[i].since > time)
            *until = MIN(*until, found->objects.items[i].since);
    return found;
}

Location session_locate(const TraceSession *session, uint64_t address, uint64_t time)
{
    Location found = {NULL, address};
    for (size_t i = 0; session && i < session->objects.count; i++) {
        const SessionObject *placed = &session->objects.items[i];
        if ((placed->since <= time || !found.object) && object_code(placed->object, address - placed->bias, 1))
            found = (Location){placed->object, address - placed->bias};
    }
    return found;
}

/* A session writes sid-ID.map before it makes its first buffer, uftrace-ID-THREAD-NUMBER. */
void remove_trace_buffers(const char *workspace)
{
    SCRATCH(arena);
    Strings files = list_folder(&arena, path_join(&arena, workspace, TRACE_FOLDER)),
            buffers = list_folder(&arena, "/dev/shm");
    EACH (file, files) {
        const char *id = after(*file, "sid-");
        if (!id)
            continue;
        const char *prefix = format(&arena, "uftrace-%.*s-", (int)strcspn(id, "."), id);
        EACH (buffer, buffers)
            if (starts_with(*buffer, prefix))
                shm_unlink(*buffer);
    }
}
