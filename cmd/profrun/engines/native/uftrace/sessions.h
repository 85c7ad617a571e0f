/* Reads from uftrace's folder which objects each thread had mapped, and where. A session is one program in one process,
 * from its start or exec; a forked child goes on in its parent's. */
#pragma once

#include "symbols/entries.h"
#include "symbols/loaded.h"

typedef struct {
    uint64_t since, bias;
    const Object *object;
} SessionObject;

typedef struct {
    uint64_t since;
    int64_t pid;
    const char *id;
    VECTOR(SessionObject) objects;
} TraceSession;

typedef struct {
    VECTOR(TraceSession) all;
    Table parents; /* of each process, and for a thread, its process */
} TraceSessions;

bool sessions_read(Arena *arena, const char *data, LoadedObjects *loaded, TraceSessions *sessions, Error *error);
/* The thread's session at that time, or NULL. `until` gets the time at which its next session begins, or another object
 * is loaded. */
const TraceSession *sessions_find(const TraceSessions *sessions, int64_t thread, uint64_t time, uint64_t *until);
/* Its object is NULL for an address in no file. */
Location session_locate(const TraceSession *session, uint64_t address, uint64_t time);

/* The name of uftrace's folder in a workspace. */
#define TRACE_FOLDER "uftrace.data"
/* A Sweeper, for the shared memory through which a session's records reach uftrace. */
void remove_trace_buffers(const char *workspace);
